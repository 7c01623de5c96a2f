package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	pollInterval    = 250 * time.Millisecond
	maxPollInterval = 2 * time.Second
	readTimeout     = 10 * time.Second
	// dropPatience is a few of Skipper's polls. A route that is missing for longer has been dropped.
	dropPatience = 10 * time.Second
	// refusalRecheck is how often a refused trial is read again, in case the Skippers have been given another flag.
	refusalRecheck = 15 * time.Second
)

// Confirmer confirms plans and trials. One read of each Skipper serves all Rollouts, and none is made while none waits.
type Confirmer struct {
	fleet *Fleet
	wake  func(types.NamespacedName)
	asked chan struct{}

	mu      sync.Mutex
	waiting map[types.NamespacedName]*awaited
	// trials are by Rollout and name.
	trials map[types.NamespacedName]map[string]*awaited
}

// Check returns what one Skipper's routes lack of a plan, or nil if they serve it.
type Check func(*skipper.Table) error

// Verdict is what the Skippers last showed of a plan or a trial. It is zero until they have been read.
type Verdict struct {
	// Passed says that every Skipper shows it. Confirmed is then the plan, if it is about one.
	Passed    bool
	Confirmed *traffic.Plan
	// Pending says what is still awaited, and Dropped which route of a plan a Skipper must have refused.
	Pending, Dropped string
	// Refused is the field for which a Skipper has refused a trial.
	Refused string
	// ReadAt is when the read began, so all that it saw is at least as new.
	ReadAt time.Time
}

// awaited is one Rollout's request for a confirmation.
type awaited struct {
	rollout   types.NamespacedName
	plan      *traffic.Plan
	check     Check
	notBefore time.Time
	// since is when dropPatience began to run.
	since    time.Time
	lastRead Verdict
}

// fresh is the last read, unless that is a confirmation which is too old to count.
func (a *awaited) fresh() Verdict {
	if a.lastRead.Passed && a.lastRead.ReadAt.Before(a.notBefore) {
		return Verdict{}
	}
	return a.lastRead
}

// record stores the result of a read, and reports whether the verdict now says something else.
func (a *awaited) record(problem error, readAt time.Time) (changed bool) {
	before := a.fresh()
	if a.lastRead.Passed {
		a.since = readAt // a Skipper that has joined since gets its few polls too
	}
	a.lastRead = a.judge(problem, readAt)
	a.lastRead.ReadAt = readAt
	after := a.fresh()
	after.ReadAt = before.ReadAt
	return after != before
}

func (a *awaited) judge(problem error, readAt time.Time) Verdict {
	switch refusal, refused := errors.AsType[*skipper.RefusedError](problem); {
	case problem == nil:
		return Verdict{Passed: true, Confirmed: a.plan}
	case refused:
		return Verdict{Pending: problem.Error(), Refused: refusal.Field.String()}
	case !errors.Is(problem, skipper.ErrMissing):
		return Verdict{Pending: problem.Error()}
	case readAt.Sub(a.since) < dropPatience:
		return Verdict{Pending: problem.Error() + " yet"}
	}
	return Verdict{Dropped: fmt.Sprintf("%s after %s, so requests may be failing: check the filters, predicates and class, and Skipper's log", problem, dropPatience)}
}

// NewConfirmer returns a Confirmer that calls wake when a Rollout's verdict changes in more than its time.
func NewConfirmer(fleet *Fleet, wake func(types.NamespacedName)) *Confirmer {
	return &Confirmer{
		fleet: fleet, wake: wake, asked: make(chan struct{}, 1),
		waiting: map[types.NamespacedName]*awaited{}, trials: map[types.NamespacedName]map[string]*awaited{},
	}
}

// Await asks for a plan, which has been written, to be confirmed by a read that begins after the first
// call for that plan, and not before notBefore.
//
// A plan that was confirmed by a read at 12:00:00 and is awaited with 12:00:30 is read again, at that
// time or at once if it has passed. Until the answer is there, its verdict is the old one.
func (c *Confirmer) Await(rollout types.NamespacedName, plan *traffic.Plan, notBefore time.Time, check Check) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := c.waiting[rollout]
	if a == nil || !reflect.DeepEqual(a.plan, plan) {
		a = &awaited{rollout: rollout, plan: plan, since: time.Now()}
		c.waiting[rollout] = a
	}
	a.check, a.notBefore = check, notBefore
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
		return a.lastRead
	}
	return Verdict{}
}

// Run polls the Skippers while any plan is unconfirmed, until ctx ends.
func (c *Confirmer) Run(ctx context.Context) {
	for {
		var again <-chan time.Time
		asked, began := c.asked, time.Now()
		if due, next := c.due(began); len(due) > 0 {
			c.confirm(ctx, due)
			// Large tables are read less often, so that reading takes at most half the time.
			again, asked = time.After(min(max(pollInterval, time.Since(began)), maxPollInterval)), nil
		} else if !next.IsZero() {
			again = time.After(next.Sub(began))
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
		case <-asked:
		}
	}
}

// due returns the requests that need a read now, and the time at which the next of the others will.
func (c *Confirmer) due(now time.Time) (due []*awaited, next time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.Collect(maps.Values(c.waiting))
	for _, trials := range c.trials {
		all = slices.AppendSeq(all, maps.Values(trials))
	}
	for _, a := range all {
		var at time.Time
		if a.lastRead.Passed {
			at = a.notBefore
		} else if a.lastRead.Refused != "" {
			at = a.lastRead.ReadAt.Add(refusalRecheck)
		}
		switch {
		case a.fresh().Passed:
		case !now.Before(at):
			due = append(due, a)
		case next.IsZero() || at.Before(next):
			next = at
		}
	}
	return due, next
}

// confirm reads every Skipper once, and gives each request its verdict.
func (c *Confirmer) confirm(ctx context.Context, due []*awaited) {
	readAt := time.Now()
	addresses, tables, err := c.readAll(ctx)
	for _, a := range due {
		c.mu.Lock()
		check := a.check
		c.mu.Unlock()
		problem := err
		for i := 0; problem == nil && i < len(tables); i++ {
			if problem = c.fleet.recovering(func() error { return check(tables[i]) }); problem != nil {
				problem = fmt.Errorf("Skipper %s %w", addresses[i], problem) //nolint:staticcheck // a name
			}
		}
		c.mu.Lock()
		changed := a.record(problem, readAt)
		c.mu.Unlock()
		if changed {
			c.wake(a.rollout)
		}
	}
}

func (c *Confirmer) readAll(ctx context.Context) ([]string, []*skipper.Table, error) {
	addresses, err := c.fleet.addresses(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	tables, errs := make([]*skipper.Table, len(addresses)), make([]error, len(addresses))
	var reads sync.WaitGroup
	for i, address := range addresses {
		reads.Go(func() {
			errs[i] = c.fleet.recovering(func() (err error) {
				tables[i], err = skipper.Fetch(ctx, c.fleet.client, address)
				return err
			})
		})
	}
	reads.Wait()
	for i, err := range errs {
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the routes of Skipper %s: %w", addresses[i], outbound.Cause(err))
		}
	}
	return addresses, tables, nil
}
