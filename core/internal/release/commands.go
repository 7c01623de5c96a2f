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

// obeyCommands takes in what the user has done since status was written: a new template, new steps, an abort,
// a rollback, a retry, a full promotion, or an edit of spec.traffic. All of that is stored in the
// Rollout, so a pass whose status is lost is followed by one that concludes the same.
func (p *Position) obeyCommands() {
	o := p.o
	p.followRollback()
	p.startAttempt()
	p.followTraffic()

	switch {
	case !o.Releasing(): // there is nothing to compare with or to go back to
		p.Abort, p.PromoteFull, p.HandoverWeight = Abort{}, false, 0
		p.GoToStep(len(o.Steps))
	case p.Abort.Active:
		person := o.Senders.Of(v1alpha1.VerbAbort)
		p.abort(person, cmp.Or(p.Abort.Message, ByRequestOf(person)))
	case p.PromoteFull && !o.Held():
		if p.Step < len(o.Steps) || o.Senders.Taken(v1alpha1.VerbPromoteFull) != nil {
			p.notePromote(v1alpha1.VerbPromoteFull, "in full")
		}
		p.GoToStep(len(o.Steps))
	default:
		p.GoToStep(min(p.Step, len(o.Steps)))
	}

	if !o.Held() || p.Abort.Active || (!o.Releasing() && !p.ManualTraffic) {
		p.HeldWeight = nil
	} else if p.HeldWeight == nil {
		p.HeldWeight = ptr.To(o.Latest.Weight.Percent())
	}
}

func (p *Position) followRollback() {
	o := p.o
	if c := o.Senders.Taken(v1alpha1.VerbRollback); c != nil && o.Stable != nil {
		p.Tell(event.Warning("RolloutRolledBack", "Rolled back to %s (%s)", o.Stable.Name, c.Origin()))
	}
	if p.RolledBackFrom = o.RolledBackFrom(); p.RolledBackFrom != "" && p.Abort.At != nil {
		p.Abort.Active = true // a retry would find no fixed name for stable yet
	}
}

// startAttempt begins the steps for a new template, a retry or new steps.
func (p *Position) startAttempt() {
	o := p.o
	// A different hash counts only if the spec has changed: an upgrade may hash differently.
	// A spec that was rejected changes when it is accepted, which may need no edit.
	if p.StepsHash = o.Digests.Steps; p.StepsHash == "" || o.Rejection != nil {
		p.StepsHash = spec.StepsHash(o.Spec.RolloutSpec)
	}
	stepsChanged := (o.SpecChanged() || observe.WasRejected(o.Stored)) && p.StepsHash != o.Stored.CurrentStepHash
	switch {
	case p.Latest != o.Latest.Hash:
		p.Latest, p.Abort.Active, p.PromoteFull, p.TrafficPredatesRetry = o.Latest.Hash, false, false, false
		p.startSteps()
		if o.SkipsSteps() {
			p.PromoteFull = o.Spec.Traffic == nil
			p.GoToStep(len(o.Steps))
		}
		sender, by := o.Senders.Author(), ""
		if sender.User+sender.Reason != "" {
			by = " (" + sender.String() + ")"
		}
		if o.Stored.RolledBackFrom == "" && (p.PromoteFull || o.Stable == o.Latest) { // no step comes between the edit and the weights
			p.Origin = sender
		}
		p.Tell(event.Normal("RolloutUpdated", "Releasing %s%s", o.Latest.Name, by))
	case p.Abort.At != nil && !p.Abort.Active:
		p.startSteps()
		p.Origin, p.TrafficPredatesRetry = o.Senders.Of(v1alpha1.VerbRetry), o.Spec.Traffic != nil
		p.Tell(event.Normal("RolloutRetried", "Retrying the release of %s (%s)", o.Latest.Name, p.Origin))
	case (stepsChanged || o.Stored.StableRS == "" && o.TakingOver()) && !p.Abort.Active && o.Releasing():
		p.startSteps()
	}
}

// followTraffic lets spec.traffic or the steps set the weights.
func (p *Position) followTraffic() {
	o := p.o
	edited := o.TrafficEdited()
	if edited && p.Attempt == o.Stored.Attempt {
		p.TrafficPredatesRetry = false
	}
	if resumed := o.Senders.Of(v1alpha1.VerbResume).User != ""; (edited || resumed) && !p.Abort.Active && p.RolledBackFrom == "" {
		p.Origin = o.Senders.Of(v1alpha1.VerbSetWeight, v1alpha1.VerbHandBack, v1alpha1.VerbResume)
	}
	// The steps take over again only after a hold, since they would bring their routes and experiments back.
	waitsForHold := p.ManualTraffic && o.Held() && o.Releasing() && !p.Abort.Active
	if p.ManualTraffic && o.Spec.Traffic == nil && !waitsForHold {
		p.handBackToSteps()
	}
	if p.ManualTraffic = (o.Spec.Traffic != nil && p.RolledBackFrom == "") || waitsForHold; p.ManualTraffic {
		p.ExperimentStartedAt = nil // its revisions go, so it starts anew
		p.Origin.By = cmp.Or(p.Origin.By, v1alpha1.ByPerson)
	}
}

func (p *Position) startSteps() {
	p.Attempt++
	p.Step, p.Pause, p.Abort = 0, Pause{}, Abort{}
	if p.RolledBackFrom == "" {
		p.Origin = v1alpha1.Origin{}
	}
	p.HandoverWeight, p.HeldWeight, p.ExperimentStartedAt, p.Batches = 0, nil, nil, nil
	if p.o.Spec.Strategy.Batches != nil && p.o.Releasing() {
		p.Batches = &v1alpha1.BatchesStatus{}
	}
}

// handBackToSteps lets the steps go on from the weight that was set by hand.
func (p *Position) handBackToSteps() {
	if p.Attempt != p.o.Stored.Attempt && p.o.Stored.AbortedAt != nil {
		return // what it has yet to give back after an abort is nobody's choice
	}
	p.HandoverWeight = p.o.Latest.Recorded.Weight
	p.GoToStep(spec.StepToResume(p.o.Steps, p.Step, traffic.FromPercent(p.HandoverWeight)))
}
