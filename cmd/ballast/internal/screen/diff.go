package screen

import (
	"strings"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
)

var diffColours = map[byte]colour{'-': red, '+': green, '@': cyan, ' ': plain}

// Difference draws the diff of two revisions, and what it leaves out.
func (s Screen) Difference(d command.Difference) string {
	var diff strings.Builder
	for line := range strings.Lines(d.Unified) {
		diff.WriteString(s.paint(cell{strings.TrimSuffix(line, "\n"), diffColours[line[0]]}) + "\n")
	}
	rest := "The routes, strategy and other settings are the same."
	switch {
	case d.From.Hash == d.To.Hash:
		rest = "Both are revision " + d.To.String() + "."
	case !d.FieldsKnown:
		rest = "Whether other settings differ is not recorded."
	case len(d.Fields) > 0:
		rest = "Also changed: " + strings.Join(d.Fields, ", ")
	}
	return page(diff.String(), s.paint(text(rest))+"\n")
}
