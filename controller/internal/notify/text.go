package notify

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// maxFactLength is in characters. Escaped, a fact still fits the 3,000 of a section in Slack, and all fit the 28 KB of a message in Teams.
const maxFactLength = 500

var titles = map[v1alpha1.ReleaseEvent]string{
	v1alpha1.ReleaseStarted:    "the release of %s has started",
	v1alpha1.ReleaseWaiting:    "the release of %s is waiting for a person",
	v1alpha1.ReleasePromoted:   "%s is promoted",
	v1alpha1.ReleaseAborted:    "the release of %s is aborted",
	v1alpha1.ReleaseRolledBack: "rolled back to %s",
}

// titleOf has only what Kubernetes allows in names and labels, and no free text.
func titleOf(n event.Notification) string {
	return n.Namespace + "/" + n.Rollout + ": " + fmt.Sprintf(titles[n.Type], nameOf(n.Revision))
}

func nameOf(r event.Revision) string {
	switch {
	case r.Hash == v1alpha1.TakenOver:
		return "the old pods"
	case r.Version == "":
		return fmt.Sprint("revision ", r.Number)
	}
	return fmt.Sprintf("revision %d (%s)", r.Number, r.Version)
}

// fact is one line of a chat message.
type fact struct{ label, text string }

func factsOf(n event.Notification) (facts []fact) {
	add := func(label, text string) {
		// On a line of its own, part of a text could pass for another fact.
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
		if runes := []rune(text); len(runes) > maxFactLength {
			text = string(runes[:maxFactLength-1]) + "…"
		}
		if text != "" {
			facts = append(facts, fact{label, text})
		}
	}
	add("Status", n.Message)
	if n.User != "" {
		add("By", n.User)
	} else {
		add("Cause", string(n.By))
	}
	if !strings.Contains(n.Message, strings.TrimSuffix(n.Reason, "…")) {
		add("Reason", n.Reason)
	}
	add("Images", strings.Join(n.Images, ", "))
	add("Change", n.ChangeCause)

	var shares []string
	for _, share := range n.Weights {
		shares = append(shares, fmt.Sprintf("%s at %g%%", nameOf(share.Revision), share.Weight))
	}
	label := "Weights"
	if n.Type == v1alpha1.ReleaseAborted || n.Type == v1alpha1.ReleaseRolledBack {
		label = "Weights until then"
	}
	add(label, strings.Join(shares, ", "))
	if g := n.Guard; g != nil {
		add("Guard", fmt.Sprintf("%s after %.0f s. New: %s. Stable: %s.", g.Verdict, g.ComparedSeconds, answers(g.Canary), answers(g.Stable)))
	}
	return facts
}

func answers(side v1alpha1.GuardSide) string {
	text := fmt.Sprintf("%d of %d requests failed", side.Errors, side.Requests)
	if side.MeanLatencyMillis > 0 {
		text += fmt.Sprintf(", mean latency %.1f ms", side.MeanLatencyMillis)
	}
	return text
}
