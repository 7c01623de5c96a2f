package fleet

import (
	"context"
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
	// ids are by Service.
	ids map[string][]string
	// steady is true if they were the same at the reading before.
	steady bool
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
		for _, ofService := range r.ids {
			ids = append(ids, ofService...)
		}
	}
	counted, err := fetchCounters(ctx, s.guard.fleet.client, s.url, ids)
	if err != nil {
		return err
	}
	countedAt := time.Now()
	table, err := skipper.Fetch(ctx, s.guard.fleet.client, s.url)
	if err != nil {
		return err
	}

	current := map[types.NamespacedName]routes{}
	for rollout, w := range s.guard.watched() {
		before, known := s.routes[rollout]
		now := routes{version: table.Version(rollout.Namespace, rollout.Name), ids: map[string][]string{}}
		for id, service := range table.Services(rollout.Namespace, rollout.Name) {
			now.ids[service] = append(now.ids[service], id)
		}
		now.steady = known && now.version == before.version
		current[rollout] = now

		if before.steady && now.steady {
			s.guard.observe(rollout, w, s.countedAt, countedAt, func(service string) (compare.Sample, bool) {
				added, ok := counted.since(s.counters, now.ids[service])
				// Until Skipper has routes to both sides, what one of them answers has nothing to be compared with.
				return added, ok && len(now.ids[service]) > 0
			})
		}
	}
	s.routes, s.counters, s.countedAt = current, counted, countedAt
	return nil
}
