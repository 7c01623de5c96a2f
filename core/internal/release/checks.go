package release

import (
	"cmp"
	"time"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/guard"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// applyChecks acts on the checks that run beside the steps, whoever sets the weights.
func (p *Position) applyChecks() {
	if p.o.Spec.Guard != nil {
		p.Watch = &compare.Watch{}
	}
	if !p.o.Releasing() || p.Abort.Active || p.SkipsChecks() {
		return
	}
	p.abortOnFailedRun()
	if p.o.Spec.Guard != nil && !p.Abort.Active {
		p.applyGuard()
	}
	if slot := spec.BackgroundSlot(p.o.Spec.RolloutSpec); slot != nil && !p.Abort.Active && p.Blocked == nil {
		// The run's verdict is not waited for, but no step ends before there is a run.
		if outcome := p.ApplyRun(*slot, v1alpha1.InconclusiveAnalysisRun); outcome.Result == check.Running && !p.HasRun(*slot) {
			p.Blocked, p.PauseStays = wait.For(wait.Check, "%s", outcome.Message), p.Pause.Active
		}
	}
}

// unmeasured names a check that has yet to pass the latest revision. A guard that comes once that has all requests,
// or beside a person's 100%, has nothing left to compare.
func (p *Position) unmeasured() *wait.Wait {
	if !p.o.Releasing() || p.Abort.Active || p.PromoteFull {
		return nil
	}
	if p.o.Spec.Guard != nil && p.Stepping() && !p.grantedAll() {
		// It may have doubts since it cleared the revision. A hold keeps the weight anyway.
		if p.GuardWait != nil && !p.Guard.Stage.Waived && !p.o.Held() {
			return p.GuardWait
		}
		if !p.Guard.Cleared {
			return wait.For(wait.Check, "guard: waiting for a split to compare the revisions at")
		}
	}
	slot := spec.BackgroundSlot(p.o.Spec.RolloutSpec)
	if slot == nil {
		return nil
	}
	w := p.FirstSuccess(*slot)
	if w != nil && p.o.Demand.Pods == 0 {
		return wait.For(wait.Person, "the background analysis has no pod to measure; scale up, or promote fully")
	}
	return w
}

// SkipsChecks reports whether a full promotion is under way. During a hold or spec.traffic it is not yet, and the canary stays watched.
func (p *Position) SkipsChecks() bool {
	return p.PromoteFull && !p.o.Held() && !p.ManualTraffic
}

// KeepsSplit reports whether a weight of 100% has to wait for a check. What this attempt has granted is not taken back for that.
func (p *Position) KeepsSplit() bool {
	o := p.o
	onePodOnly := !o.Routing.Weighted() && o.Demand.Pods == 1 && o.Spec.Surge(1) == 0 // it is measured once it has replaced that
	return p.Unmeasured != nil && !p.grantedAll() && !onePodOnly
}

func (p *Position) grantedAll() bool {
	return p.Attempt == p.o.Stored.Attempt && p.o.Latest.Asked() == traffic.Full
}

// apply aborts on a failure, and pauses on an inconclusive result. It reports whether a promote has waived that result.
func (p *Position) apply(by v1alpha1.Agent, outcome check.Outcome, reason v1alpha1.PauseReason) (waived bool) {
	switch {
	case outcome.Result == check.Failed:
		p.AbortFor(by, outcome.Message)
	case outcome.Result != check.Inconclusive:
	case p.Pause.Promoted(reason):
		p.Pause = Pause{}
		p.notePromote(v1alpha1.VerbPromote, "past "+string(reason))
		return true
	default:
		p.PauseFor(reason)
		p.Blocked = wait.For(wait.Person, "%s; promote to go on, or abort", outcome.Message)
	}
	return false
}

func (p *Position) applyGuard() {
	o := p.o
	side := func(r *observe.Revision) guard.Side {
		return guard.Side{Backend: traffic.Backend{Service: r.Name, Hash: r.Hash, Weight: r.Weight}, Asked: r.Asked(), Dead: o.Dead(r)}
	}
	judgement := guard.Judge(guard.Case{
		Settings: guardSettings(o), Attempt: p.Attempt, Recorded: p.Guard, Report: o.Guard, Stepping: o.Spec.Traffic == nil,
		Canary: side(o.Latest), Stable: side(o.Stable), Confirmed: o.Route.Confirmed, Clock: p.Clock(), Follows: o.Lead != nil,
		HeaderRoutes: p.Stepping() && spec.LeaveHeaderRoutes(o.Steps[:min(p.Step+1, len(o.Steps))]),
	})
	p.Guard, p.Watch, p.Followup = judgement.Status, cmp.Or(judgement.Watch, p.Watch), p.Followup.And(judgement.Followup)
	p.Tell(judgement.Events...)
	if judgement.Result == check.Running {
		p.GuardWait = wait.For(wait.Check, "%s", judgement.Message)
	}
	if p.apply(v1alpha1.ByGuard, judgement.Outcome, v1alpha1.GuardHasNoData) {
		p.Guard = guard.Waive(p.Guard)
	}
}

// guardSettings lets a revision that has been stable be as slow as it was: its successor may be quick because it is wrong.
func guardSettings(o *observe.Observed) *v1alpha1.Guard {
	settings := *o.Spec.Guard
	if o.Returning() {
		settings.ToleratedLatencyMillis = new(float64(time.Hour.Milliseconds()))
	}
	return &settings
}

// GuardProlongsPause holds a timed pause, as the next step may leave nothing to compare. A weight that has moved with no
// failover means that the pause has already been left, by a pass whose status is not stored yet.
func (p *Position) GuardProlongsPause() bool {
	o := p.o
	left := o.Unrecorded && o.Latest.Weight != o.Latest.Asked() && p.WithoutWeightSince == nil && !o.Dead(o.Latest) && !o.Dead(o.Stable)
	return p.GuardWait != nil && !left
}
