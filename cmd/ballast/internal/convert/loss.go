package convert

import (
	"fmt"
	"slices"
	"strings"
)

// AcceptAll is the value of Options.Accept that decides on every loss.
const AcceptAll = "all"

// Loss is a check or a gate that is weaker in the result than in the input.
type Loss struct {
	// ID is what accepts it, such as shop:analysis.webhooks.1. It needs no quotes in a shell.
	ID   string
	Text string
}

var withoutBrackets = strings.NewReplacer("[", ".", "]", "")

// weaken records a loss. Once the user has accepted it, it is only a note.
func (s *source) weaken(path, format string, args ...any) {
	id := s.document.GetName() + ":" + withoutBrackets.Replace(strings.TrimPrefix(strings.TrimSuffix(s.prefix+path, "."), "spec."))
	text := fmt.Sprintf(format, args...)
	s.lossIDs[id] = true
	if slices.Contains(s.Accept, id) || slices.Contains(s.Accept, AcceptAll) {
		s.note(path, "accepted: %s", text)
	} else {
		s.Undecided = append(s.Undecided, Loss{id, s.place(path) + ": " + text})
	}
}

// lose drops all that is left of an item that is a check or a gate.
func (s *source) lose(format string, args ...any) {
	clear(s.rest)
	s.weaken("", format, args...)
}

// checkAccepted refuses a decision on something that is not there, since the user may have meant another.
func (c *conversion) checkAccepted() {
	for _, id := range c.Accept {
		if id != AcceptAll && !c.lossIDs[id] {
			c.failures = append(c.failures, fmt.Sprintf("--accept %s: nothing is lost there; run without it to see what is", id))
		}
	}
}
