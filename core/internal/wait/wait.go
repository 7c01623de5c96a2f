// Package wait holds the values by which a phase says what it waits for, and when to decide again.
package wait

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// On is the kind of thing that is being waited for.
type On int

// The kinds of wait. The release's own wait on Pods runs the progress deadline, and one on a Person or a Leader is the phase Paused.
const (
	Pods On = iota
	Router
	Drain
	Check
	Person
	Leader
	NextPass
)

// Wait is one thing that is being waited for. A function that returns nil has nothing to wait for,
// so cmp.Or picks the first of several.
type Wait struct {
	On      On
	Message string
	// Revision is the hash of the revision whose pods are meant, if any are.
	Revision string
}

// For returns a wait.
func For(on On, format string, args ...any) *Wait {
	return &Wait{On: on, Message: fmt.Sprintf(format, args...)}
}

// Followup is what has to happen before a decision can get further.
type Followup struct {
	// WakeAt is when a timer is due, or zero.
	WakeAt time.Time
	// AwaitsRouter asks for the plan to be confirmed, by reads that begin no earlier than ConfirmAfter.
	AwaitsRouter bool
	ConfirmAfter time.Time
	// NeedsLiveView asks for another decision, on objects read from the API server.
	NeedsLiveView bool
}

// And returns what satisfies all of them.
func (f Followup) And(others ...Followup) Followup {
	for _, other := range others {
		if f.WakeAt.IsZero() || (!other.WakeAt.IsZero() && other.WakeAt.Before(f.WakeAt)) {
			f.WakeAt = other.WakeAt
		}
		if other.ConfirmAfter.After(f.ConfirmAfter) {
			f.ConfirmAfter = other.ConfirmAfter
		}
		f.AwaitsRouter = f.AwaitsRouter || other.AwaitsRouter
		f.NeedsLiveView = f.NeedsLiveView || other.NeedsLiveView
	}
	return f
}

// Timer is a delay, as it stands at one moment. While it runs, its Followup wakes at its end.
type Timer struct {
	Over bool
	Followup
}

// Now is the one moment at which a whole decision is made.
type Now struct{ time.Time }

// Timer returns the state of a delay.
func (n Now) Timer(since time.Time, delay time.Duration) Timer {
	if due := since.Add(delay); n.Before(due) {
		return Timer{Followup: Followup{WakeAt: due}}
	}
	return Timer{Over: true}
}

// Clock is a release's own time, which stands still while the new code lacks its requests (P12).
type Clock struct {
	Now
	StoppedAt *metav1.MicroTime
}

// Timer returns the state of a delay. One that was not over when the clock stopped has no end to wake at.
func (c Clock) Timer(since time.Time, delay time.Duration) Timer {
	if c.StoppedAt == nil {
		return c.Now.Timer(since, delay)
	}
	return Timer{Over: !c.StoppedAt.Time.Before(since.Add(delay))}
}

// Resumed moves a timer's start by the time that it has stood still: begun at 0:00 and stopped from 0:20 to 1:00, it begins at 0:40.
func (c Clock) Resumed(since time.Time) time.Time {
	return c.Micro().Add(-max(0, c.StoppedAt.Sub(since)))
}

// Micro is the moment, as precisely as a MicroTime in status keeps it.
func (n Now) Micro() metav1.MicroTime {
	return metav1.NewMicroTime(n.Truncate(time.Microsecond))
}

// Whole is the moment in whole seconds, as a Time in status keeps it.
func (n Now) Whole() metav1.Time {
	return metav1.NewTime(n.Time).Rfc3339Copy()
}

// Join makes one message of those texts that are not empty.
func Join(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "; ")
}

// Shorten cuts a text to a number of bytes.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most-len("…")], "") + "…"
}
