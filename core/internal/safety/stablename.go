package safety

import (
	"cmp"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/traffic"
)

// StableNameMove is what becomes of a Service of spec.service.stableName.
type StableNameMove struct {
	observe.StableName
	// To is the revision that it selects from now on. With nil it stays as it is, unless it is to be removed.
	To     *observe.Revision
	Remove bool
}

// StableNames has a move for each such Service.
func (m *Moves) StableNames() []StableNameMove { return slices.Clone(m.stableNames) }

func aimStableNames(o *observe.Observed, d *desired.Desired, w weights) (moves []StableNameMove) {
	for _, name := range o.StableNames {
		move := StableNameMove{StableName: name, To: name.Selects}
		if name.Dropped && droppedNamesMayGo(o, d) {
			move.To, move.Remove = nil, true
		} else if target := revisionForCallers(o, d, w, name.Selects); takesCallers(o, d, name, target) {
			move.To = target
		}
		moves = append(moves, move)
	}
	return moves
}

// droppedNamesMayGo waits for the new name to work, and for the end of a release: the old template may call the old name.
func droppedNamesMayGo(o *observe.Observed, d *desired.Desired) bool {
	unready := func(name observe.StableName) bool { return !name.Dropped && len(name.Pods) == 0 && o.Demand.Pods > 0 }
	return !o.Held() && !o.Releasing() && onlyStableRuns(o, d) && !slices.ContainsFunc(o.StableNames, unready)
}

// revisionForCallers is stable, unless that has no ready pod or is to have none. Then a revision that gets the other
// requests stands in, never a preview: one that keeps its pods, and of those the present one, or else the heaviest.
func revisionForCallers(o *observe.Observed, d *desired.Desired, w weights, present *observe.Revision) *observe.Revision {
	stable := o.StableOrFirst()
	if stable.Ready > 0 && d.Of(stable).Replicas > 0 {
		return stable
	}
	share := func(r *observe.Revision) traffic.Weight {
		if o.Routing.Weighted() {
			return w.next[r]
		}
		return r.Weight
	}
	serving := slices.DeleteFunc(slices.Clone(o.Revisions), func(r *observe.Revision) bool { return r.Temporary() || r.Ready == 0 || share(r) == 0 })
	if leaves := func(r *observe.Revision) bool { return d.Of(r).Replicas == 0 }; slices.ContainsFunc(serving, func(r *observe.Revision) bool { return !leaves(r) }) {
		serving = slices.DeleteFunc(serving, leaves)
	}
	switch {
	case len(serving) == 0:
		return stable
	case slices.Contains(serving, present):
		return present
	}
	return slices.MaxFunc(serving, func(a, b *observe.Revision) int { return cmp.Compare(share(a), share(b)) })
}

// takesCallers lets them move, all at once, to as many ready pods as they have now, or as the target is to have.
// A rollback from 4 pods to a revision that starts from none moves them at its fourth.
func takesCallers(o *observe.Observed, d *desired.Desired, name observe.StableName, target *observe.Revision) bool {
	enough := o.Demand.Enough(d.Of(target).Replicas)
	switch {
	case target.TakenOver(): // a Service that was handed over reaches the old pods already, and by all their ports
		return !name.HandedOver && target.Ready > 0
	case target.ReplicaSet == nil:
		return false
	case name.HandedOver:
		return target.Ready >= enough
	case name.Selects == nil || name.Selects.Replicas == 0 || o.Demand.Pods == 0:
		return true
	}
	return target.Ready >= max(1, min(enough, name.Selects.Ready))
}

// podsForCallers keeps a revision's last pod until its callers have moved. Without a router that pod goes all the same
// if no other revision is ready, since only a maxUnavailable that asks for an outage allows that.
func podsForCallers(o *observe.Observed, r *observe.Revision) int32 {
	if o.Demand.Pods == 0 || !slices.ContainsFunc(o.StableNames, func(name observe.StableName) bool { return name.LeadsTo(r) }) {
		return 0
	}
	if !o.Routing.Weighted() && o.Revisions.Newest(func(other *observe.Revision) bool { return other != r && other.Ready > 0 }) == nil {
		return 0
	}
	return min(1, r.Replicas)
}
