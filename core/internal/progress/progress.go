// Package progress is the fifth phase of a decision, and the step engine. It notes when what is desired has come
// true, and otherwise what is being waited for. The next step is acted on in the next pass, when this one is
// stored: a controller that dies in between finds the router where status says it is.
package progress

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Progress is where the release stands after this decision.
type Progress struct {
	release.Position
	// Waits are all that is being waited for. Status shows the first.
	Waits []*wait.Wait
	// Waiting says that in words, with the step and whatever has failed. It is empty if nothing is being waited for.
	Waiting string
	// Overdue is set once the progress deadline has passed.
	Overdue string
	// Hook is a call whose success is being waited for.
	Hook *hook.Call
}

// engine advances one Progress.
type engine struct {
	Progress
	actual
}

// Advance takes the release as far as what is observed allows.
func Advance(o *observe.Observed, position release.Position, d *desired.Desired, moves *safety.Moves) *Progress {
	e := &engine{Progress{Position: position}, actual{o, d, moves}}
	blocked := e.Blocked
	e.runClock()
	own := e.advance()
	e.Waits = slices.DeleteFunc([]*wait.Wait{blocked, d.Restart.Wait, e.stoppedPodsGone(), own}, func(w *wait.Wait) bool { return w == nil })

	e.closeGuard()
	if e.Batches != nil && e.Stepping() && len(o.Steps) > 0 {
		e.Batches = &v1alpha1.BatchesStatus{CurrentBatch: o.Steps[min(e.Step, len(o.Steps)-1)].Batch, FinalizeHooksDone: e.Batches.FinalizeHooksDone}
	}
	e.Waiting = e.describe(cmp.Or(e.Waits...))
	e.runDeadline(own)
	return &e.Progress
}

// advance returns what the release itself waits for.
func (e *engine) advance() (w *wait.Wait) {
	switch {
	case e.Abort.Active:
		w = e.finish()
	case e.o.Held() && e.o.Stable != nil:
		return nil // a pause keeps its start, and its promote
	case e.d.Behind != nil:
		return cmp.Or(e.hasPods(e.o.Latest), leaderDone(e.d.Behind))
	case e.Blocked != nil:
		w = e.podsBehindCheck()
	case e.ManualTraffic:
		w = e.followManualTraffic()
	case e.o.Stable == e.o.Latest:
		w = e.finish()
	case e.CurrentStep() != nil:
		w = e.runStep()
	default:
		if w = cmp.Or(e.allArrived(), e.GuardWait, e.Unmeasured, leaderDone(e.o.Lead)); w == nil {
			w = cmp.Or(e.makeStable(e.o.Latest), e.callFinalizeHooks())
		}
	}
	if !e.PauseStays {
		e.Pause = release.Pause{}
	}
	return w
}

// leaderDone keeps a follower from becoming stable while its leader could still abort.
func leaderDone(lead *observe.Lead) *wait.Wait {
	if lead == nil {
		return nil
	}
	return wait.For(wait.Leader, "waiting for its leader: %s", lead.Message)
}

// podsBehindCheck keeps the deadline running while a background analysis cannot start.
func (e *engine) podsBehindCheck() *wait.Wait {
	if step := e.CurrentStep(); e.Blocked.On == wait.Person || (step != nil && step.Kind == spec.PauseStep) {
		return nil
	}
	return e.hasPods(e.o.Latest)
}

// finish waits until all is as desired, and then calls the last hooks.
func (e *engine) finish() *wait.Wait {
	if w := e.allArrived(); w != nil {
		return w
	}
	return e.callFinalizeHooks()
}

// allArrived waits until every revision is as desired. Routers are asked once, on the way to rest, so that a Rollout at rest costs no request.
func (e *engine) allArrived() *wait.Wait {
	if w := e.allInPlace(); w != nil || e.atRest() {
		return w
	}
	return e.askRouters()
}

func (e *engine) atRest() bool {
	o := e.o
	if o.SpecChanged() || o.Stored.CurrentPodHash != o.Latest.Hash || e.Unrecorded() {
		return false
	}
	if e.Abort.Active {
		return o.Latest.Replicas == 0 || o.Latest.Recorded.Drain != nil || o.Spec.KeepsAbortedPods()
	}
	return o.Stored.Phase == v1alpha1.Healthy || observe.StoredReason(o.Stored) == v1alpha1.ReasonHeldByTraffic
}

