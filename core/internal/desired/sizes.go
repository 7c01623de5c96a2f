package desired

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func (d *Desired) sizeAllForOne(o *observe.Observed, e exposure) {
	for r, weight := range e.weights {
		d.targets[r] = Target{Weight: weight, Replicas: o.Demand.SizeFor(weight)}
	}
	if d.Aborted && o.Spec.KeepsAbortedPods() && e.weights[o.Latest] == 0 {
		d.targets[o.Latest] = Target{Replicas: o.Latest.Replicas, Sizing: KeptAfterAbort}
	}
	if o.Detour() != nil { // stable's pods start meanwhile
		d.targets[o.Stable] = Target{Replicas: o.Demand.SizeFor(traffic.Full), Sizing: ForAllRequests}
	}
}

func (d *Desired) sizeByHand(o *observe.Observed, e exposure) {
	for _, r := range o.Revisions {
		switch weight := e.weights[r]; {
		case weight > 0 && r == o.Stable:
			d.targets[r] = stableAt(o, weight)
		case weight > 0:
			d.targets[r] = Target{Weight: weight, Replicas: atLeastMinPods(o, o.Demand.SizeFor(weight))}
		case e.source == frozen:
			d.targets[r] = Target{Replicas: o.KeptPods(r), Sizing: Idle, NoTrafficSince: r.Recorded.NoTrafficSince}
		case !r.Temporary():
			target, timer := withoutTraffic(o, r)
			d.targets[r], d.Followup = target, d.Followup.And(timer)
		}
	}
}

// withoutTraffic lets a revision without weight keep its pods for a while, for smoke tests and a quick
// way back. A revision that has just become the latest gets one to begin with.
func withoutTraffic(o *observe.Observed, r *observe.Revision) (Target, wait.Followup) {
	var since *metav1.MicroTime
	var ttl wait.Timer
	if r.Weight == 0 && (r.Replicas > 0 || r == o.Latest) {
		if since = r.Recorded.NoTrafficSince; since == nil || (r == o.Latest && o.Stored.CurrentPodHash != r.Hash) {
			since = ptr.To(o.Now.Micro())
		}
		ttl = o.Now.Timer(since.Time, spec.Seconds(ptr.Deref(o.Spec.Lifecycle, v1alpha1.Lifecycle{}).ScaledownTTLSeconds, 300))
	}
	if ttl.Over {
		return Target{NoTrafficSince: since}, ttl.Followup
	}
	pods := o.KeptPods(r)
	if r == o.Latest {
		pods = max(pods, atLeastMinPods(o, min(1, o.Demand.Pods)))
	}
	return Target{Replicas: pods, Sizing: Idle, NoTrafficSince: since}, ttl.Followup
}

func (d *Desired) sizeBySteps(o *observe.Observed, position *release.Position, e exposure) {
	for _, m := range e.experiment {
		weight := e.weights[m.Revision]
		size := ptr.Deref(m.replicas, max(1, o.Demand.SizeFor(weight)))
		if o.Demand.Pods == 0 {
			size = 0
		}
		d.targets[m.Revision] = Target{Weight: weight, Replicas: size, Sizing: ByUser}
		if !slices.Contains(d.Revisions, m.Revision) {
			d.Revisions = d.Revisions.With(m.Revision)
		}
	}

	sum, finishing := e.steps, position.CurrentStep() == nil
	canary, stable := Target{Weight: e.weights[o.Latest]}, Target{Weight: e.weights[o.Stable]}
	if o.Spec.AllOrNothing && canary.Weight < sum.weight { // a switch that has to wait keeps its pods
		sum.scale.ForAllRequests = true
	}
	switch {
	case o.Routing.Weighted():
		canary, stable = canaryAt(o, canary.Weight, sum, len(e.routes) > 0), stableAt(o, stable.Weight)
		// A replaced canary sits behind the name that its successor needs, and only stable can take its weight.
		// With 10 replicas and v2 at 80%, stable grows from 2 pods to 10 before v3 gets anything.
		if o.Routing.SharesBackends() && d.Revisions.Newest(func(r *observe.Revision) bool { return d.Superseded(o, r) }) != nil {
			stable.Replicas, stable.Sizing = o.Demand.SizeFor(traffic.Full), ForAllRequests
			if o.Spec.CapsPods() {
				canary = Target{Weight: canary.Weight} // it cannot have weight yet, so the room is stable's
			}
		}
	case sum.batch != nil && canary.Weight == sum.weight && !finishing:
		canary.Replicas, stable.Replicas = sum.batch.Total, o.Demand.Pods-sum.batch.Total
	default:
		canary.Replicas, stable.Replicas = o.Demand.SplitPods(canary.Weight, o.Spec.Surge(o.Demand.Pods) > 0)
	}

	if sum.batch != nil {
		canary.MayBeUnready = sum.batch.MayBeUnready
	} else if !finishing {
		canary.MayBeUnready = pastThreshold(o.Spec.Threshold, canary.Replicas)
	}
	canary.MayBeUnready = max(0, min(canary.MayBeUnready, canary.Replicas-1))
	d.targets[o.Latest], d.targets[o.Stable] = canary, stable
}

