package core

import (
	"fmt"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// outcome is the state of a check on the release.
type outcome struct {
	verdict verdict
	message string
}

type verdict int

const (
	passed verdict = iota
	running
	failed
	inconclusive
)

func (p *pass) stepping() bool {
	return p.releasing() && !p.status.Abort && p.spec.Traffic == nil
}

// judge applies the checks that run beside the steps.
func (p *pass) judge() {
	if !p.releasing() || p.status.Abort || p.status.PromoteFull {
		return
	}
	if p.abortOnFailedRun(); p.status.Abort {
		return
	}
	if p.spec.Guard != nil {
		result := p.guard()
		if result.verdict == running {
			p.guardWait = result.message
		}
		p.heed(result, v1alpha1.GuardHasNoData, p.waiveGuard)
	}
	canary := p.spec.Strategy.Canary
	if canary != nil && canary.Analysis != nil && p.stepping() && !p.undecided {
		p.heedBackground(canary.Analysis)
	}
}

// heed aborts on a failure and pauses on an inconclusive result until a promote waives it.
// It reports whether the check is behind the release.
func (p *pass) heed(result outcome, reason v1alpha1.PauseReason, waive func()) bool {
	switch result.verdict {
	case failed:
		p.abort(result.message)
	case inconclusive:
		if p.promoted(reason) {
			waive()
			p.clearPause()
			return true
		}
		p.undecided = true
		p.pause(reason)
		p.waitFor(aPerson, "%s; promote to go on, or abort", result.message)
	}
	return result.verdict == passed
}

// pause shows a pause in status, in place of any other, unless its promote has already come.
func (p *pass) pause(reason v1alpha1.PauseReason) {
	s := p.status
	p.paused = true
	if !s.ControllerPause || s.PauseReason != reason {
		s.ControllerPause, s.PauseReason = true, reason
		s.PauseConditions = []v1alpha1.PauseCondition{{Reason: reason, StartTime: p.timestamp()}}
		p.event("RolloutPaused", "Paused the release of %s (%s)", p.latest.name, reason)
	}
}

func (p *pass) promoted(reason v1alpha1.PauseReason) bool {
	s := p.status
	return s.ControllerPause && s.PauseReason == reason && len(s.PauseConditions) == 0
}

func (p *pass) clearPause() {
	p.status.ControllerPause, p.status.PauseReason, p.status.PauseConditions = false, "", nil
}

// leaveFinishedPause comes before the wishes, so that a promote reaches the router with no status write between.
func (p *pass) leaveFinishedPause() {
	if !p.stepping() || p.held() || p.undecided || p.index() == len(p.steps) {
		return
	}
	if pause := p.steps[p.index()].pause; pause != nil && (p.promoted(pause.reason) || (p.timeIsUp(pause) && !p.guardProlongsPause())) {
		p.setIndex(p.index() + 1)
	}
}

func (p *pass) timeIsUp(pause *pause) bool {
	if pause.duration == nil {
		return false
	}
	conditions := p.status.PauseConditions
	return *pause.duration == 0 ||
		(len(conditions) > 0 && conditions[0].Reason == pause.reason && p.elapsed(conditions[0].StartTime.Time, *pause.duration))
}

// advance notes in status that a wish has come true. The next wish waits for the next pass, when
// that is stored: a controller that dies in between finds the router where status says it is.
func (p *pass) advance() {
	switch {
	case p.status.Abort:
		_ = p.allArrived() && p.finalizeHooksDone()
	case p.held() && p.stable != nil:
		return
	case p.undecided:
	case p.spec.Traffic != nil:
		p.followManualTraffic()
	case p.stable == p.latest:
		_ = p.allArrived() && p.finalizeHooksDone()
	case p.index() < len(p.steps):
		p.runStep()
	case p.allArrived() && p.guardSatisfied():
		p.promote(p.latest)
		p.finalizeHooksDone()
	}
	if !p.paused {
		p.clearPause()
	}
}

func (p *pass) runStep() {
	if step := p.steps[p.index()]; step.pause == nil {
		if !p.stepDone(step) {
			return
		}
		p.setIndex(p.index() + 1)
	}
	if p.index() < len(p.steps) && p.steps[p.index()].pause != nil {
		p.enterPause(p.steps[p.index()].pause)
	} else {
		p.waitFor(theNextPass, "starting")
	}
}

func (p *pass) stepDone(step step) bool {
	switch {
	case step.gate:
		partition := p.spec.Strategy.Batches.BatchPartition
		if partition != nil && step.batch > *partition {
			return p.waitFor(aPerson, "batchPartition is %d; raise it to %d to go on", *partition, step.batch)
		}
		return true
	case step.hook != nil:
		return p.hookSucceeded(step.hook, hookPhases[step.hook.Type], p.index())
	case step.analysis != nil:
		result := p.analyse(*step.analysis)
		if result.verdict == running {
			return p.waitFor(aCheck, "%s", result.message)
		}
		return p.heed(result, v1alpha1.InconclusiveAnalysisRun, func() { p.waive(*step.analysis) })
	case step.experiment != nil:
		return p.experimentDone(step.experiment)
	}
	return p.canaryArrived() && (step.weight == nil || p.guardSatisfied())
}

func (p *pass) enterPause(pause *pause) {
	if p.timeIsUp(pause) && (!p.guardProlongsPause() || p.guardSatisfied()) {
		p.waitFor(theNextPass, "starting")
		return
	}
	p.pause(pause.reason)
	at := fmt.Sprintf("paused with %s at %s", p.latest.name, p.latest.weight)
	if p.timeIsUp(pause) || pause.duration == nil { // the call also sets the timer
		p.waitFor(aPerson, "%s; promote to go on", at)
	} else {
		p.waitFor(aPerson, "%s for %s", at, *pause.duration)
	}
}

func (p *pass) guardSatisfied() bool {
	return p.guardWait == "" || p.waitFor(aCheck, "%s", p.guardWait)
}

func (p *pass) followManualTraffic() {
	if !p.allArrived() {
		return
	}
	all := p.find(func(r *revision) bool { return r.weight == traffic.Full })
	if all != nil && all != p.stable && (all != p.latest || p.guardSatisfied()) {
		p.promote(all)
	}
}

func (p *pass) promote(r *revision) {
	s := p.status
	if p.stable != nil && p.pingPong() != nil {
		s.Canary.StablePingPong = otherPingPong[s.Canary.StablePingPong]
	}
	s.StableRS, s.PreviousStableRS = r.hash, s.StableRS
	s.PromoteFull, s.HandoverWeight = false, 0
	// After a switch back by spec.traffic, the latest revision has all its steps before it again.
	if r != p.latest {
		p.setIndex(0)
	}
	p.event("RolloutCompleted", "%s is now stable", r.name)
	// The user's Services learn of their new roles in the next pass. Until then the release is not over.
	for _, d := range p.destinations {
		if !d.routed && d.selects != r {
			p.waitFor(theNextPass, "pointing the Service %s at %s", d.name, r.name)
		}
	}
}
