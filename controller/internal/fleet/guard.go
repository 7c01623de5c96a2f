package fleet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/core/compare"
)

const scrapeInterval = time.Second

// Guard keeps the evidence about every guarded release. It scrapes each Skipper for all watched Rollouts
// at once. While there are none, it only checks now and then that it could.
type Guard struct {
	fleet *Fleet
	wake  func(types.NamespacedName)
	// interval is the shortest time between two scrapes of a Skipper.
	interval time.Duration

	mu      sync.Mutex
	watches map[types.NamespacedName]*watch
	// health has the result of the latest scrape of each Skipper.
	health map[string]error
	// seeing and problem sum up health.
	seeing  bool
	problem string
	// resting are the guarded Rollouts with nothing to compare. blindness is the last known reason why no Skipper can be read.
	resting   sets.Set[types.NamespacedName]
	blindness string
}

// watch is the evidence about one release.
type watch struct {
	compare.Watch
	uid      types.UID
	evidence compare.Evidence
	// coveredUntil is the end of the latest interval, of any Skipper.
	coveredUntil time.Time
	standing     compare.Standing
}

// NewGuard returns a Guard that calls wake when a Rollout's standing has changed.
func NewGuard(fleet *Fleet, wake func(types.NamespacedName)) *Guard {
	return &Guard{fleet: fleet, wake: wake, interval: scrapeInterval, watches: map[types.NamespacedName]*watch{}, health: map[string]error{}, resting: sets.New[types.NamespacedName]()}
}

// Watch starts, adjusts or, with nil, ends the comparison for a Rollout.
func (g *Guard) Watch(rollout types.NamespacedName, uid types.UID, asked *compare.Watch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.resting.Delete(rollout); asked == nil || !asked.Compares() {
		if asked != nil {
			g.resting.Insert(rollout)
		}
		delete(g.watches, rollout)
		return
	}
	w := g.watches[rollout]
	if w == nil || w.uid != uid || w.Attempt != asked.Attempt {
		w = &watch{uid: uid, evidence: compare.Resume(asked.Recorded), standing: asked.Standing(compare.Report{})}
		g.watches[rollout] = w
	}
	w.Watch = *asked
	g.wakeOnNews(rollout, w)
}

// Report returns the evidence about a Rollout, or nil if it is not being watched and could be.
func (g *Guard) Report(rollout types.NamespacedName, uid types.UID) *compare.Report {
	g.mu.Lock()
	defer g.mu.Unlock()
	w := g.watches[rollout]
	if w == nil || w.uid != uid {
		if g.blindness == "" {
			return nil
		}
		return &compare.Report{Problem: g.blindness}
	}
	report := g.report(w)
	return &report
}

func (g *Guard) report(w *watch) compare.Report {
	return compare.Report{Attempt: w.Attempt, Summary: w.evidence.Summary, Seeing: g.seeing, Problem: g.problem}
}

func (g *Guard) wakeOnNews(rollout types.NamespacedName, w *watch) {
	if standing := w.Standing(g.report(w)); standing != w.standing {
		w.standing = standing
		g.wake(rollout)
	}
}

// Run keeps one scraper per Skipper going while anything is watched, so that a slow Skipper delays no other.
func (g *Guard) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { g.checkSight(ctx) })
	stops := map[string]context.CancelFunc{}
	ticker := time.NewTicker(g.interval)
	defer ticker.Stop()
	for {
		var urls []string
		var problem string
		if len(g.watched()) > 0 {
			var err error
			if urls, err = g.fleet.addresses(ctx); err != nil {
				problem = err.Error()
			}
		}
		for url, stop := range stops {
			if !slices.Contains(urls, url) {
				stop()
				delete(stops, url)
			}
		}
		for _, url := range urls {
			if stops[url] == nil {
				scraping, stop := context.WithCancel(ctx)
				stops[url] = stop
				running.Go(func() { (&scraper{guard: g, url: url}).run(scraping) })
			}
		}
		g.keepHealthOf(urls, problem)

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

// keepHealthOf forgets the Skippers that are gone. If all are, problem says why.
func (g *Guard) keepHealthOf(urls []string, problem string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.health, func(url string, _ error) bool { return !slices.Contains(urls, url) })
	g.sumUpHealth(problem)
}

// noteHealth records how a scrape went, unless its Skipper has been dropped meanwhile.
func (g *Guard) noteHealth(scraping context.Context, url string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if scraping.Err() != nil {
		return
	}
	g.health[url] = err
	g.sumUpHealth("")
}

func (g *Guard) sumUpHealth(problem string) {
	var unread []string
	for url, err := range g.health {
		if err != nil {
			unread = append(unread, url)
		}
	}
	if len(unread) > 0 {
		first := slices.Min(unread)
		problem = fmt.Sprintf("cannot read %d of %d Skippers; %s: %v", len(unread), len(g.health), first, g.health[first])
	}
	seeing := len(unread) < len(g.health)
	changed := seeing != g.seeing || (problem == "") != (g.problem == "")
	if g.seeing, g.problem = seeing, problem; seeing {
		g.noteBlindness("")
	} else if problem != "" {
		g.noteBlindness(problem)
	}
	if changed {
		for rollout, w := range g.watches {
			w.standing = w.Standing(g.report(w))
			g.wake(rollout)
		}
	}
}

// observe adds what one Skipper counted between two times.
func (g *Guard) observe(rollout types.NamespacedName, w *watch, from, to time.Time, answers func(canary, stable string) (compare.Interval, bool)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	interval, ok := answers(w.Canary, w.Stable)
	if !ok || g.watches[rollout] != w {
		return
	}
	if interval.Seconds = max(0, min(to.Sub(from), to.Sub(w.coveredUntil))).Seconds(); interval.Seconds > 0 {
		w.coveredUntil = to
	}
	w.evidence.Observe(interval, w.Limits)
	g.wakeOnNews(rollout, w)
}
