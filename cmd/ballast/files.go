package main

import (
	"errors"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

// The garbage collector saves CPU below softMemoryLimit, and memory above it.
const softMemoryLimit = 440 << 20

// onFiles gives a verb its flag -f, and its action.
func (g *globals) onFiles(cmd *kingpin.CmdClause, action func([]*manifest.Document) error) {
	files := cmd.Flag("filename", "YAML or JSON file, or - for standard input. Repeat it for more.").Short('f').PlaceHolder("FILE").Required().Strings()
	cmd.Action(func(*kingpin.ParseContext) error {
		debug.SetMemoryLimit(softMemoryLimit)
		debug.SetGCPercent(400)
		var all []*manifest.Document
		for _, file := range *files {
			documents, err := g.read(file)
			if err != nil {
				return err
			}
			all = append(all, documents...)
		}
		if len(all) == 0 {
			return errors.New("the input holds no objects")
		}
		return action(all)
	})
}

func (g *globals) read(name string) ([]*manifest.Document, error) {
	if name == "-" || name == "" { // kingpin hands a lone - over as ""
		return manifest.Read("stdin", g.stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return manifest.Read(name, file)
}
