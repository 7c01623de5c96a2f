package safety

import (
	"maps"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Skipper speaks one protocol to all the Services of a route. So a revision on https takes over from one on http all at once, or not at all.

// protocolOf is "" where the router leaves that to each Service.
func protocolOf(o *observe.Observed, r *observe.Revision) string {
	if !spec.UsesSkipper(o.Spec.RolloutSpec) {
		return ""
	}
	return o.Settings(r).Protocol
}

// sharesRoute reports whether a revision could be on one route with those that have weight.
func sharesRoute(o *observe.Observed, r *observe.Revision, weights map[*observe.Revision]traffic.Weight) bool {
	for other, weight := range weights {
		if weight > 0 && other != r && protocolOf(o, other) != protocolOf(o, r) {
			return false
		}
	}
	return true
}

// switchesProtocol reports whether all requests are to move to another protocol at once.
func switchesProtocol(o *observe.Observed, d *desired.Desired) bool {
	serving := d.Revisions.Newest(func(r *observe.Revision) bool { return r.Weight > 0 })
	return serving != nil && !desiresTwoProtocols(o, d) && d.Revisions.Newest(func(r *observe.Revision) bool {
		return d.Of(r).Weight > 0 && protocolOf(o, r) != protocolOf(o, serving)
	}) != nil
}

func desiresTwoProtocols(o *observe.Observed, d *desired.Desired) bool {
	protocols := map[string]bool{}
	for _, r := range d.Revisions {
		if d.Of(r).Weight > 0 {
			protocols[protocolOf(o, r)] = true
		}
	}
	return len(protocols) > 1
}

// unlessMixed makes a move, and takes it back if it would leave two protocols on the route.
func (w *weights) unlessMixed(o *observe.Observed, d *desired.Desired, move func(*observe.Observed, *desired.Desired)) {
	before := maps.Clone(w.next)
	move(o, d)
	for r, weight := range w.next {
		if weight > before[r] && !sharesRoute(o, r, w.next) {
			w.next = before
			return
		}
	}
}

// protocols names that of each revision in a plan.
func protocols(o *observe.Observed, revisions observe.Revisions, plan *traffic.Plan) map[string]string {
	if !spec.UsesSkipper(o.Spec.RolloutSpec) {
		return nil
	}
	byService := map[string]string{}
	add := func(backend traffic.Backend) {
		byService[backend.Service] = protocolOf(o, revisions.ByHash(backend.Hash))
	}
	for _, backend := range plan.Backends {
		add(backend)
	}
	for _, route := range plan.Routes {
		add(route.To)
	}
	for _, host := range plan.Hosts {
		add(host.To)
	}
	return byService
}
