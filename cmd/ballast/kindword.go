package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"
)

// kindWords are what users of kubectl and Argo Rollouts type before a Rollout's name.
var kindWords = []string{"rollout", "rollouts", "ro", "bro", "rollout.ballast.dev", "rollouts.ballast.dev"}

func isKindWord(word string) bool { return slices.Contains(kindWords, strings.ToLower(word)) }

// withoutKindPrefix turns rollout/shop into shop.
func withoutKindPrefix(name string) string {
	if kind, rest, found := strings.Cut(name, "/"); found && isKindWord(kind) {
		return rest
	}
	return name
}

// withoutKindWord turns "get rollout shop" into "get shop". Where the word can be the Rollout's name, it stays.
func withoutKindWord(app *kingpin.Application, args []string) []string {
	for i, word := range args {
		if !isKindWord(word) {
			continue
		}
		before := readLine(app, args[:i])
		if !before.parses || len(before.arguments) > 0 || before.verb == "" {
			continue // a flag's value, or a later argument
		}
		without := slices.Delete(slices.Clone(args), i, i+1)
		after := readLine(app, without)
		switch {
		case before.verb == "list", after.namesRollout():
			return without
		case before.verb == "get" && !after.parses && i > 0 && args[i-1] == "get": // get rollouts -A
			if listing := slices.Replace(without, i-1, i, "list"); readLine(app, listing).parses {
				return listing
			}
		}
		break
	}
	return args
}

// line is what the parser makes of some arguments, before it acts on any.
type line struct {
	parses    bool
	verb      string
	arguments []string
	// diffFirst says that --diff came before all arguments.
	diffFirst bool
}

func readLine(app *kingpin.Application, args []string) (l line) {
	parsed, err := app.ParseContext(args)
	if parsed == nil || parsed.SelectedCommand == nil {
		return l
	}
	l.parses, l.verb = err == nil, parsed.SelectedCommand.FullCommand()
	for _, element := range parsed.Elements {
		switch clause := element.Clause.(type) {
		case *kingpin.ArgClause:
			l.arguments = append(l.arguments, *element.Value)
		case *kingpin.FlagClause:
			l.diffFirst = l.diffFirst || clause.Model().Name == "diff" && len(l.arguments) == 0
		}
	}
	return l
}

// namesRollout reports whether a line that has lost its kind word still begins with a name.
func (l line) namesRollout() bool {
	switch {
	case len(l.arguments) == 0:
		return false
	case l.verb == "traffic":
		return len(l.arguments) != 2 // not REVISION WEIGHT
	case l.verb == "set image":
		return !strings.Contains(l.arguments[0], "=")
	case l.verb == "history":
		return !l.diffFirst
	}
	return true
}
