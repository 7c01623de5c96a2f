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
)

// aims says which revision each destination selects after this decision.
type aims struct {
	selects   map[*observe.Destination]*observe.Revision
	selectors []Selector
	idle      []v1alpha1.IdleDestination
	followup  wait.Followup
}

// aimDestinations moves each destination to the revision of its role. One that gets weight moves only once it has drained.
func aimDestinations(o *observe.Observed, d *desired.Desired, w weights, newGate func() gate) aims {
	a := aims{selects: map[*observe.Destination]*observe.Revision{}}
	for _, destination := range o.Destinations {
		if destination.Dropped && onlyStableRuns(o, d) {
			a.selectors = append(a.selectors, Selector{Service: destination.Service})
			continue
		}
		target := targetOf(o, d, w, destination)
		moves := target != destination.Selects
		if destination.Weighted && destination.Role != spec.ActiveRole && destination.Selects != nil {
			drain := drainName(o, w, destination, moves, newGate())
			if drain.since != nil {
				a.idle = append(a.idle, v1alpha1.IdleDestination{Name: destination.Name, Selects: destination.Selects.Hash, Since: *drain.since})
			}
			moves, a.followup = drain.open, a.followup.And(drain.Followup)
		}
		if moves && target != nil && readyToBeSelected(o, d, destination, target) {
			a.selects[destination] = target
			if destination.Service != nil {
				a.selectors = append(a.selectors, Selector{destination.Service, target.Hash})
			}
		}
	}
	return a
}

// onlyStableRuns reports whether a selector without the hash would reach no pod that is unproven, aborted or about to go.
func onlyStableRuns(o *observe.Observed, d *desired.Desired) bool {
	return d.Revisions.Newest(func(r *observe.Revision) bool {
		return r != o.StableOrFirst() && (r.Replicas > 0 || d.Of(r).Replicas > 0)
	}) == nil
}

// drainName times a fixed name from when it has no weight, whether or not it is to move yet.
// The stable name's time starts again with each revision, since it also times that revision's return to it.
// So does the canary name's, if the router is slow to find its pods.
func drainName(o *observe.Observed, w weights, destination *observe.Destination, moves bool, g gate) passage {
	selects := destination.Selects
	if destination.Weight > 0 || (w.next[selects] > 0 && o.Routing.BackendOf(selects) == destination.Name) {
		return passage{}
	}
	var stored *metav1.MicroTime
	for _, idle := range o.Stored.Canary.Idle {
		if idle.Name == destination.Name && (idle.Selects == selects.Hash || (destination.Role != spec.StableRole && !o.Spec.SlowEndpoints)) {
			stored = &idle.Since
		}
	}
	if !moves {
		return g.enter(stored)
	}
	return g.pass(stored, o.Spec.ScaleDownDelay())
}

func targetOf(o *observe.Observed, d *desired.Desired, w weights, destination *observe.Destination) *observe.Revision {
	stable, latestHasPods := o.StableOrFirst(), d.Of(o.Latest).Replicas > 0
	switch {
	case destination.Role == spec.ActiveRole:
		if heaviest := slices.MaxFunc(d.Revisions, func(a, b *observe.Revision) int { return cmp.Compare(w.next[a], w.next[b]) }); w.next[heaviest] > 0 {
			return heaviest
		}
		return nil
	case destination.Role == spec.StableRole && !destination.Weighted && d.Of(stable).Replicas == 0 && latestHasPods:
		return o.Latest // stable is about to have no pods
	case destination.Role == spec.StableRole || d.Aborted:
		return stable
	case destination.Weighted || (latestHasPods && (destination.Selects == o.Latest || o.Latest.Ready > 0)):
		// Falling back to stable while the canary is sick would let checks through this Service pass.
		return o.Latest
	}
	return stable
}

func readyToBeSelected(o *observe.Observed, d *desired.Desired, destination *observe.Destination, target *observe.Revision) bool {
	switch {
	case !o.CouldSelect(destination, target) || target.ReplicaSet == nil:
		return false
	case o.Demand.Pods == 0:
		return destination.Weighted
	case destination.Selects == nil && (destination.Role != spec.CanaryRole || destination.Weight > 0):
		// It may be sending all requests to other pods, which the target must be able to take over.
		return target.Ready >= max(1, o.Demand.Enough(d.Of(target).Replicas))
	case target == d.WayBack && destination.Role == spec.StableRole && !destination.Weighted:
		// Its clients all move at once, and a rollback may start from no pod.
		return target.Ready >= max(1, min(o.Demand.Enough(d.Of(target).Replicas), destination.Selects.Ready))
	}
	return target.Ready > 0
}
