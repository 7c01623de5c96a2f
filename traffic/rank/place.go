package rank

import (
	"cmp"
	"maps"
	"slices"
)

// closes reports whether a route keeps some requests from all applications, as one that answers 403 for /admin does.
func (e *entry) closes() bool { return e.Shunt && len(e.tests) > 0 }

// goal is the lowest place at which a Rollout's route beats all that it is to precede, where those stand and once they have theirs.
func (n *neighbourhood) goal(e *entry) Place {
	if e.routes == nil || e.notFound {
		return Place{}
	}
	if e.goal != nil {
		return *e.goal
	}
	var place Place
	for _, m := range n.meetings(e) {
		switch {
		case m.notFound:
			place = e.above(m.Claim, place)
		case m.routes == nil:
			// It settles a tie, but gets round no route that its author has put first. It stays above what a deleted Rollout has left.
			settles := m.relation == inside && !m.closes() && e.ownOrder(m.entry) >= 0
			if settles || m.object.Rollout != "" && m.relation&onlyInSecond != 0 && e.now().beats(m.Claim) {
				place = e.above(m.Claim, place)
			}
		case e.compare(m.entry) <= 0:
		case m.routes == e.routes:
			if e.ownOrder(m.entry) > 0 {
				place = e.aboveOwn(m.entry, n.goal(m.entry), place)
			}
		case e.precedes(m) && (m.relation != same || m.serves()):
			place = e.above(m.now(), e.above(m.at(n.goal(m.entry)), place))
		}
	}
	e.goal = &place
	return place
}

// aboveOwn keeps a route ahead of a sibling that moves. For one path, the layout leaves room between the two already.
func (e *entry) aboveOwn(sibling *entry, theirs, p Place) Place {
	if e.tree.compare(sibling.tree) != 0 {
		return e.above(sibling.at(theirs), p)
	}
	level := *sibling.at(theirs)
	level.priority, level.Top, level.PlainHTTP = e.priority+theirs.Weight-1, 0, false
	return e.above(&level, p)
}

// keepsOwnOrder reports whether a route and its siblings rank as they are written, at some places.
func (n *neighbourhood) keepsOwnOrder(e *entry, places Places) bool {
	return !slices.ContainsFunc(n.meetings(e), func(m meeting) bool {
		if m.routes != e.routes || e.ownOrder(m.entry) == 0 {
			return false
		}
		upper, lower := e, m.entry
		if e.ownOrder(m.entry) < 0 {
			upper, lower = lower, upper
		}
		place := places[upper.Rule]
		return upper.aboveOwn(lower, places[lower.Rule], place) != place || upper.at(place).tree.compare(lower.at(places[lower.Rule]).tree) < 0
	})
}

// nextPlaces moves each route to its goal if that takes no request from anyone now. The narrowest routes of all
// Rollouts can always go first, and so make room for the others.
func (n *neighbourhood) nextPlaces(routes *Routes, entries []*entry) Places {
	places := Places{}
	maps.Copy(places, routes.Places)
	for moved := true; moved; {
		moved = false
		for _, e := range entries {
			together := []*entry{e}
			if e.SharesRule {
				together = slices.DeleteFunc(slices.Clone(entries), func(other *entry) bool { return other.Rule != e.Rule })
			}
			from := places[e.Rule]
			to := n.goal(slices.MaxFunc(together, func(a, b *entry) int { return cmp.Compare(n.goal(a).Weight, n.goal(b).Weight) }))
			if from == to || slices.ContainsFunc(together, func(e *entry) bool { return n.isBlocked(e, from, to) }) {
				continue
			}
			if places[e.Rule] = to; !slices.ContainsFunc(together, func(e *entry) bool { return !n.keepsOwnOrder(e, places) }) {
				moved = true
			} else {
				places[e.Rule] = from
			}
		}
	}
	maps.DeleteFunc(places, func(_ int, p Place) bool { return p == Place{} })
	return places
}

// isBlocked reports whether the way to a route's goal would take requests from a route that it meets.
// Nor does it give up its releases to make room, unless it is losing requests where it stands.
func (n *neighbourhood) isBlocked(e *entry, from, goal Place) bool {
	losing := slices.ContainsFunc(n.meetings(e), func(m meeting) bool {
		return m.rollout != e.rollout && m.serves() && e.at(goal).beats(m.now()) && !e.at(from).beats(m.now().atRest())
	})
	takes := func(m meeting, at Place) bool {
		harm := n.harm(e, e.at(at), m, m.now())
		return harm == AtRest || harm == AtAStep && (e.routes.Releasing || !losing)
	}
	return slices.ContainsFunc(n.meetings(e), func(m meeting) bool { return takes(m, goal) && !takes(m, from) })
}

// settled returns a Rollout's claim as it will stand once all Rollouts have moved as far as they can.
func (n *neighbourhood) settled(e *entry) *Claim {
	if n.future == nil {
		var copies []*Rollout
		for _, rollout := range n.rollouts {
			copied := &Rollout{Party: rollout.Party}
			for _, routes := range rollout.Routes {
				copied.Routes = append(copied.Routes, new(*routes))
			}
			copies = append(copies, copied)
		}
		n.future = newNeighbourhood(copies, n.objects)
		for rounds := len(n.entries); rounds > 0 && n.future.moveAll(); rounds-- {
		}
	}
	return n.future.entries[slices.Index(n.entries, e)].now()
}

func (n *neighbourhood) moveAll() (moved bool) {
	for _, e := range n.entries {
		e.goal = nil
	}
	for _, rollout := range n.rollouts {
		for _, routes := range rollout.Routes {
			next := n.nextPlaces(routes, n.entriesOf(rollout, routes))
			moved, routes.Places = moved || !maps.Equal(next, routes.Places), next
		}
	}
	return moved
}
