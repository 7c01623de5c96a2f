package fleet

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/compare"
)

const scrapeInterval = time.Second

// Guard keeps the evidence about every guarded release. It scrapes a panel of each fleet's Skippers, for all watched
// Rollouts at once. While there are none, it only checks now and then that it could.
type Guard struct {
	fleet *Fleet
	wake  func(types.NamespacedName)
	// interval is the shortest time between two scrapes of a Skipper.
	interval time.Duration

	mu      sync.Mutex
	watches map[types.NamespacedName]*watch
	// resting has the fleets of the guarded Rollouts with nothing to compare.
	resting map[types.NamespacedName][]string
	// health has the result of the latest scrape of each Skipper.
	health map[string]health
	// rosters are the fleets that are being scraped, and sights sum up their health.
	rosters map[string]members
	sights  map[string]sight
	// blindness is the last known reason why no Skipper of a fleet can be read.
	blindness map[string]string
}

// watch is the evidence about one release.
type watch struct {
	compare.Watch
	uid      types.UID
	fleets   []string
	evidence compare.Evidence
	// coveredUntil is the end of the latest interval, of any Skipper.
	coveredUntil time.Time
	standing     compare.Standing
}

// NewGuard returns a Guard that calls wake when a Rollout's standing has changed.
func NewGuard(fleet *Fleet, wake func(types.NamespacedName)) *Guard {
	return &Guard{
		fleet: fleet, wake: wake, interval: scrapeInterval, watches: map[types.NamespacedName]*watch{}, resting: map[types.NamespacedName][]string{},
		health: map[string]health{}, sights: map[string]sight{}, blindness: map[string]string{},
	}
}

// Watch starts, adjusts or, with nil, ends the comparison for a Rollout whose routes have some classes.
func (g *Guard) Watch(rollout types.NamespacedName, uid types.UID, asked *compare.Watch, classes ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if delete(g.resting, rollout); asked == nil || !asked.Compares() {
		if asked != nil {
			g.resting[rollout] = g.fleet.serving(classes...)
		}
		delete(g.watches, rollout)
		return
	}
	w := g.watches[rollout]
	if w == nil || w.uid != uid || w.Attempt != asked.Attempt {
		w = &watch{uid: uid, evidence: compare.Resume(asked.Recorded), standing: asked.Standing(compare.Report{})}
		g.watches[rollout] = w
	}
	w.Watch, w.fleets = *asked, g.fleet.serving(classes...)
	g.wakeOnNews(rollout, w)
}

// Report returns the evidence about a Rollout, or nil if it is not being watched and could be.
func (g *Guard) Report(rollout types.NamespacedName, uid types.UID) *compare.Report {
	g.mu.Lock()
	defer g.mu.Unlock()
	if w := g.watches[rollout]; w != nil && w.uid == uid {
		report := g.report(w)
		return &report
	}
	fleets := g.resting[rollout]
	if fleets == nil {
		fleets = g.fleet.all
	}
	if problem := g.blindnessOf(fleets); problem != "" {
		return &compare.Report{Problem: problem}
	}
	return nil
}

func (g *Guard) report(w *watch) compare.Report {
	var sum sight
	for _, name := range w.fleets {
		sum = sum.and(g.sights[name])
	}
	return compare.Report{Attempt: w.Attempt, Summary: w.evidence.Summary, Seeing: sum.seeing, Problem: sum.problem, ErrorsOnly: sum.detail == errorsOnly}
}

func (g *Guard) wakeOnNews(rollout types.NamespacedName, w *watch) {
	if standing := w.Standing(g.report(w)); standing != w.standing {
		w.standing = standing
		g.wake(rollout)
	}
}

// Run keeps the panel filled while anything is watched. Each of its Skippers has a scraper, so that a slow one delays no other.
func (g *Guard) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { g.checkSight(ctx) })
	p := newPanel(g, &running)
	ticker := time.NewTicker(g.interval)
	defer ticker.Stop()
	for {
		rosters, census := map[string]members{}, g.fleet.newCensus(ctx)
		for _, name := range g.watchedFleets() {
			rosters[name] = census.of(name)
		}
		p.fill(ctx, rosters)
		g.keepHealthOf(rosters, p.isTried)

		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (g *Guard) watched() map[types.NamespacedName]*watch {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.watches)
}

func (g *Guard) watchedFleets() (fleets []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, w := range g.watches {
		fleets = append(fleets, w.fleets...)
	}
	return fleets
}

// observe adds what one Skipper counted between two times, and reports whether that was any request.
func (g *Guard) observe(rollout types.NamespacedName, w *watch, from, to time.Time, answers func(canary, stable string) (compare.Interval, bool)) (served bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	interval, ok := answers(w.Canary, w.Stable)
	if served = interval.Canary.Requests+interval.ByHeader.Requests+interval.Stable.Requests > 0; !ok || g.watches[rollout] != w {
		return served
	}
	if interval.Seconds = max(0, min(to.Sub(from), to.Sub(w.coveredUntil))).Seconds(); interval.Seconds > 0 {
		w.coveredUntil = to
	}
	w.evidence.Observe(interval, w.Limits)
	g.wakeOnNews(rollout, w)
	return served
}
