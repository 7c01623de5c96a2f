package progress

import (
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// ReasonDeadlineExceeded is the reason of a Rollout that is Degraded for lack of progress.
const ReasonDeadlineExceeded = "ProgressDeadlineExceeded"

// runDeadline runs the clock only while the release itself waits for pods: never for a person, a time, a drain or
// a check, and whatever a restart is waiting for meanwhile.
func (e *engine) runDeadline(own *wait.Wait) {
	o := e.o
	if own == nil || own.On != wait.Pods || o.Held() || e.Abort.Active {
		e.WaitingForPodsSince = nil
		return
	}
	if e.WaitingForPodsSince == nil || e.madeProgress(own) {
		e.WaitingForPodsSince = ptr.To(o.Now.Micro())
	}
	deadline := spec.ProgressDeadline(o.Spec.RolloutSpec)
	switch timer := o.Now.Timer(e.WaitingForPodsSince.Time, deadline); {
	case !timer.Over:
		e.Followup = e.Followup.And(timer.Followup)
	case !o.Live && observe.StoredReason(o.Stored) != ReasonDeadlineExceeded:
		e.Followup.NeedsLiveView = true // a cache that has missed an event must not fail a release
	default:
		e.Overdue = fmt.Sprintf("no progress for %s: %s", deadline, e.describe(own))
		if o.Spec.ProgressDeadlineAbort && o.Releasing() {
			e.AbortFor(v1alpha1.ByDeadline, e.Overdue)
			e.Waiting = ""
		}
	}
}

// madeProgress leaves out the pods of a restart, which come and go whatever the release does, unless they are the ones awaited.
func (e *engine) madeProgress(own *wait.Wait) bool {
	o, restarting := e.o, e.d.Restart.Revision
	if restarting != nil && restarting.Hash == own.Revision {
		restarting = nil
	}
	gained := func(r *observe.Revision) bool {
		flaps := r.Failovers != nil && r.Failovers.Count > 1 && r.Weight == 0
		return r != restarting && !flaps && e.d.Of(r).Replicas > 0 && r.Ready > r.Recorded.ReadyReplicas
	}
	return e.Attempt != o.Stored.Attempt || !ptr.Equal(ptr.To(int32(e.Step)), o.Stored.CurrentStepIndex) ||
		(restarting == nil && o.Revisions.PodCounts().Replicas < o.Stored.Replicas) || e.d.Revisions.Newest(gained) != nil
}
