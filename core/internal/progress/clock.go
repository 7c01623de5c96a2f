package progress

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// runClock stops the release's clock while the new code lacks its requests, and lets the timers go on where they were once it has them (P12).
func (e *engine) runClock() {
	latest := e.o.Latest
	e.Serving = latest.Serving > 0 && (latest.Weight > 0 || (len(e.d.Routes) > 0 && e.routesInPlace() == nil))
	switch {
	case e.lacking() != nil || e.d.Withheld:
		e.WithoutWeightSince = cmp.Or(e.WithoutWeightSince, ptr.To(e.o.Now.Micro()))
	case e.WithoutWeightSince != nil:
		e.resumeTimers()
		e.WithoutWeightSince = nil
	}
}

// lacking returns the latest revision, or an experiment's, if it has no pod or less weight than the release asks for.
func (a actual) lacking() *observe.Revision {
	if !a.o.Releasing() || a.d.Aborted {
		return nil
	}
	return a.d.Revisions.Newest(func(r *observe.Revision) bool {
		target := a.d.Of(r)
		return (r == a.o.Latest || r.Temporary()) && target.Replicas > 0 && !target.Idle() &&
			(a.o.Dead(r) || (a.o.Routing.Weighted() && r.Weight < target.Weight))
	})
}

// backInService is what a step waits for while the clock stands still.
func (a actual) backInService() *wait.Wait {
	if r := a.lacking(); r != nil {
		return cmp.Or(a.hasWeight(r), a.hasPods(r))
	}
	return nil
}

func (e *engine) resumeTimers() {
	clock := e.Clock()
	if step := e.CurrentStep(); step != nil && step.Pause.Duration != nil && len(e.Pause.Conditions) > 0 && e.Pause.Reason == step.Pause.Reason {
		e.Pause.Conditions = []v1alpha1.PauseCondition{{Reason: e.Pause.Reason, StartTime: metav1.NewMicroTime(clock.Resumed(e.Pause.Conditions[0].StartTime.Time))}}
	}
	if e.ExperimentStartedAt != nil {
		e.ExperimentStartedAt = ptr.To(metav1.NewMicroTime(clock.Resumed(e.ExperimentStartedAt.Time)))
	}
	if e.Guard != nil && e.Guard.Stage.WaitingSince != nil {
		e.Guard = e.Guard.DeepCopy()
		e.Guard.Stage.WaitingSince = ptr.To(metav1.NewTime(clock.Resumed(e.Guard.Stage.WaitingSince.Time)).Rfc3339Copy())
	}
}
