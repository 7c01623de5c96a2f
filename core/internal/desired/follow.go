package desired

import (
	"maps"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/traffic"
)

// behind gives the new version no more than its leader does, and reports whether more was asked for. At a step of 50%
// behind a leader at 20%, it gets 20%. If the leader falls back to 10%, so does it. Blue-green gets nothing before the leader has all.
func (e exposure) behind(o *observe.Observed) (_ exposure, limited bool) {
	lead := o.Lead
	if lead == nil || e.source == allForOne {
		return e, false
	}
	var asked traffic.Weight
	for r, weight := range e.weights {
		if r != o.Stable && r.Version == o.Latest.Version {
			asked += weight
		}
	}
	if asked <= lead.Weight && (lead.Exposed || len(e.routes)+len(e.experiment) == 0) {
		return e, false
	}

	e.weights = maps.Clone(e.weights)
	for r, weight := range e.weights {
		var keeps traffic.Weight
		switch {
		case r == o.Latest && o.Spec.AllOrNothing && e.source == bySteps:
		case r == o.Latest:
			keeps = min(weight, lead.Weight)
		case r == o.Stable || (r.Version != o.Latest.Version && !r.Temporary()):
			continue
		}
		e.weights[r] = keeps
		e.weights[o.Stable] += weight - keeps
	}
	// An experiment runs whole or not at all. Without a router, its pods alone would get requests.
	e.experiment = slices.DeleteFunc(slices.Clone(e.experiment), func(m member) bool { return m.ReplicaSet == nil || !o.Routing.Weighted() })
	if !lead.Exposed {
		e.routes = nil
	}
	return e, true
}
