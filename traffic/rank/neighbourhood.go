package rank

import (
	"cmp"
	"slices"
	"time"
)

// Party is whoever has routes: a Rollout, or an Ingress or RouteGroup that is taken as it is written.
type Party struct {
	Kind, Namespace, Name string
	Created               time.Time
}

// Before reports whether p is the older.
func (p *Party) Before(other *Party) bool { return p.compareAge(other) > 0 }

func (p *Party) compareAge(other *Party) int {
	return cmp.Or(other.Created.Compare(p.Created), cmp.Compare(other.Namespace, p.Namespace), cmp.Compare(other.Name, p.Name))
}

func (p *Party) String() string { return "the " + p.Kind + " " + p.Namespace + "/" + p.Name }

// Object is what is kept of any Ingress or RouteGroup.
type Object struct {
	Party
	Hosts  []string
	Claims []Claim
	// Rollout is the value of Ballast's label, if it has that. OfRevision says that its hosts are one revision's own.
	Rollout    string
	OfRevision bool
}

// Rollout is a party whose routes can be placed.
type Rollout struct {
	Party
	Routes []*Routes
}

// Routes are a Rollout's of one kind, as its spec asks for them or, if Live, as they serve.
type Routes struct {
	Live   bool
	Claims []Claim
	// Places are those that they have now.
	Places Places
	// Releasing says that they may stand above their Rest now.
	Releasing bool
}

// entry is a claim in a neighbourhood. rollout and routes are nil for an Object's.
type entry struct {
	*Claim
	party   *Party
	rollout *Rollout
	routes  *Routes
	goal    *Place
	// ofRevision says that its Rollout gives the host up once another names it.
	ofRevision bool
}

func (e *entry) serves() bool { return e.routes == nil || e.routes.Live }

// now is the claim at the place that it has.
func (e *entry) now() *Claim {
	if e.routes == nil {
		return e.Claim
	}
	return e.at(e.routes.Places[e.Rule])
}

// compare is a total order, and a route is only ever placed above an earlier one. So placing ends, and every Rollout
// arrives at the same places for all.
func (e *entry) compare(other *entry) int {
	return cmp.Or(compareWritten(e.Claim, other.Claim), e.party.compareAge(other.party))
}

// neighbourhood is the claims on some hosts.
type neighbourhood struct {
	entries []*entry
	byParty map[*Party][]*entry
	meets   map[*entry][]meeting
}

// meeting is another entry that fits some of an entry's requests.
type meeting struct {
	*entry
	relation relation
}

func newNeighbourhood(rollouts []*Rollout, objects []*Object) *neighbourhood {
	n := &neighbourhood{byParty: map[*Party][]*entry{}, meets: map[*entry][]meeting{}}
	for _, rollout := range rollouts {
		for _, routes := range rollout.Routes {
			for i := range routes.Claims {
				n.entries = append(n.entries, &entry{Claim: &routes.Claims[i], party: &rollout.Party, rollout: rollout, routes: routes})
			}
		}
	}
	for _, object := range objects {
		for i := range object.Claims {
			n.entries = append(n.entries, &entry{Claim: &object.Claims[i], party: &object.Party, ofRevision: object.OfRevision})
		}
	}
	for _, e := range n.entries {
		n.byParty[e.party] = append(n.byParty[e.party], e)
	}
	return n
}

// meetings is for a Rollout's entry. Of that Rollout's own it lists those that are written together with it.
func (n *neighbourhood) meetings(e *entry) []meeting {
	met, known := n.meets[e]
	if known {
		return met
	}
	for _, other := range n.entries {
		if other == e || other.rollout == e.rollout && (other.routes != e.routes || e.notFound || other.notFound) {
			continue
		}
		if r := relate(e.Claim, other.Claim); r != disjoint && (r != same || !e.agreesWith(other)) {
			met = append(met, meeting{other, r})
		}
	}
	slices.SortStableFunc(met, func(a, b meeting) int { return b.compare(a.entry) })
	n.meets[e] = met
	return met
}

// agreesWith is true for two applications that both send /static to the same CDN.
func (e *entry) agreesWith(other *entry) bool {
	return e.Target != "" && e.Target == other.Target && (!e.Local || e.party.Namespace == other.party.Namespace)
}

// precedes reports whether a Rollout's route is to get the requests that it shares with another Rollout's.
// The narrower one is. Where neither is narrower, Skipper's order stands.
func (e *entry) precedes(m meeting) bool {
	switch {
	case e.notFound || m.notFound:
		return m.notFound
	case m.relation == inside || m.relation == around:
		return m.relation == inside
	}
	return cmp.Or(e.tree.compare(m.tree), e.compare(m.entry)) > 0
}

// ownOrder is positive if Skipper prefers a Rollout's route to another of its own, as they are written.
func (e *entry) ownOrder(other *entry) int {
	return cmp.Or(e.tree.compare(other.tree), cmp.Compare(e.priority, other.priority))
}

// closes reports whether a route keeps some requests from all applications, as one that answers 403 for /admin does.
func (e *entry) closes() bool { return e.Shunt && len(e.tests) > 0 }

// goal is the lowest place at which a Rollout's route beats all that it is to precede, once those have theirs.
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
			// It settles a tie, but gets round no route that its author has put first.
			if m.relation == inside && !m.closes() && (e.ownOrder(m.entry) >= 0 || e.now().beats(m.Claim)) {
				place = e.above(m.Claim, place)
			}
		case e.compare(m.entry) <= 0:
		case m.routes == e.routes:
			if e.ownOrder(m.entry) > 0 {
				place = e.aboveOwn(m.entry, n.goal(m.entry), place)
			}
		case e.precedes(m) && (m.relation != same || m.serves()):
			place = e.above(m.at(n.goal(m.entry)), place)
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
