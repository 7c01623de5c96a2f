package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var agents = map[v1alpha1.Agent]string{
	v1alpha1.ByPerson: "a person", v1alpha1.ByStep: "the steps", v1alpha1.ByGuard: "the guard",
	v1alpha1.ByAnalysis: "an analysis", v1alpha1.ByFailover: "a failover", v1alpha1.ByDeadline: "the progress deadline",
	v1alpha1.ByLeader: "its leader",
}

// By puts an origin into a sentence: "by the guard: 6% of requests failed". It is "" for an entry that has none.
func By(origin v1alpha1.Origin) string {
	who := cmp.Or(origin.User, agents[origin.By], string(origin.By))
	if who == "" {
		return origin.Reason
	}
	return "by " + WithReason(who, origin.Reason)
}

// WithReason joins the two, of which either may be missing.
func WithReason(who, reason string) string { return join(": ", who, reason) }

// Clauses joins those that are not empty.
func Clauses(clauses ...string) string { return join("; ", clauses...) }

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// IsCheck reports whether an agent is one that aborts what it finds wanting.
func IsCheck(agent v1alpha1.Agent) bool {
	return agent == v1alpha1.ByGuard || agent == v1alpha1.ByAnalysis || agent == v1alpha1.ByDeadline || agent == v1alpha1.ByLeader
}

// Message is that of the status, and names the check that has aborted. A person is in it already.
func Message(status *v1alpha1.RolloutStatus) string {
	if finding, aborted := strings.CutPrefix(status.Message, "aborted: "); aborted && IsCheck(status.Origin.By) {
		return "aborted " + By(v1alpha1.Origin{By: status.Origin.By, Reason: finding})
	}
	return status.Message
}

// PendingCommand describes the command that waits for the controller, if there is one.
func PendingCommand(status *v1alpha1.RolloutStatus) string {
	if status.Command == nil {
		return ""
	}
	return string(status.Command.Verb) + " " + By(status.Command.Origin())
}
