package safety

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// workload is what becomes of the pods of the object in spec.workloadRef.
type workload struct {
	drain    *v1alpha1.Drain
	begun    bool
	scale    Scale
	followup wait.Followup
}

// scaleWorkload drains the workload's pods like a revision's, also if someone scales it up again.
// It takes none before the finalizer is there that gives them back.
func scaleWorkload(o *observe.Observed, d *desired.Desired, g gate) workload {
	if !o.Workload.Usable() || !spec.ScalesWorkloadDown(o.Spec.RolloutSpec) || !slices.Contains(o.Rollout.Finalizers, names.HandBackFinalizer) {
		return workload{}
	}
	target := workloadTarget(o, d)
	if target == o.Workload.Replicas {
		return workload{}
	}
	var stored *metav1.MicroTime
	if drain := o.Stored.WorkloadDrain; drain != nil && drain.Replicas == target {
		stored = &drain.Since
	}
	// The Service of the user's that has been leading to the workload must have left it, with or without a router.
	// The workload's pods need not have a preStop sleep, so the delay is all that they get.
	leadsToWorkload := func(d *observe.Destination) bool { return d.Role != spec.CanaryRole && !d.Dropped && !d.Settled }
	if target == 0 && o.Demand.Pods > 0 && slices.ContainsFunc(o.Destinations, leadsToWorkload) {
		return workload{}
	}
	p := g.pass(stored, max(o.Spec.ScaleDownDelay(), observe.RouterGrace))
	w := workload{followup: p.Followup}
	if p.since != nil {
		w.drain, w.begun = &v1alpha1.Drain{Replicas: target, Since: *p.since}, stored == nil
	}
	if p.open {
		w.scale = Scale{o.Workload, target}
	}
	return w
}

// workloadTarget is how many of its own pods the workload still needs: progressively, 1 once the Rollout serves with 3 of 4.
func workloadTarget(o *observe.Observed, d *desired.Desired) int32 {
	if old := d.Revisions.ByHash(v1alpha1.TakenOver); old != nil && (old == o.Stable || old.Weight > 0) {
		return o.Workload.Replicas // those may be its pods
	}
	missing := o.Demand.Pods
	for _, r := range d.Revisions {
		if r.Weight > 0 && !r.Temporary() {
			missing -= r.Ready
		}
	}
	// A split by spec.traffic makes no revision stable, however long it serves.
	if o.Spec.WorkloadRef.ScaleDown == v1alpha1.ScaleDownOnSuccess && (missing > 0 || (o.Stable == nil && o.Spec.Traffic == nil)) {
		return o.Workload.Replicas
	}
	return min(max(0, missing), o.Workload.Replicas)
}
