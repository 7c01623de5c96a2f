package safety

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// routePlan is the routing for the next weights, or nil if there is nothing to route.
func routePlan(o *observe.Observed, d *desired.Desired, w weights, selects map[*observe.Destination]*observe.Revision) *traffic.Plan {
	var backends []traffic.Backend
	for _, r := range d.Revisions {
		if w.next[r] > 0 {
			backends = append(backends, traffic.Backend{Service: cmp.Or(o.Routing.BackendOf(r), r.Via), Hash: r.Hash, Weight: w.next[r]})
		}
	}
	plan := o.Routing.Plan(backends, selects)
	if plan == nil || (o.Trial.Pending && o.Route.Split == nil && len(o.Route.LivePorts) == 0) { // a first route is held too
		return nil
	}
	if sticky := o.Spec.Stickiness; sticky != nil && sticky.Enabled {
		plan.Stickiness = sticky
	}
	// A route beside the split may only lead to a revision that has a ready pod which Skipper knows, and is not draining away.
	routable := slices.DeleteFunc(slices.Clone(d.Revisions), func(r *observe.Revision) bool {
		return r.Ready == 0 || ((d.Of(r).Replicas == 0 || r.Unseen) && w.next[r] == 0)
	})
	if len(d.Routes) > 0 && slices.Contains(routable, o.Latest) && sharesRoute(o, o.Latest, w.next) {
		plan.Routes = managedRoutes(o, d.Routes)
	}
	plan.Retry = retry(o, d, w, plan.Routes)
	plan.Hosts = revisionHosts(o, slices.DeleteFunc(slices.Clone(routable), (*observe.Revision).TakenOver))
	plan.Protocols = protocols(o, d.Revisions, plan)
	return plan
}

// retry has stable answer the failed reads of the latest revision, and of one that it has replaced. Stable does so only while
// it has weight, which keeps its pods and its Service (P2), and means that it shares their protocol.
func retry(o *observe.Observed, d *desired.Desired, w weights, routes []traffic.ManagedRoute) *traffic.Retry {
	if !spec.RetriesOnStable(o.Spec.RolloutSpec) || !spec.UsesSkipper(o.Spec.RolloutSpec) || o.Stable == nil || w.next[o.Stable] == 0 || o.Dead(o.Stable) {
		return nil
	}
	hasHeaderRoute := slices.ContainsFunc(routes, func(route traffic.ManagedRoute) bool { return route.Header != nil })
	var from []string
	for _, r := range d.Revisions {
		isNew := r == o.Latest || (d.Superseded(o, r) && !r.Temporary())
		if r != o.Stable && isNew && (w.next[r] > 0 || (r == o.Latest && hasHeaderRoute)) {
			from = append(from, r.Name)
		}
	}
	if len(from) == 0 {
		return nil
	}
	return &traffic.Retry{Stable: o.Stable.Name, From: from}
}

// managedRoutes leads header and mirror routes to the latest revision, in the order of managedRoutes.
func managedRoutes(o *observe.Observed, routes []traffic.ManagedRoute) []traffic.ManagedRoute {
	service := o.Routing.BackendOf(o.Latest)
	if service == "" {
		return nil
	}
	var order []v1alpha1.NameRef
	if routing := o.Spec.Strategy.Canary.TrafficRouting; routing != nil {
		order = routing.ManagedRoutes
	}
	rank := func(route traffic.ManagedRoute) uint { // unlisted routes, at -1, come last
		return uint(slices.Index(order, v1alpha1.NameRef{Name: route.Name()}))
	}
	routes = slices.Clone(routes)
	slices.SortStableFunc(routes, func(a, b traffic.ManagedRoute) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range routes {
		routes[i].To = traffic.Backend{Service: service, Hash: o.Latest.Hash}
	}
	return routes
}

// oldRoute is what becomes of a kind of route object that the spec no longer has.
type oldRoute struct {
	since    *metav1.MicroTime
	remove   bool
	followup wait.Followup
}

// removeOldRoute keeps the old object, which gets the same plans, until the new one has served for the delay.
// Any edit starts that time again.
func removeOldRoute(o *observe.Observed, plan *traffic.Plan, g gate) oldRoute {
	stored := o.Stored.RouteMovedAt
	switch {
	case !o.Route.Leftover:
		return oldRoute{}
	case !o.Routing.UsesServices():
		return oldRoute{since: stored, remove: true}
	case o.Trial.Pending: // its successor may not exist yet
		return oldRoute{}
	case plan == nil:
		return oldRoute{since: stored}
	case o.SpecChanged():
		stored = nil
	}
	p := g.pass(stored, max(o.Spec.ScaleDownDelay(), observe.RouterGrace))
	return oldRoute{p.since, p.open, p.Followup}
}
