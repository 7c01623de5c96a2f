package core

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// readWeights finds each revision's weight now. The route object is the truth. Status stands in
// while that is missing or unreadable, and for a router that cannot be read back.
func (p *pass) readWeights() {
	shares := p.observedShares()
	if len(shares) == 0 {
		for _, r := range p.revisions {
			if r.recorded.Weight > 0 && p.trustsRecord(r) {
				shares[r.hash], r.via = r.recorded.Weight, r.recorded.ServiceName
			}
		}
	}
	if leftover := p.leftoverShares(); len(leftover) > 0 {
		shares = leftover
	}
	weights := traffic.Normalize(shares)
	for _, r := range p.revisions {
		r.weight, r.next = weights[r.hash], weights[r.hash]
		// The router may be one move ahead of status, never two: a weight that came and went
		// between two status writes would leave no trace to drain by.
		if p.strategy.routed() && (r.weight.Percent() != r.recorded.Weight || (r.weight > 0 && r.via != r.recorded.ServiceName)) {
			p.unrecorded = true
		}
	}
	if p.strategy.routing == byFixedNames && p.Route.Split == nil {
		for _, r := range p.revisions {
			if d := p.destination(r.via); d != nil {
				d.weight = r.weight
			}
		}
	}
}

// leftoverShares are the truth while the router changes: the old object has been serving, and a new one
// of the user's says what its manifest does until it is first written.
func (p *pass) leftoverShares() map[string]float64 {
	shares := map[string]float64{}
	for _, r := range p.revisions {
		if weight := p.Route.LeftoverSplit[r.name]; weight > 0 && p.routesToServices() {
			shares[r.hash], r.via = float64(weight), cmp.Or(r.via, r.name)
		}
	}
	return shares
}

func (p *pass) trustsRecord(r *revision) bool {
	switch p.strategy.routing {
	case byPodCount:
		return r.replicas > 0
	case byActiveService:
		return false
	case byFixedNames:
		d := p.destination(r.recorded.ServiceName)
		// Its own Service is how an experiment is reached, and any revision just after a change of router.
		ownService := r.recorded.ServiceName == r.name && r.service != nil
		return r.experimentID != "" || ownService || (d != nil && d.selects == r) || p.lostItsName(r)
	}
	return r.recorded.ServiceName != "" && (r.service != nil || r.recorded.ServiceName == r.name)
}

func (p *pass) observedShares() map[string]float64 {
	shares := map[string]float64{}
	add := func(r *revision, via string, share float64) {
		if r != nil && share > 0 {
			if share > shares[r.hash] {
				r.via = via
			}
			shares[r.hash] += share
		}
	}
	for _, r := range p.revisions {
		if p.strategy.routed() {
			add(r, r.name, float64(p.Route.Split[r.name]))
		} else if r.experimentID == "" {
			add(r, "", float64(r.ready))
		}
	}
	for _, d := range p.destinations {
		add(d.selects, d.name, float64(d.weight))
	}
	for _, r := range p.revisions {
		if name := r.recorded.ServiceName; p.lostItsName(r) {
			add(r, name, float64(p.Route.Split[name]))
		}
	}
	return shares
}

// plan is the routing for the next weights, or nil if there is nothing to route yet.
func (p *pass) plan() *traffic.Plan {
	if !p.routesToServices() {
		return nil
	}
	plan := &traffic.Plan{Namespace: p.Rollout.Namespace, Name: p.Rollout.Name, Seed: string(p.Rollout.UID)}
	for _, r := range p.revisions {
		if r.next > 0 {
			plan.Backends = append(plan.Backends, traffic.Backend{Service: cmp.Or(p.destinationOf(r), r.via), Hash: r.hash, Weight: r.next})
		}
	}
	if p.strategy.routing == byFixedNames {
		p.planFixedNames(plan)
	}
	if len(plan.Backends) == 0 {
		return nil
	}
	if sticky := p.spec.Stickiness; sticky != nil && sticky.Enabled {
		plan.Stickiness = sticky
	}
	plan.Routes, plan.Hosts = p.managedRoutes(), p.revisionHosts()
	return plan
}

// mayHaveOwnRoute reports whether a route beside the split may lead to a revision: it has a ready pod, and is not draining away.
func (r *revision) mayHaveOwnRoute() bool {
	return r.ready > 0 && (r.wish.size > 0 || r.next > 0)
}

func (p *pass) managedRoutes() []traffic.ManagedRoute {
	service := p.destinationOf(p.latest)
	if len(p.routes) == 0 || !p.latest.mayHaveOwnRoute() || service == "" {
		return nil
	}
	var order []v1alpha1.NameRef
	if routing := p.spec.Strategy.Canary.TrafficRouting; routing != nil {
		order = routing.ManagedRoutes
	}
	rank := func(route traffic.ManagedRoute) uint { // unlisted routes, at -1, come last
		return uint(slices.Index(order, v1alpha1.NameRef{Name: route.Name()}))
	}
	routes := slices.Clone(p.routes)
	slices.SortStableFunc(routes, func(a, b traffic.ManagedRoute) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range routes {
		routes[i].To = traffic.Backend{Service: service, Hash: p.latest.hash}
	}
	return routes
}

func (p *pass) routesInPlace() bool {
	return len(p.routes) == 0 || p.demand.pods == 0 || p.managedRoutes() != nil ||
		p.waitFor(theRouter, "waiting for a Service to select %s before routing to it", p.latest.name)
}

// confirmed reports whether the routers serve what this pass wants them to, and asks them if that is unknown.
func (p *pass) confirmed() bool {
	if p.find(func(r *revision) bool { return r.next != r.weight }) != nil {
		p.out.AwaitsRouter = true
		return false
	}
	if p.strategy.routing == byActiveService {
		active := p.destinations[0]
		return active.selects == nil || active.settled || active.selects.serving == 0
	}
	plan := p.plan()
	if plan == nil {
		return true
	}
	p.out.AwaitsRouter = true
	return reflect.DeepEqual(plan, p.Route.Confirmed)
}

func (p *pass) writeRoutes() {
	p.out.Plan = p.plan()
	p.writeDestinations()

	// The old kind of route object gets the same plans until the new one has served for the delay.
	s := p.status
	switch {
	case !p.Route.Leftover:
		s.RouteMovedAt = nil
	case !p.routesToServices():
		p.out.RemoveLeftover = true
	case p.out.Plan == nil:
	case s.RouteMovedAt == nil || p.stored.ObservedGeneration != p.Rollout.Generation:
		if s.RouteMovedAt = nil; p.confirmed() {
			s.RouteMovedAt = ptr.To(p.timestamp())
		}
	default:
		p.out.RemoveLeftover = p.elapsed(s.RouteMovedAt.Time, max(p.strategy.drainDelay(), routerGrace)) && p.confirmed()
	}
}