// askRouters goes on asking after they have answered, so that the answer outlives a status write that fails.
func (e *engine) askRouters() *wait.Wait {
	confirmation := e.moves.Confirmation()
	e.Followup = e.Followup.And(wait.Followup{AwaitsRouter: confirmation.Asked})
	if confirmation.Served {
		return nil
	}
	return RouterWait(e.o)
}

// RouterWait says what the routers have yet to show.
func RouterWait(o *observe.Observed) *wait.Wait {
	if o.Route.Unconfirmed != "" {
		return wait.For(wait.Router, "waiting for the router: %s", o.Route.Unconfirmed)
	}
	return wait.For(wait.Router, "waiting for the router to show the routes")
}

// followManualTraffic makes a revision stable once spec.traffic has given it everything.
func (e *engine) followManualTraffic() *wait.Wait {
	if w := e.allArrived(); w != nil {
		return w
	}
	switch all := e.d.Revisions.Newest(func(r *observe.Revision) bool { return r.Weight == traffic.Full }); {
	case all == nil || all == e.o.Stable:
		return nil
	case all == e.o.Latest && cmp.Or(e.GuardWait, e.Unmeasured) != nil:
		return cmp.Or(e.GuardWait, e.Unmeasured)
	case e.o.Follows.LeadOf(all) != nil:
		return leaderDone(e.o.Follows.LeadOf(all))
	default:
		return e.makeStable(all)
	}
}

func (e *engine) makeStable(r *observe.Revision) *wait.Wait {
	e.Roles = e.WithStable(r.Hash, e.o.Stable != nil && spec.PingPong(e.o.Spec.RolloutSpec) != nil)
	e.PromoteFull, e.HandoverWeight = false, 0
	// After a switch back by spec.traffic, the latest revision has all its steps before it again.
	if r != e.o.Latest {
		e.GoToStep(0)
	}
	e.Tell(event.Normal("RolloutCompleted", "%s is now stable", r.Name))
	// The user's Services learn of their new roles in the next pass. Until then the release is not over.
	for _, d := range e.o.Destinations {
		if !d.Weighted && d.Selects != r {
			return wait.For(wait.NextPass, "pointing the Service %s at %s", d.Name, r.Name)
		}
	}
	return nil
}

// closeGuard drops evidence that is about something else, and says so if a release ends without a verdict.
func (e *engine) closeGuard() {
	switch {
	case e.Guard == nil:
	case e.o.Spec.Guard == nil || e.Guard.Attempt != e.Attempt:
		e.Guard = nil
	case e.Guard.Verdict == v1alpha1.GuardWatching && (e.Abort.Active || e.SkipsChecks() || !e.o.Releasing()):
		e.Guard = e.Guard.DeepCopy()
		e.Guard.Verdict, e.Guard.Message = v1alpha1.GuardNoData, "the release ended before the guard could tell"
		if !e.Abort.Active {
			e.Tell(event.Warning(string(v1alpha1.GuardHasNoData), "%s took over before the guard could tell whether it is worse", e.o.Latest.Name))
		}
	}
}

func (e *engine) describe(w *wait.Wait) string {
	var text string
	switch {
	case w == nil:
	case !e.Stepping():
		text = w.Message
	case e.CurrentStep() == nil && e.KeepsSplit():
		text = fmt.Sprintf("checking at %s before the promotion: %s", e.d.Of(e.o.Latest).Weight, w.Message)
	case e.CurrentStep() == nil:
		text = "promoting: " + w.Message
	default:
		text = spec.DescribeStep(e.o.Spec.RolloutSpec, e.o.Steps, e.Step) + ": " + w.Message
	}
	var podProblem string
	if w != nil && w.On == wait.Pods {
		podProblem = e.o.PodProblems[w.Revision]
	}
	return wait.Join(text, podProblem, e.o.Revisions.ReplicaFailure(), e.o.Failure)
}
