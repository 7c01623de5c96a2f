package rank

import (
	"fmt"
	"slices"
)

// Harm is what writing a route would do to a neighbour.
type Harm int

// The harms.
const (
	Harmless Harm = iota
	// UntilMoved lasts until another Rollout has moved a route of its own, which it does unasked.
	UntilMoved
	// AtAStep is done only by a release.
	AtAStep
	AtRest
)

// Conflict is a case of some harm. Its message has nothing of the other route but its place in its object.
type Conflict struct{ Host, Message string }

// Verdict is about a Rollout's Routes of one kind.
type Verdict struct {
	// Places are those to write.
	Places Places
	// Conflicts has the first of each harm. Caution names a route that takes their requests. Both are only for routes that are asked for.
	Conflicts map[Harm]Conflict
	Caution   string
}

// Judge returns a verdict on each of own's Routes. The others and the objects are all that have routes on its hosts,
// or on those of one of the others.
func Judge(own *Rollout, others []*Rollout, objects []*Object) map[*Routes]Verdict {
	n := newNeighbourhood(append([]*Rollout{own}, others...), objects)
	verdicts := map[*Routes]Verdict{}
	for _, routes := range own.Routes {
		entries := n.entriesOf(own, routes)
		verdict := Verdict{Places: n.nextPlaces(routes, entries), Conflicts: map[Harm]Conflict{}}
		for _, e := range entries {
			if !routes.Live {
				n.judge(e, &verdict)
			}
		}
		verdicts[routes] = verdict
	}
	return verdicts
}

func (n *neighbourhood) judge(e *entry, verdict *Verdict) {
	placed := e.at(verdict.Places[e.Rule])
	for _, m := range n.meetings(e) {
		harm := n.harm(e, placed, m, m.now())
		if harm != Harmless && n.willMove(e, m) {
			harm = UntilMoved
		}
		if _, found := verdict.Conflicts[harm]; harm != Harmless && !found {
			verdict.Conflicts[harm] = Conflict{sharedHosts(e.Claim, m.Claim)[0], n.explain(e, m, harm)}
		}
		if harm == Harmless && verdict.Caution == "" && m.rollout != e.rollout && m.serves() {
			verdict.Caution = n.caution(e, placed, m)
		}
	}
}

// willMove reports whether another Rollout ends a conflict unasked. It gives up a revision's host once someone names it.
func (n *neighbourhood) willMove(e *entry, m meeting) bool {
	if m.object != nil {
		return m.object.OfRevision
	}
	return n.harm(e, n.settled(e), m, n.settled(m.entry)) == Harmless
}

// caution tells of a route that takes requests from the Rollout, which harms nobody else.
func (n *neighbourhood) caution(e *entry, placed *Claim, m meeting) string {
	host := sharedHosts(e.Claim, m.Claim)[0]
	switch {
	case e.notFound:
		isAnswered := slices.ContainsFunc(n.byParty[e.party], func(own *entry) bool {
			return own.routes == e.routes && !own.drawn && own.beats(e.Claim) && own.covers(e.Claim, m.Claim)
		})
		if m.routes == nil && !m.notFound && m.relation != inside && !m.beats(placed) && !isAnswered && !n.isShielded(e, placed, m) && !n.takesOver(e, m.entry) {
			return n.explain(e, m, AtRest)
		}
	case m.notFound && m.routes == nil && !placed.beats(m.Claim):
		return fmt.Sprintf("requests to %s may get the 404 that Skipper adds for %s, until the routes beside this one have the predicate Weight(%d)",
			host, m.party, e.at(n.goal(e)).ceiling(m.Claim)+1)
	case !m.notFound && m.relation.within() && !m.drawn && m.now().beats(placed):
		return fmt.Sprintf("%s outranks a route of this Rollout on %s, and answers its requests", m.name(), host)
	}
	return ""
}

// harm is what a Rollout's route e would do to one that it meets, if they stood as mine and theirs.
func (n *neighbourhood) harm(e *entry, mine *Claim, m meeting, theirs *Claim) Harm {
	switch {
	case m.rollout == e.rollout || m.routes == nil && m.notFound || n.takesOver(e, m.entry):
		return Harmless
	case m.relation == same && !e.notFound && !m.notFound && n.isCopy(e, m):
		return AtRest
	case !m.serves():
		return Harmless
	case m.routes == nil:
		return n.harmToObject(e, mine, m)
	case !e.precedes(m):
		return harmBelow(mine, theirs)
	}
	// The route that is to win is not held for one that serves beside it: that one is.
	live := n.liveVersion(e, m.entry)
	won := live != nil && live.now().beats(theirs.atRest())
	if m.relation == crossing && !m.notFound && live == nil || !mine.beats(theirs) && live == nil || won && !mine.beats(theirs.atRest()) {
		return AtRest
	}
	return Harmless
}

// harmBelow is that of a route which is to lose.
func harmBelow(mine, theirs *Claim) Harm {
	switch {
	case theirs.beats(mine):
		return Harmless
	case theirs.beats(mine.atRest()):
		return AtAStep
	}
	return AtRest
}

