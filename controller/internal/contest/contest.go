// Package contest notices writes that something keeps undoing, such as a webhook or a second controller, and spaces them out.
//
// It goes by fields. A write is a repeat if it gives every field the value that the last write of that field did.
// Any other write is a real move, and is never held. Nor is one that mends a field which is not contested.
package contest

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

const (
	// freeRepeats are made at once: a person, or a GitOps tool, may well undo a write a few times.
	freeRepeats    = 3
	ordinaryWrites = 8
	maxDelay       = 2 * time.Minute
	// calm is how long a field must stay as written, beyond the time that a rival may be holding back.
	calm = 10 * time.Second
)

// Ledger is one owner's recent writes. Its zero value is ready for use. Losing it only repeats a few writes.
type Ledger struct {
	fields map[place]*entry
	// inARow counts the writes, up to the one at lastAt, with no calm between them.
	inARow int
	lastAt time.Time
}

// Watches reports whether the next write is to be looked at. Comparing fields costs as much as the rest of a write, so
// that begins only after more in a row than a step takes.
func (l *Ledger) Watches(now time.Time) bool {
	if now.Sub(l.lastAt) >= calm {
		l.inARow = 0
	}
	l.inARow, l.lastAt = l.inARow+1, now
	return len(l.fields) > 0 || l.inARow > ordinaryWrites
}

// place is a field of an object. The field "" is the object's existence.
type place struct{ object, field string }

type entry struct {
	value   any
	stamp   bool
	repeats int
	// wantedAt is when a write of it was last made or held.
	writtenAt, wantedAt time.Time
}

func (e *entry) contested() bool { return e.repeats >= freeRepeats }

// delay is 0 for the free repeats, and then 1 s, 2 s, 4 s and so on.
func (e *entry) delay() time.Duration {
	if !e.contested() {
		return 0
	}
	return min(time.Second<<min(e.repeats-freeRepeats, 10), maxDelay)
}

func (e *entry) due() time.Time    { return e.writtenAt.Add(e.delay()) }
func (e *entry) expiry() time.Time { return e.wantedAt.Add(2*e.delay() + calm) }

// repeated returns the entries of a write's fields if it is a repeat, and otherwise nil.
func (l *Ledger) repeated(w Write) (entries []*entry) {
	for _, d := range w.differences {
		e := l.fields[place{w.object, d.field}]
		if e == nil || (d.wanted != e.value && (!d.stamp || d.found == e.value)) {
			return nil
		}
		entries = append(entries, e)
	}
	return entries
}

// Holds reports whether a write must wait.
func (l *Ledger) Holds(w Write, now time.Time) bool {
	entries := l.repeated(w)
	held := len(entries) > 0
	for _, e := range entries {
		e.wantedAt = now
		held = held && now.Before(e.due())
	}
	return held
}

// Wrote takes note of a write that the API server has accepted. If that changed nothing, it was undone on its way in.
func (l *Ledger) Wrote(w Write, changed bool, now time.Time) {
	for _, e := range l.repeated(w) {
		e.repeats++
	}
	if l.fields == nil {
		l.fields = map[place]*entry{}
	}
	for _, d := range w.differences {
		at := place{w.object, d.field}
		e := cmp.Or(l.fields[at], &entry{})
		e.value, e.stamp, e.writtenAt, e.wantedAt = d.wanted, d.stamp, now, now
		if !changed {
			e.repeats = max(e.repeats, freeRepeats)
		}
		l.fields[at] = e
	}
}

// Expire forgets the fields that have stayed as they were written.
func (l *Ledger) Expire(now time.Time) {
	for at, e := range l.fields {
		if !now.Before(e.expiry()) {
			delete(l.fields, at)
		}
	}
	if len(l.fields) == 0 {
		l.fields = nil // a map never shrinks
	}
}

// Next returns the first time after another at which a held write is due or a contest is over. It is zero if there is no contest.
func (l *Ledger) Next(after time.Time) (next time.Time) {
	for _, e := range l.fields {
		at := e.due()
		if !at.After(after) {
			at = e.expiry()
		}
		if e.contested() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next
}

// Problem names one contested field, or is empty. It has no count or time, or status would change with each repeat.
func (l *Ledger) Problem() string {
	var first string
	for at, e := range l.fields {
		if !e.contested() {
			continue
		}
		// By these words an object's own fields sort before stamps and status, which tell less of the cause.
		what := fmt.Sprintf("changing %s of the %s", at.field, at.object)
		switch {
		case at.field == "" && e.value == nil:
			what = "creating the " + at.object
		case at.field == "":
			what = "deleting the " + at.object
		case e.stamp || strings.HasPrefix(at.field, "status"):
			what = fmt.Sprintf("resetting %s of the %s", at.field, at.object)
		}
		first = min(cmp.Or(first, what), what)
	}
	if first == "" {
		return ""
	}
	return "something keeps " + first + ", so Ballast writes it less and less often: look for an admission webhook, a GitOps tool, an outdated CRD or a second controller"
}
