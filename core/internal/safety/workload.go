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
	p := g.pass(stored, o.Spec.ScaleDownDelay())
	w := workload{followup: p.Followup}
	if p.since != nil {
		w.drain, w.begun = &v1alpha1.Drain{Replicas: target, Since: *p.since}, stored == nil
	}
	// Even with no delay, the scaling waits until the drain is stored. Otherwise it would leave no event.
	if p.open && !w.begun {
		w.scale = Scale{o.Workload, target}
	}
	return w
}

// workloadTarget is how many of its own pods the workload still needs: progressively, 1 once the Rollout serves with 3 of 4.
func workloadTarget(o *observe.Observed, d *desired.Desired) int32 {
	missing := o.Demand.Pods
	for _, r := range d.Revisions {
		if r.Weight > 0 && !r.Temporary() {
			missing -= r.Ready
		}
	}
	if o.Spec.WorkloadRef.ScaleDown == v1alpha1.ScaleDownOnSuccess && (missing > 0 || o.Stable == nil) {
		return o.Workload.Replicas
	}
	return min(max(0, missing), o.Workload.Replicas)
}
