package fleet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
)

// A Skipper shows that it lacks the metric only once it has served, so the first checks come sooner.
const (
	firstSightCheck = 5
	lastSightCheck  = 300
	// maxSightTries bounds the Skippers that one check reads.
	maxSightTries = 3
)

// checkSight finds out between releases whether the guard could work: after 5, 10, 20 ... intervals, and then every 300.
func (g *Guard) checkSight(ctx context.Context) {
	for delay := time.Duration(firstSightCheck); ; {
		rest := g.interval
		if fleets := g.restingFleets(); len(fleets) > 0 {
			for name := range fleets {
				if problem := g.sightProblem(ctx, name); ctx.Err() == nil {
					g.mu.Lock()
					g.noteBlindness(name, problem)
					g.mu.Unlock()
				}
			}
			rest, delay = delay*g.interval, min(2*delay, lastSightCheck)
		}
		if sleep(ctx, rest) != nil {
			return
		}
	}
}

// restingFleets have guarded Rollouts, and none that is being watched.
func (g *Guard) restingFleets() sets.Set[string] {
	watched, resting := g.watchedFleets(), sets.New[string]()
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, fleets := range g.resting {
		resting.Insert(fleets...)
	}
	return resting.Delete(watched...)
}

// sightProblem is "" as soon as one Skipper of a fleet can be read.
func (g *Guard) sightProblem(ctx context.Context, name string) (problem string) {
	urls, err := g.fleet.addresses(ctx, name)
	if err != nil {
		return err.Error()
	}
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	for _, url := range urls[:min(len(urls), maxSightTries)] {
		err := g.fleet.recovering(func() error {
			_, err := fetchCounters(ctx, g.fleet.client, url, nil)
			return err
		})
		if err == nil {
			return ""
		}
		problem = fmt.Sprintf("cannot read %s: %v", url, outbound.Cause(err))
	}
	return problem
}

// noteBlindness tells the Rollouts at rest why no Skipper of a fleet can be read, or with "" that one can.
func (g *Guard) noteBlindness(name, problem string) {
	if problem == g.blindness[name] {
		return
	}
	g.blindness[name] = problem
	for rollout, fleets := range g.resting {
		if slices.Contains(fleets, name) {
			g.wake(rollout)
		}
	}
}

// blindnessOf is "" unless none of some fleets can be read.
func (g *Guard) blindnessOf(fleets []string) string {
	if slices.ContainsFunc(fleets, func(name string) bool { return g.blindness[name] == "" }) {
		return ""
	}
	return g.blindness[fleets[0]]
}
