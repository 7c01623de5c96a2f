package desired

import (
	"maps"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/traffic"
)

// behind gives the new version no more than its leader does, and returns that lead if more was asked for. At a step of 50%
// behind a leader at 20%, it gets 20%. If the leader falls back to 10%, so does it. Blue-green gets nothing before the leader has all.
func (e exposure) behind(o *observe.Observed) (exposure, *observe.Lead) {
	if o.Spec.Follows == nil || e.source == allForOne {
		return e, nil
	}
	// spec.traffic may also name a revision that another template has replaced. Each version has a lead of its own.
	var limit *observe.Lead
	for _, r := range o.Revisions.Last(o.Latest) {
		if r == o.Latest || (e.weights[r] > 0 && !r.Temporary() && (r.Version != o.Latest.Version || !o.Releasing())) {
			if lead := o.Follows.LeadOf(r); lead != nil && e.exceeds(o, r, lead) {
				e, limit = e.limited(o, r, lead), lead
			}
		}
	}
	return e, limit
}

func (e exposure) exceeds(o *observe.Observed, of *observe.Revision, lead *observe.Lead) bool {
	var asked traffic.Weight
	for r, weight := range e.weights {
		if r != o.Stable && r.Version == of.Version {
			asked += weight
		}
	}
	return asked > lead.Weight || (!lead.Exposed && len(e.routes)+len(e.experiment) > 0)
}

// limited leaves all that a version may have to one of its revisions.
func (e exposure) limited(o *observe.Observed, of *observe.Revision, lead *observe.Lead) exposure {
	e.weights = maps.Clone(e.weights)
	for r, weight := range e.weights {
		var keeps traffic.Weight
		switch {
		case r == of && o.Spec.AllOrNothing:
		case r == of:
			keeps = min(weight, lead.Weight)
		case r == o.Stable || (r.Version != of.Version && !r.Temporary()):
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
	return e
}
