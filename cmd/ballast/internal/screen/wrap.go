package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

// narrowestColumn is the least room in which prose is still easier to read than when the terminal breaks it.
const narrowestColumn = 20

// wrappedSection is a section whose last column goes on in further lines where the terminal ends.
func (s Screen) wrappedSection(head []cell, rows [][]cell) string {
	last, room := len(head)-1, s.Width
	for column := range last {
		widest := len(head[column].text)
		for _, row := range rows {
			widest = max(widest, utf8.RuneCountInString(view.Line(row[column].text)))
		}
		room -= widest + columnGap
	}
	if room < narrowestColumn {
		return s.section(head, rows)
	}
	var wrapped [][]cell
	for _, row := range rows {
		before := row[:last]
		for _, line := range wrap(view.Line(row[last].text), room) {
			wrapped = append(wrapped, slices.Concat(before, []cell{{line, row[last].colour}}))
			before = slices.Repeat([]cell{text("")}, last)
		}
	}
	return s.section(head, wrapped)
}

// wrap breaks only at spaces, so that a name or an image can still be copied.
func wrap(prose string, width int) []string {
	lines := []string{""}
	for word := range strings.FieldsSeq(prose) {
		switch line := &lines[len(lines)-1]; {
		case *line == "":
			*line = word
		case utf8.RuneCountInString(*line+word) < width:
			*line += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}
