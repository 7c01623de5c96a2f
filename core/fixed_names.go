package core

import (
	"cmp"
	"slices"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// A router with two fixed names gives weight to a stable and a canary destination, not to the revisions'
// own Services. A name may select another revision only once it has drained.

// mayTakeWeight keeps weight from moving to a name when the revision behind it is about to be reached through the other.
func (p *pass) mayTakeWeight(d *destination, ownRole role) bool {
	if d.role == canaryRole && ownRole == stableRole && d.weight == 0 {
		return slices.ContainsFunc(p.destinations, func(other *destination) bool {
			return other.routed && other.selects != nil && other.selects != d.selects
		})
	}
	return !p.tooSoonToReturn(d)
}

// tooSoonToReturn keeps a revision behind the canary name until proxies have seen the stable name's new endpoints.
func (p *pass) tooSoonToReturn(d *destination) bool {
	servedByOther := slices.ContainsFunc(p.destinations, func(other *destination) bool { return other.selects == d.selects && other.weight > 0 })
	if d.role != stableRole || d.weight > 0 || !servedByOther {
		return false
	}
	return !slices.ContainsFunc(p.stored.Canary.Idle, func(idle v1alpha1.IdleDestination) bool {
		return idle.Name == d.name && idle.Selects == d.selects.hash && p.elapsed(idle.Since.Time, min(p.strategy.drainDelay(), routerGrace))
	})
}

// idleSince says since when the router has given a destination nothing, or nil.
func (p *pass) idleSince(d *destination) *v1alpha1.IdleDestination {
	if d.weight > 0 || (d.selects.next > 0 && p.destinationOf(d.selects) == d.name) {
		return nil
	}
	for _, idle := range p.stored.Canary.Idle {
		if idle.Name == d.name && (idle.Selects == d.selects.hash || d.role != stableRole) {
			idle.Selects = d.selects.hash
			return &idle
		}
	}
	if !p.confirmed() {
		return nil
	}
	return &v1alpha1.IdleDestination{Name: d.name, Selects: d.selects.hash, Since: p.timestamp()}
}

func (p *pass) planFixedNames(plan *traffic.Plan) {
	split := plan.Split()
	for _, d := range p.destinations {
		if !d.routed {
			continue
		}
		// A Service's selector is a write of its own. A subset's is part of the plan.
		r := d.selects
		if d.service == nil {
			r = cmp.Or(d.next, r)
		}
		backend := traffic.Backend{Service: d.name, Weight: split[d.name]}
		if r != nil {
			backend.Hash = r.hash
		}
		if d.role == stableRole {
			plan.Stable = backend
		} else {
			plan.Canary = backend
		}
	}
	// The first plan for subsets is what makes the stable one select a revision.
	if len(plan.Backends) == 0 && p.strategy.subsets != nil && plan.Stable.Hash != "" {
		plan.Stable.Weight = traffic.Full
		plan.Backends = []traffic.Backend{plan.Stable}
	}
}

// lostItsName reports whether the fixed name that gave a revision its weight has since lost its selector, or
// its place in the spec. That weight is still the revision's: left out, it would go to the others at once.
func (p *pass) lostItsName(r *revision) bool {
	name := r.recorded.ServiceName
	if p.strategy.routing != byFixedNames || r.recorded.Weight == 0 || name == "" || name == r.name {
		return false
	}
	d := p.destination(name)
	return d == nil || (d.selects == nil && !d.missing())
}

// adoptStandIn makes the previous stable revision stable again, if it serves in place of a successor that
// died just after its promotion and a new release has begun. Two names cannot reach three revisions.
func (p *pass) adoptStandIn() {
	previous := p.byHash(p.status.PreviousStableRS)
	if p.strategy.routing != byFixedNames || !p.releasing() || p.stable.weight > 0 || previous == nil || previous.weight == 0 {
		return
	}
	name := p.destination(previous.via)
	hasName := slices.ContainsFunc(p.destinations, func(d *destination) bool { return d.selects == p.stable })
	switch {
	case name == nil || name.selects != previous:
		return
	case name.role == stableRole && !hasName:
	case name.role == canaryRole && p.pingPong() != nil && p.isDead(p.stable) && previous != p.latest:
		p.status.Canary.StablePingPong = otherPingPong[p.status.Canary.StablePingPong]
		for _, d := range p.destinations {
			d.role = canaryRole - d.role
		}
	default:
		return
	}
	p.warn("StableReplaced", previous.name+" is stable again: it serves in place of "+p.stable.name+", which had lost its pods")
	p.status.StableRS, p.status.PreviousStableRS, p.stable = previous.hash, p.stable.hash, previous
}
