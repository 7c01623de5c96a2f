package fleet

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	// dropPatience is a few of Skipper's polls. A route that is missing for longer has been dropped.
	dropPatience = 10 * time.Second
	// refusalRecheck is how often a refused trial is read again, in case the Skippers have been given another flag.
	refusalRecheck = 15 * time.Second
	// maxSpread is how far apart the reads of one confirmation may be. If the last Skipper took longer, the others are read once more.
	maxSpread = 10 * time.Second
)

// Check is a question to the Skippers that serve a class.
type Check struct {
	Class string
	// Verify returns what one Skipper's routes lack, or nil. The table has only the Rollout's own routes.
	Verify func(*skipper.Table) error
}

// Verdict is what the Skippers last showed of a plan or a trial. It is zero until they have been read.
type Verdict struct {
	// Passed says that every Skipper shows it. Confirmed is then the plan, if it is about one.
	Passed    bool
	Confirmed *traffic.Plan
	// Pending says what is still awaited, and Dropped which route of a plan a Skipper must have refused.
	Pending, Dropped string
	// Refused is the field for which a Skipper has refused a trial.
	Refused string
	// ReadAt is when the earliest read behind it began, so all that it saw is at least as new.
	ReadAt time.Time
}

// awaited is one Rollout's request for a confirmation.
type awaited struct {
	rollout   types.NamespacedName
	plan      *traffic.Plan
	checks    []Check
	notBefore time.Time
	// asked are the Skippers that have to pass it, or why they are not known.
	asked members
	// answers are by address.
	answers map[string]answer
	verdict Verdict
}

// answer is what one Skipper last showed.
type answer struct {
	Verdict
	unread bool
	// head is that of the table that it showed.
	head skipper.Head
	// missingSince is when dropPatience began to run.
	missingSince time.Time
}

// unreadError is the failure to read a Skipper at all.
type unreadError struct{ error }

func newAwaited(rollout types.NamespacedName, plan *traffic.Plan) *awaited {
	return &awaited{rollout: rollout, plan: plan, answers: map[string]answer{}}
}

// fresh is the verdict, unless that is a confirmation which is too old to count.
func (a *awaited) fresh() Verdict {
	if a.verdict.Passed && a.verdict.ReadAt.Before(a.notBefore) {
		return Verdict{}
	}
	return a.verdict
}

// dueAt is when a Skipper is to be read next. It reports false if its answer stands.
func (a *awaited) dueAt(address string) (time.Time, bool) {
	switch last := a.answers[address]; {
	case last.Passed:
		return a.notBefore, last.ReadAt.Before(a.notBefore)
	case last.Refused != "":
		return last.ReadAt.Add(refusalRecheck), true
	}
	return time.Time{}, true
}

// record stores the result of reading one Skipper.
func (a *awaited) record(address string, head skipper.Head, problem error, readAt time.Time) {
	next := answer{head: head}
	refusal, refused := errors.AsType[*skipper.RefusedError](problem)
	_, next.unread = errors.AsType[unreadError](problem)
	switch {
	case problem == nil:
		next.Passed = true
	case refused:
		next.Pending, next.Refused = problem.Error(), refusal.Field.String()
	case !errors.Is(problem, skipper.ErrMissing):
		next.Pending = problem.Error()
	default:
		if next.missingSince = a.answers[address].missingSince; next.missingSince.IsZero() {
			next.missingSince = readAt
		}
		if readAt.Sub(next.missingSince) < dropPatience {
			next.Pending = problem.Error() + " yet"
		} else {
			next.Dropped = fmt.Sprintf("%s after %s, so requests may be failing: check the filters, predicates and class, and Skipper's log", problem, dropPatience)
		}
	}
	next.ReadAt = readAt
	a.answers[address] = next
}

// ask takes the Skippers that there are now.
func (a *awaited) ask(asked members) {
	a.asked = asked
	maps.DeleteFunc(a.answers, func(address string, _ answer) bool { return !asked.has(address) })
}

// conclude sums up the answers, and reports whether the verdict now says something else.
func (a *awaited) conclude() (changed bool) {
	before := a.fresh()
	a.verdict = a.sumUp()
	after := a.fresh()
	after.ReadAt = before.ReadAt
	return after != before
}

// sumUp keeps the old verdict while the only thing amiss is a Skipper that has yet to answer.
func (a *awaited) sumUp() Verdict {
	if a.asked.err != nil {
		return Verdict{Pending: a.asked.err.Error()}
	}
	var worst answer
	var unread int
	var readAts []time.Time
	for _, address := range a.asked.addresses {
		if next, answered := a.answers[address]; answered && next.Passed {
			readAts = append(readAts, next.ReadAt)
		} else if answered {
			if next.unread {
				unread++
			}
			if next.gravity() > worst.gravity() {
				worst = next
			}
		}
	}
	if worst.unread && unread > 1 {
		worst.Pending += fmt.Sprintf(" (%d of %d Skippers cannot be read)", unread, len(a.asked.addresses))
	}
	switch {
	case worst.gravity() > 0:
		return worst.Verdict
	case len(readAts) == 0 || len(readAts) < len(a.asked.addresses):
		return a.verdict
	}
	first, last := slices.MinFunc(readAts, time.Time.Compare), slices.MaxFunc(readAts, time.Time.Compare)
	if !a.verdict.Passed && last.Sub(first) > maxSpread {
		maps.DeleteFunc(a.answers, func(_ string, old answer) bool { return last.Sub(old.ReadAt) > maxSpread })
		return a.verdict
	}
	return Verdict{Passed: true, Confirmed: a.plan, ReadAt: first}
}

// gravity orders the answers by which of them status is to show. Waiting mends the least of them.
func (a answer) gravity() int {
	switch {
	case a.Refused != "":
		return 4
	case a.Dropped != "":
		return 3
	case a.unread:
		return 2
	case a.Pending != "":
		return 1
	}
	return 0
}