// canaryAt sizes the latest revision behind a router.
func canaryAt(o *observe.Observed, weight traffic.Weight, sum stepSum, hasRoutes bool) Target {
	canary := Target{Weight: weight}
	switch scale := sum.scale; {
	case o.Demand.Pods == 0:
	case scale.Replicas != nil:
		canary.Replicas, canary.Sizing = *scale.Replicas, ByUser
	case scale.Share != nil:
		canary.Replicas, canary.Sizing = atLeastMinPods(o, o.Demand.SizeFor(*scale.Share)), ByUser
	case scale.ForAllRequests:
		canary.Replicas, canary.Sizing = o.Demand.SizeFor(traffic.Full), ForAllRequests
	default:
		canary.Replicas = atLeastMinPods(o, o.Demand.SizeFor(weight))
	}
	// The user chose 1 pod for the step's 5%, not for the 50% that spec.traffic has left behind.
	tooSmall := weight > sum.weight && canary.Replicas < o.Demand.SizeFor(weight)
	if tooSmall || (canary.Replicas == 0 && o.Demand.Pods > 0 && (hasRoutes || weight > 0)) {
		return Target{Weight: weight, Replicas: atLeastMinPods(o, max(1, o.Demand.SizeFor(weight)))}
	}
	return canary
}

// stableAt keeps stable able to take everything back, unless the user or an autoscaler shrinks it.
func stableAt(o *observe.Observed, weight traffic.Weight) Target {
	switch {
	case o.Spec.ShrinkStable:
		return Target{Weight: weight, Replicas: atLeastMinPods(o, o.Demand.Needs(weight))}
	case o.Spec.Autoscaler != nil:
		return Target{Weight: weight, Replicas: max(1, o.Demand.Needs(weight))}
	}
	return Target{Weight: weight, Replicas: o.Demand.Pods}
}

func atLeastMinPods(o *observe.Observed, size int32) int32 {
	if size == 0 {
		return 0
	}
	return max(size, min(o.Spec.MinPods, o.Demand.Pods))
}

// pastThreshold is the pods that replicaProgressThreshold does not wait for: at 80%, 2 of 10.
func pastThreshold(threshold *v1alpha1.ReplicaProgressThreshold, size int32) int32 {
	switch {
	case threshold == nil:
		return 0
	case threshold.Type == "Percent":
		return size - observe.CeilDiv(size*threshold.Value, 100)
	}
	return size - threshold.Value
}

// leaveOldPodsAlone takes the pods behind spec.takeOver as they come. They carried all requests before.
func (d *Desired) leaveOldPodsAlone(o *observe.Observed) {
	if o.TakingOver() && o.Demand.Pods == 0 {
		d.targets = map[*observe.Revision]Target{o.Stable: {Weight: traffic.Full}}
	}
	if r := o.Revisions.ByHash(v1alpha1.TakenOver); r != nil && (r == o.Stable || d.targets[r].Replicas > 0) {
		d.targets[r] = Target{Weight: d.targets[r].Weight, Replicas: max(1, r.Ready), Sizing: ByUser, NoTrafficSince: d.targets[r].NoTrafficSince}
	}
}

// leaveToAutoscalers turns the sizes into the least that each autoscaled revision must have.
func (d *Desired) leaveToAutoscalers(o *observe.Observed) {
	autoscaler := o.Spec.Autoscaler
	if autoscaler == nil {
		return
	}
	for r, target := range d.targets {
		gaining := target.Weight > r.Weight || target.Sizing == ForAllRequests
		switch {
		case target.Explicit() || target.Replicas == 0:
		case r.Replicas > 0 && (!spec.Prescales(autoscaler) || !gaining):
			target.Replicas = r.Replicas // it is the autoscaler's to choose
		case !spec.Prescales(autoscaler) && o.Stable != nil:
			target.Replicas = o.Settings(r).Bounds.Min
		default:
			bounds := o.Settings(r).Bounds
			target.Replicas = min(max(target.Replicas, bounds.Min), bounds.Max)
		}
		d.targets[r] = target
	}
}
