package release

import (
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/guard"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// applyChecks acts on the checks that run beside the steps.
func (p *Position) applyChecks() {
	if !p.o.Releasing() || p.Abort.Active || p.SkipsChecks() {
		return
	}
	p.abortOnFailedRun()
	if p.o.Spec.Guard != nil && !p.Abort.Active {
		p.applyGuard()
	}
	if slot := spec.BackgroundSlot(p.o.Spec.RolloutSpec); slot != nil && p.Stepping() && p.Blocked == nil {
		// The run's result is not waited for, but no step ends before there is a run.
		if outcome := p.ApplyRun(*slot, v1alpha1.InconclusiveAnalysisRun); outcome.Result == check.Running && !p.HasRun(*slot) {
			p.Blocked, p.PauseStays = wait.For(wait.Check, "%s", outcome.Message), p.Pause.Active
		}
	}
}

// SkipsChecks reports whether a full promotion is under way. During a hold it is not yet, and the canary stays watched.
func (p *Position) SkipsChecks() bool {
	return p.PromoteFull && !p.o.Held()
}

// apply aborts on a failure, and pauses on an inconclusive result. It reports whether a promote has waived that result.
func (p *Position) apply(outcome check.Outcome, reason v1alpha1.PauseReason) (waived bool) {
	switch {
	case outcome.Result == check.Failed:
		p.AbortFor(outcome.Message)
	case outcome.Result != check.Inconclusive:
	case p.Pause.Promoted(reason):
		p.Pause = Pause{}
		return true
	default:
		p.PauseFor(reason)
		p.Blocked = wait.For(wait.Person, "%s; promote to go on, or abort", outcome.Message)
	}
	return false
}

func (p *Position) applyGuard() {
	o := p.o
	side := func(r *observe.Revision) traffic.Backend {
		return traffic.Backend{Service: r.Name, Hash: r.Hash, Weight: r.Weight}
	}
	judgement := guard.Judge(guard.Case{
		Settings: o.Spec.Guard, Attempt: p.Attempt, Recorded: p.Guard, Report: o.Guard,
		Canary: side(o.Latest), Stable: side(o.Stable), Confirmed: o.Route.Confirmed, Now: o.Now,
	})
	p.Guard, p.Watch, p.Followup = judgement.Status, judgement.Watch, p.Followup.And(judgement.Followup)
	p.Tell(judgement.Events...)
	if judgement.Result == check.Running {
		p.GuardWait = wait.For(wait.Check, "%s", judgement.Message)
	}
	if p.apply(judgement.Outcome, v1alpha1.GuardHasNoData) {
		p.Guard = guard.Waive(p.Guard)
	}
}

// GuardProlongsPause holds a timed pause, as the next step may leave nothing to compare. Another weight than
// the one being judged means that the pause has already been left, by a pass whose status is not stored yet.
func (p *Position) GuardProlongsPause() bool {
	return p.GuardWait != nil && p.Guard.Stage.Weight == p.o.Latest.Weight.Percent()
}
