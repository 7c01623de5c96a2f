// Package event holds what a decision has to tell about a Rollout.
package event

import "fmt"

// Event is a Kubernetes event about the Rollout.
type Event struct {
	Warning bool
	Reason  string
	Message string
}

// TrafficSwitched is the reason of the events that the metrics count.
const TrafficSwitched = "TrafficSwitched"

// Normal returns an event about something that is as it should be.
func Normal(reason, format string, args ...any) Event {
	return Event{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Warning returns an event about something that is not.
func Warning(reason, format string, args ...any) Event {
	return Event{Warning: true, Reason: reason, Message: fmt.Sprintf(format, args...)}
}
