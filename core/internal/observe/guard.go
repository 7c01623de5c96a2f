package observe

import "github.com/ballast-rollouts/ballast/core/v1alpha1"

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

// guardHold keeps a release from its first weight until the guard has read a Skipper. A person may still set or promote one.
func (o *Observed) guardHold() *Hold {
	if o.Latest == nil || o.Spec.Guard == nil || !o.Releasing() || o.Spec.Traffic != nil || (o.Guard != nil && o.Guard.Seeing) {
		return nil
	}
	if stored := o.Stored; stored.CurrentPodHash != o.Latest.Hash {
		if o.SkipsSteps() {
			return nil
		}
	} else if stored.Abort || stored.PromoteFull || o.Latest.Weight > 0 || o.Latest.Asked() > 0 {
		return nil
	}
	if problem := o.GuardProblem(); problem != "" {
		return &Hold{v1alpha1.Degraded, "GuardCannotWork", "the guard cannot work, so the release is held: " + problem + "; mend that, remove spec.guard, or promote fully"}
	}
	return &Hold{v1alpha1.Progressing, "Progressing", "the guard is reading Skipper's metrics"}
}
