package release

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// obeyCommands takes in what the user has done since status was written: a new template, new steps,
// an abort, a retry, a full promotion, or the end of spec.traffic. All of that is stored in the
// Rollout, so a pass whose status is lost is followed by one that concludes the same.
func (p *Position) obeyCommands() {
	o := p.o
	// A different hash counts only if the spec has changed: an upgrade may hash differently.
	// A spec that was rejected changes when it is accepted, which may need no edit.
	if p.StepsHash = o.Digests.Steps; p.StepsHash == "" || o.Rejection != nil {
		p.StepsHash = spec.StepsHash(o.Spec.RolloutSpec)
	}
	stepsChanged := (o.SpecChanged() || observe.WasRejected(o.Stored)) && p.StepsHash != o.Stored.CurrentStepHash
	switch {
	case p.Latest != o.Latest.Hash:
		p.Latest, p.Abort.Active, p.PromoteFull = o.Latest.Hash, false, false
		p.startSteps()
		if o.SkipsSteps() {
			p.PromoteFull = o.Spec.Traffic == nil
			p.GoToStep(len(o.Steps))
		}
		p.Tell(event.Normal("RolloutUpdated", "Releasing %s", o.Latest.Name))
	case p.Abort.At != nil && !p.Abort.Active:
		p.startSteps()
		p.Tell(event.Normal("RolloutRetried", "Retrying the release of %s", o.Latest.Name))
	case stepsChanged && !p.Abort.Active && o.Releasing():
		p.startSteps()
	}

	// The steps take over again only after a hold, since they would bring their routes and experiments back.
	waitsForHold := p.ManualTraffic && o.Held() && o.Releasing() && !p.Abort.Active
	if p.ManualTraffic && o.Spec.Traffic == nil && !waitsForHold {
		p.handBackToSteps()
	}
	if p.ManualTraffic = o.Spec.Traffic != nil || waitsForHold; p.ManualTraffic {
		p.ExperimentStartedAt = nil // its revisions go, so it starts anew
	}

	switch {
	case !o.Releasing(): // there is nothing to compare with or to go back to
		p.Abort, p.PromoteFull, p.HandoverWeight = Abort{}, false, 0
		p.GoToStep(len(o.Steps))
	case p.Abort.Active:
		p.AbortFor(cmp.Or(p.Abort.Message, ByRequest))
	case p.PromoteFull && !o.Held():
		p.GoToStep(len(o.Steps))
	default:
		p.GoToStep(min(p.Step, len(o.Steps)))
	}

	if !o.Held() || p.Abort.Active || !o.Releasing() {
		p.HeldWeight = nil
	} else if p.HeldWeight == nil {
		p.HeldWeight = ptr.To(o.Latest.Weight.Percent())
	}
}

func (p *Position) startSteps() {
	p.Attempt++
	p.Step, p.Pause, p.Abort = 0, Pause{}, Abort{}
	p.HandoverWeight, p.HeldWeight, p.ExperimentStartedAt, p.Batches = 0, nil, nil, nil
	if p.o.Spec.Strategy.Batches != nil && p.o.Releasing() {
		p.Batches = &v1alpha1.BatchesStatus{}
	}
}

// handBackToSteps resumes at the step that was waiting or, if that would raise the weight, at the last one that
// would not. With steps of 10% and 50%, a release that was at 50% and was set to 30% by hand goes on from the first.
func (p *Position) handBackToSteps() {
	p.HandoverWeight = p.o.Latest.Recorded.Weight
	reached := 0
	for i, step := range p.o.Steps[:min(p.Step+1, len(p.o.Steps))] {
		if step.Kind != spec.WeightStep {
			continue
		}
		if step.Weight > traffic.FromPercent(p.HandoverWeight) {
			p.GoToStep(reached)
			return
		}
		reached = i
	}
}