func (n *neighbourhood) harmToObject(e *entry, mine *Claim, m meeting) Harm {
	if mine.beats(m.Claim) {
		carvesOut := m.relation == inside && (!m.closes() || e.weighted && e.party.Namespace == m.party.Namespace)
		live := n.liveVersion(e, m.entry)
		// A route that has had the requests which it shares with another, and leaves it the rest, takes nothing.
		if carvesOut || m.relation&onlyInSecond != 0 && live != nil && live.now().beats(m.Claim) {
			return Harmless
		}
	} else if e.notFound && m.relation == inside {
		return Harmless // the host is the Rollout's, and no catch-all's
	}
	// No release changes a 404 route, so a hold would spare nobody one that is there already.
	if harm := harmBelow(mine, m.Claim); harm != Harmless && (!e.notFound || n.liveVersion(e, m.entry) == nil) && !n.isShielded(e, mine, m) {
		return harm
	}
	return Harmless
}

// isShielded reports whether another route of an object gets all the requests first that e shares with one of its routes.
func (n *neighbourhood) isShielded(e *entry, mine *Claim, m meeting) bool {
	const stepsPerRoute = 20
	siblings := n.byParty[m.party]
	return m.effort.spend(stepsPerRoute*len(siblings)) && slices.ContainsFunc(siblings, func(other *entry) bool {
		return !other.drawn && other.beats(mine) && other.covers(e.Claim, m.Claim)
	})
}

// isCopy reports whether a route has to leave another, which fits the very same requests, alone. The one that serves
// keeps them. If both or neither do, the older one does.
func (n *neighbourhood) isCopy(e *entry, m meeting) bool {
	live := n.liveVersion(e, m.entry)
	serves := live != nil
	switch {
	case e.isOrderedOver(m.entry):
		return false
	case m.routes == nil: // a route that has replaced another stays above it, since that one's pods may be going
		return !m.drawn && (!serves || live.isOrderedOver(m.entry))
	case serves && m.isOrderedOver(e):
		return false
	case m.serves() && !serves:
		return true
	}
	theyServe := n.liveVersion(m.entry, e) != nil
	return !m.serves() && serves == theyServe && m.party.Before(e.party)
}

// isOrderedOver reports whether an author has said, with Weight(), that a route is to replace one in the same namespace.
func (e *entry) isOrderedOver(other *entry) bool {
	return e.weighted && e.party.Namespace == other.party.Namespace && e.priority > other.priority
}

// takesOver reports whether one of e and its siblings is ordered over a route, and gets all its requests.
func (n *neighbourhood) takesOver(e, old *entry) bool {
	return e.party.Namespace == old.party.Namespace && slices.ContainsFunc(n.byParty[e.party], func(own *entry) bool {
		return own.routes == e.routes && own.isOrderedOver(old) && relate(own.Claim, old.Claim) == same && own.beats(old.Claim)
	})
}

// liveVersion returns the Rollout's route that serves e's requests already, wherever they meet another's, or nil.
func (n *neighbourhood) liveVersion(e, other *entry) *entry {
	hosts := sharedHosts(e.Claim, other.Claim)
	for _, live := range n.byParty[e.party] {
		if !live.routes.Live || live.notFound != e.notFound {
			continue
		}
		a, b := *live.Claim, *e.Claim
		a.notFound, b.notFound = false, false
		if relate(&a, &b) == same && relate(live.Claim, other.Claim) != disjoint && !slices.ContainsFunc(hosts, func(host string) bool { return !live.isOn(host) }) {
			return live
		}
	}
	return nil
}

func (e *entry) name() string {
	if e.routes != nil || e.Field == "" {
		return e.party.String()
	}
	return e.Field + " of " + e.party.String()
}

func (n *neighbourhood) explain(e *entry, m meeting, harm Harm) string {
	const apart = "give one of them another host, path or class"
	goal := e.at(n.goal(e))
	remedy := fmt.Sprintf("give that route the predicate Weight(%d)", goal.ceiling(m.Claim)+1)
	if goal.tree.compare(m.now().tree) > 0 {
		remedy = fmt.Sprintf("give that route, or a copy beside it, the path subtree %s and the predicate Weight(%d)", goal.tree.path, goal.ceiling(m.Claim)+1)
	}
	switch {
	case harm == UntilMoved:
		return fmt.Sprintf("waiting for %s to make room on %s", m.name(), sharedHosts(e.Claim, m.Claim)[0])
	case e.notFound:
		return fmt.Sprintf("the 404 route that Skipper adds for these routes would take requests from %s: %s", m.name(), remedy)
	case m.relation == same && !m.notFound && m.routes == nil && e.party.Namespace == m.party.Namespace:
		return fmt.Sprintf("%s has the same route: %s, or replace it by giving this one the predicate Weight(%d)", m.name(), apart, max(200, m.ceiling(e.Claim)+1))
	case m.relation == same && !m.notFound:
		return fmt.Sprintf("%s has the same route: %s, or delete it", m.name(), apart)
	case m.routes != nil && (m.relation == inside || m.notFound):
		return fmt.Sprintf("this route cannot be placed above that of %s without outranking another: %s", m.name(), apart)
	case harm == AtAStep && e.routes.Releasing:
		return fmt.Sprintf("the routes of this release can outrank %s: %s, or abort the release", m.name(), remedy)
	case harm == AtAStep:
		return fmt.Sprintf("a release would outrank %s, and take its requests: %s, or %s", m.name(), remedy, apart)
	}
	return fmt.Sprintf("this route would take requests from %s: %s, or %s", m.name(), remedy, apart)
}
