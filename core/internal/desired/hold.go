package desired

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// held is the one place where holds limit requests: new code keeps those that it has and gets no others,
// by weight, experiment or route. An abort, a return to stable and a first revision go on.
func (e exposure) held(o *observe.Observed, position *release.Position) exposure {
	switch e.source {
	case byHand:
		return e.frozen(o)
	case bySteps:
		return e.capped(o, position)
	}
	return e
}

// frozen keeps the weights with which the hold began, so that one which a failover has moved comes back: a canary that
// stands in for stable at 100% returns to its 25%. Where there are none yet, stable or the first revision gets all.
func (e exposure) frozen(o *observe.Observed) exposure {
	underWay, failedOver := o.Stored.ManualTraffic && o.Stored.PausedWeight != nil, failedOver(o)
	weights, left := map[*observe.Revision]traffic.Weight{}, traffic.Full
	for _, r := range o.Revisions {
		weight := r.Weight
		if underWay {
			weight = r.Asked()
		} else if failedOver {
			weight = min(weight, r.Asked())
		}
		if weight = min(weight, left); weight > 0 {
			weights[r], left = weight, left-weight
		}
	}
	if len(weights) == 0 {
		return allFor(o.StableOrFirst(), e.cause)
	}
	if left > 0 {
		weights[o.StableOrFirst()] += left
	}
	return exposure{source: frozen, cause: e.cause, weights: weights}
}

// failedOver reports whether the last switch was a failover's.
func failedOver(o *observe.Observed) bool {
	history := o.Stored.History
	return o.Route.Origin.By == v1alpha1.ByFailover || (len(history) > 0 && history[len(history)-1].By == v1alpha1.ByFailover)
}

// capped stops the current step where it is. Held at 30% on the way to 50%, the canary stays at 30%.
// That weight is stored, so that a canary which loses its pods during the hold gets it back.
func (e exposure) capped(o *observe.Observed, position *release.Position) exposure {
	weight := min(e.weights[o.Latest], max(traffic.FromPercent(*position.HeldWeight), 0))
	capped := exposure{source: bySteps, cause: e.cause, routes: e.routes, steps: e.steps, weights: map[*observe.Revision]traffic.Weight{o.Latest: weight}}
	// Nor does a preview begin: a Service of the user's may select its pods, as the one behind spec.takeOver does.
	if weight == 0 && o.Latest.Replicas == 0 && o.Latest.Recorded.ReadyReplicas == 0 {
		capped.steps.scale = spec.Scale{}
	}
	left := traffic.Full - weight

	started := position.ExperimentStartedAt != nil
	for _, m := range e.experiment {
		if !started && m.ReplicaSet == nil {
			continue // without a router, its pods alone would get requests
		}
		capped.experiment = append(capped.experiment, m)
		granted := m.Weight
		if started {
			granted = m.Asked() // a failover does not lower that, but a leader does
		}
		capped.weights[m.Revision] = min(granted, e.weights[m.Revision])
		left -= capped.weights[m.Revision]
	}
	capped.weights[o.Stable] = left

	// Routers cannot tell which routes they have, so the one that the current step sets does not count as there.
	if step := position.CurrentStep(); step != nil && step.Kind == spec.RouteStep {
		capped.routes = slices.DeleteFunc(slices.Clone(e.routes), func(route traffic.ManagedRoute) bool { return route.Name() == step.Route.Name() })
	}
	return capped
}

func withheld(o *observe.Observed, position *release.Position) bool {
	if !o.Releasing() || position.Abort.Active || position.CurrentStep() == nil || (!o.Held() && !position.ManualTraffic) {
		return false
	}
	return o.Demand.Pods == 0 || (o.Latest.Weight == 0 && addUp(o, position).weight > 0)
}
