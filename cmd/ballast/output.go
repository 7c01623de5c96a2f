package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/alecthomas/kingpin/v2"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/screen"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

var now = time.Now

// separators go between two documents of a format.
var separators = map[string]string{"": "\n", "yaml": "---\n", "json": ""}

func outputFlag(cmd *kingpin.CmdClause) *string {
	return cmd.Flag("output", "Print json or yaml instead of text.").Short('o').PlaceHolder("FORMAT").Enum("json", "yaml")
}

func (g *globals) onTerminal() bool {
	file, ok := g.stdout.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (g *globals) screen() screen.Screen {
	s := screen.Screen{Now: now()}
	if g.onTerminal() {
		s.Colour = os.Getenv("NO_COLOR") == ""
		s.Width, _, _ = term.GetSize(int(g.stdout.(*os.File).Fd())) // 0 if it is not known
	}
	return s
}

// print writes text that is fit for a terminal already.
func (g *globals) print(text string) error {
	_, err := io.WriteString(g.stdout, text)
	return err
}

// warn prints one line, which may hold users' text, on standard error.
func (g *globals) warn(format string, args ...any) {
	_, _ = fmt.Fprintln(g.stderr, view.Line(fmt.Sprintf(format, args...)))
}

// show prints data in the format that -o names, or else text.
func (g *globals) show(format string, data any, text string) (err error) {
	if format != "" {
		if text, err = encode(format, data); err != nil {
			return err
		}
	}
	return g.print(text)
}

func encode(format string, data any) (string, error) {
	encoded, err := json.MarshalIndent(data, "", "  ")
	if err != nil {
		return "", err
	}
	// JSON leaves DEL and the 8-bit controls as they are, which terminals obey and YAML parsers refuse.
	var text strings.Builder
	for _, r := range string(encoded) {
		if r != '\n' && unicode.IsControl(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	if format == "json" {
		return text.String() + "\n", nil
	}
	encoded, err = yaml.JSONToYAML([]byte(text.String()))
	return string(encoded), err
}
