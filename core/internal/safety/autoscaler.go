package safety

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

func autoscaled(o *observe.Observed, target desired.Target) bool {
	return o.Spec.Autoscaler != nil && !target.Explicit()
}

// sizedByHand reports whether a canary serves at a size that no autoscaler chose, as after setCanaryScale. With an
// autoscaler that size would pass for the load. So it gets one only together with a minimum, and none on its way out.
func sizedByHand(o *observe.Observed, r *observe.Revision) bool {
	return r.Autoscaler == nil && r.Weight > 0 && r != o.StableOrFirst()
}

// protectedPods is how many pods the revision's autoscaler cannot take away during a switch.
func protectedPods(o *observe.Observed, d *desired.Desired, r *observe.Revision) int32 {
	switch target := d.Of(r); {
	case !autoscaled(o, target) || !spec.Prescales(o.Spec.Autoscaler):
		return spec.MaxReplicas
	case r.Autoscaler == nil && r == d.WayBack: // a quota may keep it from getting one, and it waits only for pods (P11)
		return spec.MaxReplicas
	case r.Autoscaler == nil || (target.Weight > r.Weight && target.Weight > o.Revisions.CurrentPrescaling(r).Weight):
		// Once weight moves, what serves no longer shows the demand, so the estimate must be stored first.
		return 0
	}
	return r.AutoscalerMinimum()
}

// autoscale leaves a revision's size to its autoscaler. Ballast only raises it to the minimum that the
// autoscaler has too, and takes it to zero, where the autoscaler is off. So the two never disagree.
func (s *sizes) autoscale(m *Move, target desired.Target) {
	r := m.Revision
	if !autoscaled(s.o, target) || r.Temporary() || r.TakenOver() || m.Replicas == 0 || (sizedByHand(s.o, r) && target.Weight == 0) {
		return
	}
	raised, timer := prescale(s.o, m, target)
	m.HasAutoscaler, m.Prescaling, s.followup = true, raised, s.followup.And(timer)
	least, reason := max(raised.Replicas, s.o.Settings(r).Bounds.Min), Autoscaled
	if r.Autoscaler != nil && r.AutoscalerMinimum() < least { // it would undo a size that its minimum does not have yet
		least, reason = r.AutoscalerMinimum(), AwaitsMinimum
	}
	m.resize(max(cmp.Or(r.Replicas, target.Replicas), least), reason)
}

// prescale raises the minimum to what a coming weight or a restart needs, and lets it go after the reset delay.
// If all requests keep 20 pods busy, a revision on its way to 50% gets a minimum of 10.
func prescale(o *observe.Observed, m *Move, target desired.Target) (observe.Prescaling, wait.Followup) {
	raised, weight := o.Revisions.CurrentPrescaling(m.Revision), max(target.Weight, m.Weight)
	if target.Extra > 0 && target.Replicas != cmp.Or(raised.RestartFrom, raised.Replicas) {
		// A restart fixes a size that the autoscaler chose, and it chose that for today's weight.
		raised.Weight, raised.Demand = m.Revision.Weight, o.Demand.Pods
	}
	raised.RestartFrom = 0
	size := target.Replicas
	gaining := weight > m.Revision.Weight || sizedByHand(o, m.Revision)
	if target.Sizing == desired.ForAllRequests {
		weight, gaining = traffic.Full, true
	}
	var reset wait.Timer
	switch {
	case gaining && spec.Prescales(o.Spec.Autoscaler):
		if size = max(size, o.DemandOn(m.Revision).Needs(weight)); size > raised.Replicas || weight > raised.Weight {
			raised = observe.Prescaling{Replicas: max(size, raised.Replicas), Weight: weight, Demand: o.Demand.Pods}
		}
		raised.Since = nil
	case raised.Replicas > 0 && target.Extra == 0:
		if raised.Since == nil || raised.Since.After(o.Now.Time) {
			raised.Since = ptr.To(o.Now.Micro())
		}
		if reset = o.Now.Timer(raised.Since.Time, spec.PrescalingResetDelay(o.Spec.Autoscaler)); reset.Over {
			raised = observe.Prescaling{}
		}
	}
	raised.Replicas = min(raised.Replicas, o.Settings(m.Revision).Bounds.Max)
	if target.Extra > 0 {
		raised.Replicas, raised.RestartFrom, raised.Since = size+target.Extra, size, nil
	}
	return raised, reset.Followup
}
