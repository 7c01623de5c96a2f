// Package screen lays out Rollouts as text. All text passes through view.Line on its way out,
// so nothing that a user wrote can steer the terminal.
package screen

import (
	"math"
	"strings"
	"text/tabwriter"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

// Screen says how to draw.
type Screen struct {
	Colour bool
	Now    time.Time
	// Width is the terminal's. With 0 no line is broken, so that grep finds whole entries.
	Width int
}

// colour is an SGR code. All have two digits, so that coloured cells stay aligned.
type colour string

const (
	plain  colour = "39"
	bold   colour = "01"
	faint  colour = "02"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// moods colours the words that sum something up: phases, verdicts and pod states.
var moods = map[string]colour{
	"Healthy": green, "Successful": green, "Passing": green, "Ready": green,
	"Progressing": cyan, "Running": cyan, "Watching": cyan,
	"Paused": yellow, "Inconclusive": yellow, "NoData": yellow,
	"Degraded": red, "Failed": red, "Error": red, "CrashLoopBackOff": red, "ImagePullBackOff": red, "ErrImagePull": red,
	"Terminating": faint,
	"Promoted":    green, "Aborted": red, "RolledBack": yellow,
}

type cell struct {
	text   string
	colour colour
}

func text(s string) cell { return cell{s, plain} }

func list(items []string) cell { return text(strings.Join(items, ", ")) }

func mood[S ~string](word S) cell {
	if colour, ok := moods[string(word)]; ok {
		return cell{string(word), colour}
	}
	return orDash(string(word))
}

func orDash(s string) cell {
	if s == "" {
		return cell{"-", faint}
	}
	return text(s)
}

func headings(names ...string) []cell {
	var row []cell
	for _, name := range names {
		row = append(row, cell{name, bold})
	}
	return row
}

func (s Screen) paint(c cell) string {
	if !s.Colour {
		return view.Line(c.text)
	}
	return "\x1b[" + string(c.colour) + "m" + view.Line(c.text) + "\x1b[0m"
}

const columnGap = 2

func (s Screen) table(rows [][]cell) string {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, columnGap, ' ', 0)
	for _, row := range rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = s.paint(c)
		}
		_, _ = w.Write([]byte(strings.Join(texts, "\t") + "\n")) // a Builder cannot fail
	}
	_ = w.Flush()
	var trimmed strings.Builder
	for line := range strings.Lines(aligned.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

// section is a table with headings, or nothing if it has no rows.
func (s Screen) section(head []cell, rows [][]cell) string {
	if len(rows) == 0 {
		return ""
	}
	return s.table(append([][]cell{head}, rows...))
}

// page puts an empty line between the sections that have content.
func page(sections ...string) string {
	var text string
	for _, section := range sections {
		if text != "" && section != "" {
			text += "\n"
		}
		text += section
	}
	return text
}

// bar is full only at 100% and empty only at 0%.
func bar(percent float64) string {
	const width = 10
	filled := int(math.Round(min(max(percent, 0), 100) / 100 * width))
	if percent > 0 && percent < 100 {
		filled = min(max(filled, 1), width-1)
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled) + " " + view.Percent(percent)
}

func (s Screen) age(t metav1.Time) cell {
	return text(duration.HumanDuration(max(s.Now.Sub(t.Time), 0)))
}
