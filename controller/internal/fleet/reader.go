package fleet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	readTimeout = 10 * time.Second
	// slowRead is when status names a Skipper that has yet to answer.
	slowRead   = 3 * time.Second
	maxRest    = 2 * time.Second
	maxBackoff = 5 * time.Second
	// A table of largeTable routes or more is not searched again while its head is the same, but for once in sameHeadFor.
	largeTable  = 500
	sameHeadFor = time.Second
)

// reader is how reading one Skipper stands.
type reader struct {
	// began is zero unless a read is under way.
	began     time.Time
	restUntil time.Time
	// err is why the last read failed.
	err error
}

// dispatch starts a read of each Skipper that is due and free, and has the others' trouble named.
func (c *Confirmer) dispatch(ctx context.Context, due map[string][]*awaited, reads *sync.WaitGroup) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.backoff.GC()
	maps.DeleteFunc(c.readers, func(address string, r *reader) bool { return due[address] == nil && r.began.IsZero() })
	for address, requests := range due {
		if c.readers[address] == nil {
			c.readers[address] = &reader{}
		}
		r := c.readers[address]
		trouble := r.err
		switch {
		case r.began.IsZero() && !now.Before(r.restUntil):
			r.began = now
			reads.Go(func() { c.read(ctx, address, r, requests) })
			continue
		case trouble == nil && !r.began.IsZero() && now.Sub(r.began) > slowRead:
			trouble = fmt.Errorf("Skipper %s has not answered for %s", address, slowRead) //nolint:staticcheck // a name
		}
		for _, a := range requests {
			// A confirmation is not withdrawn for a slow answer, nor for the failure of a read that it had no part in.
			if trouble != nil && !a.verdict.Passed && !a.answers[address].Passed && !a.answers[address].unread {
				a.record(address, skipper.Head{}, unreadError{trouble}, now)
				c.conclude(a)
			}
		}
	}
}

// read asks one Skipper for the routes of some requests, and gives each its answer.
func (c *Confirmer) read(ctx context.Context, address string, r *reader, requests []*awaited) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	readAt := time.Now()
	var head skipper.Head
	var table *skipper.Table
	err := c.fleet.recovering(func() (err error) {
		if head, err = c.fleet.finder.Head(ctx, address); err != nil {
			return err
		}
		var rollouts []types.NamespacedName
		if requests, rollouts = c.worthReading(address, head, requests); len(requests) > 0 {
			table, err = c.fleet.finder.Find(ctx, address, head, rollouts)
		}
		return err
	})
	if err != nil {
		head, err = skipper.Head{}, unreadError{fmt.Errorf("cannot read the routes of Skipper %s: %w", address, outbound.Cause(err))}
	}
	for _, a := range requests {
		problem := err
		if err == nil {
			problem = c.verify(a, address, table)
		}
		c.mu.Lock()
		a.record(address, head, problem, readAt)
		c.conclude(a)
		c.mu.Unlock()
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	// Reading takes at most half of a Skipper's time.
	rest := min(now.Sub(readAt), maxRest)
	if err != nil {
		c.backoff.Next(address, now)
		rest = c.backoff.Get(address)
	} else {
		c.backoff.Reset(address)
	}
	*r = reader{restUntil: now.Add(rest), err: err}
}

// worthReading leaves out the requests that this table has probably just failed. A head never passes one.
func (c *Confirmer) worthReading(address string, head skipper.Head, requests []*awaited) (worth []*awaited, rollouts []types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, a := range requests {
		if last := a.answers[address]; last.Passed || last.head != head || head.Routes < largeTable || time.Since(last.ReadAt) >= sameHeadFor {
			worth, rollouts = append(worth, a), append(rollouts, a.rollout)
		}
	}
	return worth, rollouts
}

// verify puts to a Skipper the checks of the classes that it serves.
func (c *Confirmer) verify(a *awaited, address string, table *skipper.Table) error {
	c.mu.Lock()
	checks, fleets := a.checks, a.asked.fleets[address]
	c.mu.Unlock()
	for _, check := range checks {
		if len(fleets) > 0 && !slices.ContainsFunc(c.fleet.serving(check.Class), func(name string) bool { return slices.Contains(fleets, name) }) {
			continue
		}
		if problem := c.fleet.recovering(func() error { return check.Verify(table) }); problem != nil {
			return fmt.Errorf("Skipper %s %w", address, problem) //nolint:staticcheck // a name
		}
	}
	return nil
}
