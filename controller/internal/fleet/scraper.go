package fleet

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const (
	scrapeTimeout = 30 * time.Second
	// A Skipper with large answers is scraped less often: it rests restFactor times as long as a scrape took.
	restFactor = 3
)

// scraper follows one Skipper.
//
// Counters are kept by route id, and a RouteGroup's ids get another meaning when its backends change.
// So it reads routes, counters, routes, counters, routes, and believes the difference between two
// counters only if a Rollout's routes were the same every time. That also keeps the weights
// constant within an interval.
type scraper struct {
	guard *Guard
	url   string

	// routes were read after counters, which were read at countedAt.
	routes    map[types.NamespacedName]routes
	counters  counters
	countedAt time.Time
	// idleScrapes counts the latest scrapes in a row that found no request for any watched Rollout.
	idleScrapes atomic.Int32
}

// routes are one Rollout's, at one reading.
type routes struct {
	skipper.Counted
	// steady is true if they have been the same since before the last counters were read.
	steady bool
}

func (r routes) ids() []string {
	return slices.Concat(slices.AppendSeq(slices.Collect(maps.Values(r.ByWeight)), maps.Values(r.ByHeader))...)
}

// answered returns what two Services have answered between two readings of the counters.
func (r routes) answered(before, after counters, canary, stable string) (compare.Interval, bool) {
	ofCanary, canaryOK := after.since(before, r.ByWeight[canary])
	byHeader, headerOK := after.since(before, r.ByHeader[canary])
	ofStable, stableOK := after.since(before, r.ByWeight[stable])
	// Until Skipper has routes to both sides, what one of them answers has nothing to be compared with.
	routed := len(r.ByWeight[canary])+len(r.ByHeader[canary]) > 0 && len(r.ByWeight[stable]) > 0
	interval := compare.Interval{Canary: ofCanary, Stable: ofStable, ByHeader: byHeader.Totals, HeaderOnly: len(r.ByWeight[canary]) == 0}
	interval.Untimed = after.detail == errorsOnly
	return interval, canaryOK && headerOK && stableOK && routed
}

// run scrapes until that fails or ctx ends.
func (s *scraper) run(ctx context.Context, pace *rate.Limiter) {
	for {
		var took time.Duration
		err := s.guard.fleet.recovering(func() error {
			if err := s.awaitTurn(ctx, pace); err != nil {
				return err
			}
			start := time.Now()
			defer func() { took = time.Since(start) }()
			return s.scrape(ctx)
		})
		s.guard.noteHealth(ctx, s.url, health{outbound.Cause(err), s.counters.detail})
		if err != nil || sleep(ctx, max(s.guard.interval-took, restFactor*took)) != nil {
			return
		}
	}
}

// awaitTurn reads the routes one interval ahead of a turn that is far off, so that new weights cost no whole round of the panel.
func (s *scraper) awaitTurn(ctx context.Context, pace *rate.Limiter) (err error) {
	turn := pace.Reserve()
	defer func() {
		if err != nil {
			turn.Cancel()
		}
	}()
	if early := turn.Delay() - s.guard.interval; early > 0 {
		if err := sleep(ctx, early); err != nil {
			return err
		}
		if _, err := s.readRoutes(ctx); err != nil {
			return err
		}
	}
	return sleep(ctx, turn.Delay())
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// readRoutes brings the routes of the watched Rollouts up to date, and returns those watches.
func (s *scraper) readRoutes(ctx context.Context) (map[types.NamespacedName]*watch, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	finder, watches := s.guard.fleet.finder, s.guard.watched()
	head, err := finder.Head(ctx, s.url)
	if err != nil {
		return nil, err
	}
	table, err := finder.Find(ctx, s.url, head, slices.Collect(maps.Keys(watches)))
	if err != nil {
		return nil, err
	}
	current := make(map[types.NamespacedName]routes, len(watches))
	for rollout := range watches {
		before, now := s.routes[rollout], routes{Counted: table.Counted(rollout)}
		now.steady = before.steady && now.Version == before.Version
		current[rollout] = now
	}
	s.routes = current
	return watches, nil
}

func (s *scraper) scrape(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	var ids []string
	before := s.routes
	for _, r := range before {
		ids = append(ids, r.ids()...)
	}
	counted, err := fetchCounters(ctx, s.guard.fleet.client, s.url, ids)
	if err != nil {
		return err
	}
	for _, r := range before {
		counted.asErrors(r.Retried)
	}
	countedAt := time.Now()
	watches, err := s.readRoutes(ctx)
	if err != nil {
		return err
	}

	idle := true
	for rollout, w := range watches {
		now := s.routes[rollout]
		if now.steady && s.guard.observe(rollout, w, s.countedAt, countedAt, func(canary, stable string) (compare.Interval, bool) {
			return now.answered(s.counters, counted, canary, stable)
		}) {
			idle = false
		}
		earlier, known := before[rollout]
		now.steady = known && now.Version == earlier.Version
		s.routes[rollout] = now
	}
	if s.idleScrapes.Add(1); !idle {
		s.idleScrapes.Store(0)
	}
	s.counters, s.countedAt = counted, countedAt
	return nil
}
