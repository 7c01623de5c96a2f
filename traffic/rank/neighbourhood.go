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

// entry is a claim in a neighbourhood. It has either an object, or a rollout and routes.
type entry struct {
	*Claim
	party   *Party
	rollout *Rollout
	routes  *Routes
	goal    *Place
	object  *Object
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
	rollouts []*Rollout
	objects  []*Object
	entries  []*entry
	byParty  map[*Party][]*entry
	meets    map[*entry][]meeting
	// future has the same entries, at the places where they will come to rest.
	future *neighbourhood
}

// meeting is another entry that fits some of an entry's requests.
type meeting struct {
	*entry
	relation relation
}

func newNeighbourhood(rollouts []*Rollout, objects []*Object) *neighbourhood {
	n := &neighbourhood{rollouts: rollouts, objects: objects, byParty: map[*Party][]*entry{}, meets: map[*entry][]meeting{}}
	atHome, abroad := map[string]*effort{}, map[string]*effort{}
	for _, rollout := range rollouts {
		if atHome[rollout.Namespace] == nil {
			atHome[rollout.Namespace], abroad[rollout.Namespace] = newEffort(), newEffort()
		}
		for _, routes := range rollout.Routes {
			for _, claim := range routes.Claims {
				claim.effort, claim.abroad = atHome[rollout.Namespace], abroad[rollout.Namespace]
				n.entries = append(n.entries, &entry{Claim: &claim, party: &rollout.Party, rollout: rollout, routes: routes})
			}
		}
	}
	efforts := map[string]*effort{}
	for _, object := range objects {
		if efforts[object.Namespace] == nil {
			efforts[object.Namespace] = newEffort()
		}
		for _, claim := range object.Claims {
			claim.effort = efforts[object.Namespace]
			n.entries = append(n.entries, &entry{Claim: &claim, party: &object.Party, object: object})
		}
	}
	for _, e := range n.entries {
		n.byParty[e.party] = append(n.byParty[e.party], e)
	}
	return n
}

func (n *neighbourhood) entriesOf(rollout *Rollout, routes *Routes) []*entry {
	return slices.DeleteFunc(slices.Clone(n.byParty[&rollout.Party]), func(e *entry) bool { return e.routes != routes })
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
