package view

import (
	"slices"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Event is a command, a switch, or a command with the switch that followed it at once.
type Event struct {
	// Time is the switch's, if there is one. It is zero for a command that is pending.
	Time time.Time
	v1alpha1.Origin
	Command *v1alpha1.Command
	Switch  *v1alpha1.TrafficSwitch
}

// atOnce is how soon a switch must follow its command to share its line. A later one has waited for pods, and both times matter.
const atOnce = 3 * time.Second

// Timeline merges the commands and the switches, oldest first. A reason that several events in a row share is given once.
func Timeline(status *v1alpha1.RolloutStatus) []Event {
	var events []Event
	commands := slices.Clone(status.Commands)
	if taken := status.Command; taken != nil && taken.Time != nil {
		commands = append(commands, *taken)
	}
	for _, command := range commands {
		event := Event{Origin: command.Origin(), Command: &command}
		if command.Time != nil {
			event.Time = command.Time.Time
		}
		events = append(events, event)
	}
	for _, change := range status.History {
		events = append(events, Event{Time: change.Time.Time, Origin: change.Origin, Switch: &change})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })

	var timeline []Event
	for i, event := range events {
		if i > 0 && event.continues(events[i-1]) {
			if before := events[i-1]; before.Switch == nil && event.Time.Sub(before.Time) <= atOnce {
				timeline[len(timeline)-1].Time, timeline[len(timeline)-1].Switch = event.Time, event.Switch
				continue
			}
			event.Reason = ""
		}
		timeline = append(timeline, event)
	}
	if pending := status.Command; pending != nil && pending.Time == nil {
		timeline = append(timeline, Event{Origin: pending.Origin(), Command: pending})
	}
	return timeline
}

// continues reports whether the event is a switch that the one before it has asked for, or is a part of.
func (e Event) continues(before Event) bool {
	if e.Switch == nil || e.Origin != before.Origin {
		return false
	}
	c := before.Command
	return c == nil || c.Refusal == "" && c.Verb != v1alpha1.VerbPause && c.Verb != v1alpha1.VerbRestart
}

// What names the verb, the cause of the switch, or both: "promote → step 3/4".
func (e Event) What() string {
	if e.Command == nil {
		return e.Switch.Cause
	}
	verb := string(e.Command.Verb)
	switch {
	case e.Command.Refusal != "":
		return verb + " (refused)"
	case e.Time.IsZero():
		return verb + " (pending)"
	case e.Switch == nil || e.Switch.Cause == "promotion" && strings.HasPrefix(verb, "promote") || strings.Contains(e.Switch.Cause, verb):
		return verb
	}
	return verb + " → " + e.Switch.Cause
}
