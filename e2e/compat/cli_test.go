package compat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestVerbsAndFlagsAreKept(t *testing.T) {
	released, present := versions(t)
	expectKept(t, commandLine(t, released), commandLine(t, present))
}

var (
	verbLine = regexp.MustCompile(`^([a-z][a-z-]*(?: [a-z][a-z-]*)*)((?: [-\[<].*)?)$`)
	flagLine = regexp.MustCompile(`^ {2,8}(?:(-\w), )?--(\[no-\])?([\w-]+)(?:=(\S+))?( \.\.\.)?(?:  |$)`)
)

// commandLine reads the help text, and asks the shell completion for the values of each flag.
func commandLine(t *testing.T, v version) facts {
	found := facts{}
	globals, verbs, _ := strings.Cut(v.run(t, "--help-long"), "\nCommands:\n")
	var words []string
	for line := range strings.SplitSeq(globals+verbs, "\n") {
		if verb := verbLine.FindStringSubmatch(line); verb != nil && !strings.Contains(globals, "\n"+line+"\n") {
			words = strings.Fields(verb[1])
			found.Insert(verbFacts("ballast "+verb[1], verb[2])...)
		}
		flag := flagLine.FindStringSubmatch(line)
		if flag == nil {
			continue
		}
		short, isSwitch, long, value, repeats := flag[1], flag[2] != "", "--"+flag[3], flag[4], flag[5] != ""
		name := strings.Join(slices.Concat([]string{"ballast"}, words, []string{long}), " ")
		found.Insert(name)
		if short != "" {
			found.Insert(name + " is also " + short)
		}
		if repeats {
			found.Insert(name + " may be repeated")
		}
		if isSwitch {
			found.Insert(name + " needs no value")
			continue
		}
		// A placeholder is in capitals; a default is not.
		if !strings.ContainsAny(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
			found.Insert(name + " shows the default " + value)
		}
		// Before any verb, the completion offers the verbs.
		if words == nil {
			continue
		}
		for choice := range strings.FieldsSeq(v.run(t, slices.Concat([]string{"--completion-bash"}, words, []string{long, ""})...)) {
			if !strings.HasPrefix(choice, "-") {
				found.Insert(name + "=" + choice)
			}
		}
	}
	return found
}

// verbFacts lets arguments be renamed or become optional, and lets optional ones be added.
func verbFacts(verb, usage string) []string {
	found := []string{verb}
	const mostArguments = 4
	var required, optional int
	for word := range strings.FieldsSeq(usage) {
		switch {
		case word == "[<flags>]", strings.HasPrefix(word, "-"):
			continue
		case strings.HasPrefix(word, "["):
			optional++
		default:
			required++
		}
		if strings.Contains(word, "...") {
			optional = mostArguments
		}
	}
	for count := required; count <= min(required+optional, mostArguments); count++ {
		found = append(found, fmt.Sprintf("%s takes %d arguments", verb, count))
	}
	return found
}
