package fleet

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/ballast-rollouts/ballast/traffic"
)

const pollInterval = 250 * time.Millisecond

// Confirmer confirms plans and trials. It reads each Skipper by itself, for all the Rollouts that still lack its answer,
// and none while nothing waits.
type Confirmer struct {
	fleet *Fleet
	wake  func(types.NamespacedName)
	asked chan struct{}
	// backoff spaces out the reads of a Skipper that fails.
	backoff *flowcontrol.Backoff

	mu      sync.Mutex
	waiting map[types.NamespacedName]*awaited
	// trials are by Rollout and name.
	trials map[types.NamespacedName]map[string]*awaited
	// readers are by address.
	readers map[string]*reader
}

// NewConfirmer returns a Confirmer that calls wake when a Rollout's verdict changes in more than its time.
func NewConfirmer(fleet *Fleet, wake func(types.NamespacedName)) *Confirmer {
	return &Confirmer{
		fleet: fleet, wake: wake, asked: make(chan struct{}, 1), backoff: flowcontrol.NewBackOff(2*pollInterval, maxBackoff),
		waiting: map[types.NamespacedName]*awaited{}, trials: map[types.NamespacedName]map[string]*awaited{}, readers: map[string]*reader{},
	}
}

// Await asks for a plan, which has been written, to be confirmed by reads that begin after the first
// call for that plan, and not before notBefore.
//
// A plan that was confirmed by a read at 12:00:00 and is awaited with 12:00:30 is read again, at that
// time or at once if it has passed. Until the answer is there, its verdict is the old one.
func (c *Confirmer) Await(rollout types.NamespacedName, plan *traffic.Plan, notBefore time.Time, checks ...Check) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.waiting[rollout]
	if a == nil || !reflect.DeepEqual(a.plan, plan) {
		a = newAwaited(rollout, plan)
		c.waiting[rollout] = a
	}
	a.checks, a.notBefore = checks, notBefore
	if !a.fresh().Passed {
		c.ask()
	}
}

func (c *Confirmer) ask() {
	select {
	case c.asked <- struct{}{}:
	default:
	}
}

// Forget drops a Rollout's request and its verdict.
func (c *Confirmer) Forget(rollout types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.waiting, rollout)
}

// Verdict returns what is known of the plan that a Rollout last awaited.
func (c *Confirmer) Verdict(rollout types.NamespacedName) Verdict {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a := c.waiting[rollout]; a != nil {
		return a.verdict
	}
	return Verdict{}
}

// Run polls the Skippers while anything is unconfirmed, until ctx ends.
func (c *Confirmer) Run(ctx context.Context) {
	var reads sync.WaitGroup
	defer reads.Wait()
	for {
		var again <-chan time.Time
		asked := c.asked
		due, next := c.due(ctx, time.Now())
		c.dispatch(ctx, due, &reads)
		if len(due) > 0 {
			again, asked = time.After(pollInterval), nil
		} else if !next.IsZero() {
			again = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
		case <-asked:
		}
	}
}

// open returns the requests that are not confirmed, with the fleets that each is about.
func (c *Confirmer) open() map[*awaited][]string {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.Collect(maps.Values(c.waiting))
	for _, trials := range c.trials {
		all = slices.AppendSeq(all, maps.Values(trials))
	}
	open := map[*awaited][]string{}
	for _, a := range all {
		if !a.fresh().Passed {
			var classes []string
			for _, check := range a.checks {
				classes = append(classes, check.Class)
			}
			open[a] = c.fleet.serving(classes...)
		}
	}
	return open
}

// due returns by address the requests that need a read now, and the time at which the next of the others will.
func (c *Confirmer) due(ctx context.Context, now time.Time) (due map[string][]*awaited, next time.Time) {
	open, census := c.open(), c.fleet.newCensus(ctx)
	asked := make(map[*awaited]members, len(open))
	for a, fleets := range open {
		asked[a] = census.of(fleets...)
	}
	dueBy := func(at time.Time) {
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	due = map[string][]*awaited{}
	for a, members := range asked {
		if a.verdict.Passed && now.Before(a.notBefore) {
			dueBy(a.notBefore)
			continue
		}
		a.ask(members)
		if c.conclude(a); members.err != nil {
			dueBy(now.Add(pollInterval))
		}
		for _, address := range members.addresses {
			if at, needed := a.dueAt(address); needed && now.Before(at) {
				dueBy(at)
			} else if needed {
				due[address] = append(due[address], a)
			}
		}
	}
	return due, next
}

func (c *Confirmer) conclude(a *awaited) {
	if a.conclude() {
		c.wake(a.rollout)
	}
}
