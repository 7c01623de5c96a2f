// Package safety is the fourth phase of a decision. It turns what is desired into the moves that the promises
// allow now. Nothing reaches a weight, a size, a selector, an eviction or the removal of a route in any other way.
package safety

import (
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
)

// Plan returns the safe moves towards what is desired.
func Plan(o *observe.Observed, d *desired.Desired) *Moves {
	weights := nextWeights(o, d)
	// A fixed name has drained if the routers serve the plan in which it still selects what it does.
	aims := aimDestinations(o, d, weights, func() gate { return newGate(o, d, weights, routePlan(o, d, weights, nil)) })
	plan := routePlan(o, d, weights, aims.selects)
	gate := newGate(o, d, weights, plan)
	sizes := nextSizes(o, d, weights, gate)

	m := &Moves{
		revisions: sizes.moves, plan: plan, cause: weights.cause, origin: weights.origin, selectors: aims.selectors, idle: aims.idle, confirmation: gate.Confirmation,
		oldRoute: removeOldRoute(o, plan, gate), workload: scaleWorkload(o, d, gate), trial: o.Trial, probes: probes(o, d),
	}
	m.stableNames = aimStableNames(o, d, weights)
	evictions, liveView := sizes.evictions()
	m.evictions, m.followup = evictions, aims.followup.And(sizes.followup, liveView, m.oldRoute.followup, m.workload.followup)
	return m
}
