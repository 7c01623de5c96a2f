package fleet

import (
	"context"
	"fmt"
	"time"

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
		if g.onlyResting() {
			if problem := g.sightProblem(ctx); ctx.Err() == nil {
				g.mu.Lock()
				g.noteBlindness(problem)
				g.mu.Unlock()
			}
			rest, delay = delay*g.interval, min(2*delay, lastSightCheck)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

func (g *Guard) onlyResting() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.resting) > 0 && len(g.watches) == 0
}

// sightProblem is "" as soon as one Skipper can be read.
func (g *Guard) sightProblem(ctx context.Context) (problem string) {
	urls, err := g.fleet.addresses(ctx)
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

// noteBlindness tells the Rollouts at rest why no Skipper can be read, or with "" that one can.
func (g *Guard) noteBlindness(problem string) {
	if problem == g.blindness {
		return
	}
	g.blindness = problem
	for rollout := range g.resting {
		g.wake(rollout)
	}
}
