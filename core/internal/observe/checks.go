package observe

import (
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// GuardProblem says why the guard cannot read any Skipper, or is "".
func (o *Observed) GuardProblem() string {
	switch {
	case o.Spec.Guard == nil:
	case !o.Route.AsksSkippers:
		return "the controller knows no Skipper: start it with --skipper-url or --skipper-service"
	case o.Guard != nil && !o.Guard.Seeing:
		return o.Guard.Problem
	}
	return ""
}

// checkHold keeps a release where it is while its checks could measure nothing. A person may still set a weight or promote fully.
func (o *Observed) checkHold() *Hold {
	if o.Latest == nil || !o.Releasing() || o.Spec.Traffic != nil || !spec.HasChecks(o.Spec.RolloutSpec) {
		return nil
	}
	stored := o.Stored
	isNew := stored.CurrentPodHash != o.Latest.Hash
	switch {
	case isNew && o.SkipsSteps(), !isNew && (stored.Abort || stored.PromoteFull):
		return nil
	case o.Demand.Pods == 0:
		return &Hold{ForChecks: true, Phase: v1alpha1.Paused, Reason: "RolloutPaused", Message: "the release's checks have no pod to measure; scale up, or promote fully"}
	case o.Spec.Guard == nil || (o.Guard != nil && o.Guard.Seeing) || (!isNew && o.Latest.Weight+o.Latest.Asked() > 0):
		return nil
	}
	// The guard must have read a Skipper before the first weight. What it found between releases may have been mended since.
	if problem := o.GuardProblem(); problem != "" && (o.Guard == nil || o.Guard.Attempt > 0 || !o.Route.AsksSkippers) {
		return &Hold{ForChecks: true, Phase: v1alpha1.Degraded, Reason: "GuardCannotWork", Message: "the guard cannot work, so the release is held: " + problem + "; mend that, remove spec.guard, or promote fully"}
	}
	return &Hold{ForChecks: true, Phase: v1alpha1.Progressing, Reason: "Progressing", Message: "the guard is reading Skipper's metrics"}
}
