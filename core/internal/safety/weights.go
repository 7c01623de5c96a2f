package safety

import (
	"cmp"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// weights are the weights after this decision.
type weights struct {
	next    map[*observe.Revision]traffic.Weight
	reasons map[*observe.Revision]WeightReason
	cause   string
	origin  v1alpha1.Origin
}

// originOf takes a return to the weights from before a failover for the failover's doing, not for that of whoever first asked for them.
func originOf(o *observe.Observed, d *desired.Desired) v1alpha1.Origin {
	var before []v1alpha1.WeightChange
	for _, entry := range slices.Backward(o.Stored.History) {
		if entry.By != v1alpha1.ByFailover {
			break
		}
		before = entry.Weights
	}
	differs := func(was v1alpha1.WeightChange) bool {
		return d.Of(d.Revisions.ByHash(was.PodTemplateHash)).Weight != traffic.FromPercent(was.Before)
	}
	if before != nil && !slices.ContainsFunc(before, differs) {
		return v1alpha1.Origin{By: v1alpha1.ByFailover}
	}
	origin := d.Origin
	origin.By = cmp.Or(origin.By, v1alpha1.ByStep)
	return origin
}

func (w weights) moving() bool {
	for r, next := range w.next {
		if next != r.Weight {
			return true
		}
	}
	return false
}

func nextWeights(o *observe.Observed, d *desired.Desired) weights {
	w := weights{next: map[*observe.Revision]traffic.Weight{}, reasons: map[*observe.Revision]WeightReason{}, cause: d.Cause, origin: originOf(o, d)}
	for _, r := range d.Revisions {
		if r.Weight > 0 {
			w.next[r] = r.Weight
		}
	}
	if !o.Routing.Weighted() {
		return w
	}
	if !d.Unrecorded && !mayBeRefused(o) {
		w.unlessMixed(o, d, w.shift)
		w.unlessMixed(o, d, w.withdrawSuperseded)
		if w.origin.By == v1alpha1.ByStep && w.onlyWithdraws(o, d) {
			w.cause, w.origin = "new template", o.Senders.AuthorOf(o.Latest)
		}
	}
	if !d.Unrecorded {
		w.failOver(o, d)
	}
	for _, r := range d.Revisions {
		w.reasons[r] = w.reason(o, d, r)
	}
	return w
}

// mayBeRefused reports whether the API server has yet to see a new template. If it refuses that, the weights stay as they are (P9).
func mayBeRefused(o *observe.Observed) bool {
	return o.Releasing() && o.Latest.ReplicaSet == nil && o.Stored.CurrentPodHash != o.Latest.Hash
}

// capacity is the most weight that a revision may be raised to (P1), and what sets that limit.
func capacity(o *observe.Observed, d *desired.Desired, r *observe.Revision) (traffic.Weight, WeightReason) {
	switch unreachable := o.Routing.BackendOf(r) == ""; {
	case unreachable && o.Routing.UsesServices() && (!o.Routing.SharesBackends() || r.Temporary()):
		return 0, LacksService
	case unreachable && Registers(o, r):
		return 0, AwaitsRegistration
	case unreachable:
		return 0, LacksName
	case o.Demand.Pods == 0 && !r.TakenOver():
		return traffic.Full, "" // the user has scaled to zero: no weight needs a pod
	case r.Ready == 0 || !r.Settled(): // until the ReplicaSet has seen its spec, its counts may include pods that it is removing
		return 0, LacksPods
	case o.Route.Fault != "" && r != o.StableOrFirst() && r != d.WayBack && !o.Dead(o.StableOrFirst()):
		return 0, WeightReason(o.Route.Fault)
	case r.Flapping:
		return 0, Flapping
	case awaitsEndpoints(o, d, r):
		return 0, LacksEndpoints
	case r.TakenOver(): // nobody here can add to its pods
		return traffic.Full, ""
	}
	target := d.Of(r)
	ready, reason := r.Ready+target.MayBeUnready, LacksPods
	if protected := protectedPods(o, d, r); protected < ready {
		ready, reason = protected, LacksMinimum
	}
	// A revision that is sized apart from its weight carries that weight once all of it is ready.
	if (target.Explicit() || (autoscaled(o, target) && !spec.Prescales(o.Spec.Autoscaler))) && ready >= o.Demand.Enough(target.Replicas) {
		return max(target.Weight, o.DemandOn(r).Carries(ready)), reason
	}
	return o.DemandOn(r).Carries(ready), reason
}

// Registers reports whether a revision that cannot be reached yet is selected already, behind a router that is slow to find its pods.
func Registers(o *observe.Observed, r *observe.Revision) bool {
	return o.Spec.SlowEndpoints && slices.ContainsFunc(o.Destinations, func(d *observe.Destination) bool { return d.Selects == r })
}

// room is the weight that a revision can take beyond its next.
func (w *weights) room(o *observe.Observed, d *desired.Desired, r *observe.Revision) traffic.Weight {
	most, _ := capacity(o, d, r)
	return max(0, most-w.next[r])
}

// shift raises each revision towards its desired weight as far as it carries, and takes the same from those
// that have more than theirs. With 10 replicas, a desired 50% and 3 ready pods, 30% moves.
func (w *weights) shift(o *observe.Observed, d *desired.Desired) {
	var routed, moved traffic.Weight
	gains, complete := map[*observe.Revision]traffic.Weight{}, true
	for _, r := range d.Revisions {
		routed += r.Weight
		if lacks := d.Of(r).Weight - r.Weight; lacks > 0 {
			gains[r] = min(lacks, w.room(o, d, r))
			moved += gains[r]
			complete = complete && gains[r] == lacks
		}
	}
	// The first route has nobody to share with, so it too is all or nothing.
	if moved == 0 || (!complete && (o.Spec.AllOrNothing || routed == 0)) {
		return
	}
	// Dead revisions give first, then those that are to have nothing.
	donors := slices.Clone(d.Revisions)
	slices.SortStableFunc(donors, func(a, b *observe.Revision) int {
		return cmp.Or(cmp.Compare(min(a.Serving, 1), min(b.Serving, 1)), cmp.Compare(min(d.Of(a).Weight, 1), min(d.Of(b).Weight, 1)))
	})
	for _, r := range donors {
		given := min(moved, max(0, r.Weight-d.Of(r).Weight))
		w.next[r] += gains[r] - given
		moved -= given
	}
}

// withdrawSuperseded lets stable hold the weight of a replaced canary until its successor can take it.
func (w *weights) withdrawSuperseded(o *observe.Observed, d *desired.Desired) {
	if !d.Stepping || o.Spec.AllOrNothing {
		return
	}
	for _, r := range d.Revisions {
		if d.Superseded(o, r) {
			taken := min(w.next[r], w.room(o, d, o.Stable))
			w.next[r] -= taken
			w.next[o.Stable] += taken
		}
	}
}

// onlyWithdraws reports whether a replaced canary loses weight, and its successor gains none. No step has asked for that.
func (w *weights) onlyWithdraws(o *observe.Observed, d *desired.Desired) bool {
	withdrawn := func(r *observe.Revision) bool { return d.Superseded(o, r) && !r.Temporary() && w.next[r] < r.Weight }
	return d.Stepping && w.next[o.Latest] <= o.Latest.Weight && d.Revisions.Newest(withdrawn) != nil
}

// failOver takes the weight off revisions without a ready pod (P3). It goes first where there is room. The rest is
// spread over the same revisions by their pods: an overloaded pod answers some requests, a dead end none.
// When the revision recovers, its desired weight comes back.
func (w *weights) failOver(o *observe.Observed, d *desired.Desired) {
	var stranded traffic.Weight
	dead := slices.DeleteFunc(slices.Clone(d.Revisions), func(r *observe.Revision) bool { return !o.Dead(r) || w.next[r] == 0 })
	if len(dead) == 0 {
		return
	}
	targets := w.fitting(o, failoverTargets(o, d))
	if len(targets) == 0 {
		return
	}
	w.cause, w.origin = "failover", v1alpha1.Origin{By: v1alpha1.ByFailover}
	for _, r := range dead {
		stranded, w.next[r] = stranded+w.next[r], 0
	}
	pods := map[string]float64{}
	for _, r := range targets {
		taken := min(stranded, w.room(o, d, r))
		w.next[r] += taken
		stranded -= taken
		pods[r.Hash] = float64(r.Ready)
	}
	for hash, weight := range traffic.Apportion(stranded, pods) {
		w.next[d.Revisions.ByHash(hash)] += weight
	}
}

// failoverTargets are the living revisions that the user has trusted with requests, stable first.
// A preview or an aborted revision is not one of them.
func failoverTargets(o *observe.Observed, d *desired.Desired) (targets []*observe.Revision) {
	alive := func(r *observe.Revision) bool { return r != nil && r.Ready > 0 && o.Routing.BackendOf(r) != "" }
	if alive(o.Stable) {
		targets = append(targets, o.Stable)
	}
	for _, r := range d.Revisions {
		if r != o.Stable && alive(r) && (d.Of(r).Weight > 0 || r.Weight > 0) {
			targets = append(targets, r)
		}
	}
	if previous := d.Revisions.ByHash(o.Roles.PreviousStable); len(targets) == 0 && alive(previous) {
		targets = append(targets, previous)
	}
	if o.Spec.AllOrNothing {
		return targets[:min(1, len(targets))]
	}
	return targets
}

// fitting leaves out the targets that would fail requests which another can answer: those that Skipper may not know yet,
// and those with another protocol than the route is left with.
func (w *weights) fitting(o *observe.Observed, targets []*observe.Revision) []*observe.Revision {
	if seen := slices.DeleteFunc(slices.Clone(targets), func(r *observe.Revision) bool { return r.Unseen }); len(seen) > 0 {
		targets = seen
	}
	if len(targets) == 0 {
		return nil
	}
	staying := cmp.Or(o.Revisions.Newest(func(r *observe.Revision) bool { return w.next[r] > 0 && !o.Dead(r) }), targets[0])
	return slices.DeleteFunc(targets, func(r *observe.Revision) bool { return protocolOf(o, r) != protocolOf(o, staying) })
}

// coversForDead reports whether a revision that is to have weight has no pod, so that others may have to serve for it.
func coversForDead(o *observe.Observed, d *desired.Desired) bool {
	return d.Revisions.Newest(func(r *observe.Revision) bool { return d.Of(r).Weight > 0 && o.Dead(r) }) != nil
}

// reason names the rule above that has kept a revision from its desired weight.
func (w *weights) reason(o *observe.Observed, d *desired.Desired, r *observe.Revision) WeightReason {
	want := d.Of(r).Weight
	if w.next[r] < want {
		if most, limit := capacity(o, d, r); most < want && (sharesRoute(o, r, w.next) || !desiresTwoProtocols(o, d)) {
			return limit
		}
	}
	switch {
	case w.next[r] == want:
		return ""
	case d.Unrecorded:
		return AwaitsStatus
	case w.next[r] < want && desiresTwoProtocols(o, d):
		return OtherProtocol
	case w.next[r] > want && coversForDead(o, d):
		return TakesOverFromDead
	}
	return AwaitsOthers
}
