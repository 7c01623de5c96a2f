package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
)

// health is how a Skipper's latest scrape went.
type health struct {
	err    error
	detail detail
}

// sight sums up the health of some Skippers.
type sight struct {
	seeing  bool
	problem string
	// detail is the most that any of them has.
	detail detail
}

func (s sight) and(other sight) sight {
	return sight{s.seeing || other.seeing, cmp.Or(s.problem, other.problem), max(s.detail, other.detail)}
}

// keepHealthOf takes the fleets that are being scraped, and forgets the Skippers that are not being tried.
func (g *Guard) keepHealthOf(rosters map[string]members, isTried func(address string) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.rosters = rosters
	maps.DeleteFunc(g.health, func(address string, _ health) bool { return !isTried(address) })
	g.sumUpHealth()
}

// noteHealth records how a scrape went, unless its Skipper has been dropped meanwhile.
func (g *Guard) noteHealth(scraping context.Context, address string, latest health) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if scraping.Err() == nil {
		g.health[address] = latest
		g.sumUpHealth()
	}
}

func (g *Guard) sumUpHealth() {
	changed, sights := false, map[string]sight{}
	for name, roster := range g.rosters {
		was, is := g.sights[name], g.sightOf(roster)
		sights[name] = is
		changed = changed || is.seeing != was.seeing || (is.problem == "") != (was.problem == "") || is.detail != was.detail
		if is.seeing {
			g.noteBlindness(name, "")
		} else if is.problem != "" {
			g.noteBlindness(name, is.problem)
		}
	}
	if g.sights = sights; changed {
		for rollout, w := range g.watches {
			w.standing = w.Standing(g.report(w))
			g.wake(rollout)
		}
	}
}

func (g *Guard) sightOf(roster members) (sum sight) {
	if roster.err != nil {
		return sight{problem: roster.err.Error()}
	}
	var unread []string
	for _, address := range roster.addresses {
		if latest, tried := g.health[address]; latest.err != nil {
			unread = append(unread, address)
		} else if tried {
			sum = sum.and(sight{seeing: true, detail: latest.detail})
		}
	}
	if len(unread) > 0 {
		sum.problem = fmt.Sprintf("cannot read %d of %d Skippers; %s: %v", len(unread), len(roster.addresses), unread[0], g.health[unread[0]].err)
	}
	return sum
}
