package fleet

import (
	"context"
	"maps"
	"slices"
	"time"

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
// counters only if a Rollout's routes were the same all three times. That also keeps the weights
// constant within an interval.
type scraper struct {
	guard *Guard
	url   string

	// routes were read after counters, which were read at countedAt.
	routes    map[types.NamespacedName]routes
	counters  counters
	countedAt time.Time
}

// routes are one Rollout's, at one reading.
type routes struct {
	version string
	// split and byHeader have the ids by Service.
	split, byHeader map[string][]string
	// retried are the ids whose every answer stands for an error.
	retried []string
	// steady is true if they were the same at the reading before.
	steady bool
}

func routesOf(table *skipper.Table, rollout types.NamespacedName) routes {
	byService := func(services map[string]string) map[string][]string {
		ids := map[string][]string{}
		for id, service := range services {
			ids[service] = append(ids[service], id)
		}
		return ids
	}
	return routes{
		version:  table.Version(rollout.Namespace, rollout.Name),
		split:    byService(table.Services(rollout.Namespace, rollout.Name)),
		byHeader: byService(table.HeaderServices(rollout.Namespace, rollout.Name)),
		retried:  table.Retried(rollout.Namespace, rollout.Name),
	}
}

func (r routes) ids() []string {
	return slices.Concat(slices.AppendSeq(slices.Collect(maps.Values(r.split)), maps.Values(r.byHeader))...)
}

// answered returns what two Services have answered between two readings of the counters.
func (r routes) answered(before, after counters, canary, stable string) (compare.Interval, bool) {
	ofCanary, canaryOK := after.since(before, r.split[canary])
	byHeader, headerOK := after.since(before, r.byHeader[canary])
	ofStable, stableOK := after.since(before, r.split[stable])
	// Until Skipper has routes to both sides, what one of them answers has nothing to be compared with.
	routed := len(r.split[canary])+len(r.byHeader[canary]) > 0 && len(r.split[stable]) > 0
	interval := compare.Interval{Canary: ofCanary, Stable: ofStable, ByHeader: byHeader.Totals, HeaderOnly: len(r.split[canary]) == 0}
	return interval, canaryOK && headerOK && stableOK && routed
}

func (s *scraper) run(ctx context.Context) {
	for {
		start := time.Now()
		err := s.guard.fleet.recovering(func() error { return s.scrape(ctx) })
		if err != nil {
			s.routes = nil
		}
		s.guard.noteHealth(ctx, s.url, outbound.Cause(err))

		took := time.Since(start)
		rest := s.guard.interval - took
		if err == nil {
			rest = max(rest, restFactor*took)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

func (s *scraper) scrape(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()

	var ids []string
	for _, r := range s.routes {
		ids = append(ids, r.ids()...)
	}
	counted, err := fetchCounters(ctx, s.guard.fleet.client, s.url, ids)
	if err != nil {
		return err
	}
	for _, r := range s.routes {
		counted.asErrors(r.retried)
	}
	countedAt := time.Now()
	table, err := skipper.Fetch(ctx, s.guard.fleet.client, s.url)
	if err != nil {
		return err
	}

	current := map[types.NamespacedName]routes{}
	for rollout, w := range s.guard.watched() {
		before, known := s.routes[rollout]
		now := routesOf(table, rollout)
		now.steady = known && now.version == before.version
		current[rollout] = now

		if before.steady && now.steady {
			s.guard.observe(rollout, w, s.countedAt, countedAt, func(canary, stable string) (compare.Interval, bool) {
				return now.answered(s.counters, counted, canary, stable)
			})
		}
	}
	s.routes, s.counters, s.countedAt = current, counted, countedAt
	return nil
}
