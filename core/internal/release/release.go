// Package release is the second phase of a decision. It finds where the release stands, after what
// people have done since status was written, and after the checks that run beside the steps.
package release

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/guard"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Position is where a release stands. It is a value: progress goes on from a copy.
type Position struct {
	State
	// Blocked, if set, keeps every step from ending: a check waits for a person, or has yet to start.
	Blocked *wait.Wait
	// GuardWait, if set, keeps the release at its weight: the guard cannot tell yet.
	GuardWait *wait.Wait
	// Unmeasured, if set, keeps the latest revision from getting all requests and from becoming stable: a check has yet to pass it (P12).
	Unmeasured *wait.Wait
	// Serving says that the latest revision has a ready pod, and a weight or a route.
	Serving bool
	// PauseStays says that something still needs the pause in State.
	PauseStays bool

	// Watch asks for evidence for the guard, and Starts for AnalysisRuns.
	Watch    *compare.Watch
	Starts   []RunStart
	Events   []event.Event
	Followup wait.Followup

	o *observe.Observed
}

// Resume returns where the release stands now.
func Resume(o *observe.Observed) Position {
	p := Position{State: load(o.Stored, o.Roles), o: o}
	p.obeyCommands()
	p.abortWithLeader()
	p.applyChecks()
	p.leaveFinishedPause()
	p.Unmeasured = p.unmeasured()
	return p
}

// Stepping reports whether the steps decide the weights.
func (p *Position) Stepping() bool {
	return p.o.Releasing() && !p.Abort.Active && !p.ManualTraffic
}

// CurrentStep returns the step under way, or nil after the last.
func (p *Position) CurrentStep() *spec.Step {
	if p.Step == len(p.o.Steps) {
		return nil
	}
	return &p.o.Steps[p.Step]
}

// Unrecorded reports whether status has yet to show the weights on the route, or an abort. Until it
// does, no weight moves and no drain ends, so a lost status write can lose nothing.
func (p *Position) Unrecorded() bool {
	return p.o.Unrecorded || (p.Abort.Active && !p.o.Stored.Abort)
}

// Tell adds events.
func (p *Position) Tell(events ...event.Event) {
	p.Events = slices.Concat(p.Events, events)
}

// AbortFor aborts the release for what a check has found.
func (p *Position) AbortFor(by v1alpha1.Agent, finding string) {
	p.abort(v1alpha1.Origin{By: by, Reason: wait.Shorten(finding, v1alpha1.MaxReasonLength)}, finding)
}

func (p *Position) abortWithLeader() {
	if lead := p.o.Lead; lead != nil && lead.Aborted && !p.Abort.Active {
		p.AbortFor(v1alpha1.ByLeader, lead.Message)
		p.HeldWeight = nil
	}
}

func (p *Position) abort(origin v1alpha1.Origin, why string) {
	if p.Abort.At == nil {
		p.Abort.At, p.Origin = ptr.To(p.o.Now.Whole()), origin
		p.Tell(event.Warning("RolloutAborted", "Aborted the release of %s: %s (%s)", p.o.Latest.Name, why, v1alpha1.Origin{By: origin.By}))
	}
	p.Abort.Active, p.Abort.Message, p.PromoteFull, p.HandoverWeight = true, why, false, 0
	p.GoToStep(0)
	p.Pause = Pause{}
}

// notePromote tells of a promote that takes effect now.
func (p *Position) notePromote(verb v1alpha1.Verb, how string) {
	p.Origin = p.o.Senders.Promoter(verb)
	p.Tell(event.Normal("RolloutPromoted", "Promoted %s %s (%s)", p.o.Latest.Name, how, p.Origin))
}

// PauseFor shows a pause in status, in place of any other. One that is there already keeps its start, and its promote.
func (p *Position) PauseFor(reason v1alpha1.PauseReason) {
	p.PauseStays = true
	if !p.Pause.Active || p.Pause.Reason != reason {
		p.Pause = Pause{Active: true, Reason: reason, Conditions: []v1alpha1.PauseCondition{{Reason: reason, StartTime: p.o.Now.Micro()}}}
		p.Tell(event.Normal("RolloutPaused", "Paused the release of %s (%s)", p.o.Latest.Name, reason))
	}
}

// Clock is the time that counts for pauses, experiments and the guard's wait for data.
func (p *Position) Clock() wait.Clock {
	return wait.Clock{Now: p.o.Now, StoppedAt: p.WithoutWeightSince}
}

// PauseTimer is the time of a pause step. It is never over for one without a duration, or one that has not begun.
func (p *Position) PauseTimer(pause spec.Pause) wait.Timer {
	switch conditions := p.Pause.Conditions; {
	case pause.Duration == nil:
	case *pause.Duration == 0:
		return wait.Timer{Over: true}
	case len(conditions) > 0 && conditions[0].Reason == pause.Reason:
		return p.Clock().Timer(conditions[0].StartTime.Time, *pause.Duration)
	}
	return wait.Timer{}
}

// leaveFinishedPause comes before anything is chosen, so that a promote reaches the router with no status write between.
func (p *Position) leaveFinishedPause() {
	step := p.CurrentStep()
	if !p.Stepping() || p.o.Held() || p.Blocked != nil || step == nil || step.Kind != spec.PauseStep {
		return
	}
	promoted := p.Pause.Promoted(step.Pause.Reason)
	if promoted && p.GuardWait != nil && p.Guard.Cleared {
		p.Guard = guard.Waive(p.Guard)
	}
	switch {
	case promoted:
		p.notePromote(v1alpha1.VerbPromote, "past "+spec.DescribeStep(p.o.Spec.RolloutSpec, p.o.Steps, p.Step))
	case p.PauseTimer(step.Pause).Over && !p.GuardProlongsPause():
		p.Origin = v1alpha1.Origin{}
	default:
		return
	}
	p.GoToStep(p.Step + 1)
}
