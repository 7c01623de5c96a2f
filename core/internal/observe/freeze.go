package observe

import (
	"fmt"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// FreezeState is what the Freezes mean for a Rollout now. It is zero while there is nothing for one to hold.
type FreezeState struct {
	// Holding is the Freeze that ends last, of those that nobody has passed, or nil.
	Holding *v1alpha1.RolloutFreeze
	// Problem is what is wrong with that Freeze.
	Problem string
	// Pass is the stored one, for as long as it applies.
	Pass *v1alpha1.FreezePass
	// Active lists the UIDs of all that are in force, passed or not.
	Active []string

	followup wait.Followup
}

// freezeState goes by the template in the spec, since that is what a person passes.
func (o *Observed) freezeState() (f FreezeState) {
	if pass := o.Stored.FreezePass; pass != nil && pass.Template == o.appliedTemplate {
		f.Pass = pass
	}
	var last freeze.State
	for _, rule := range o.Freezes {
		state := rule.At(o.Now.Time)
		if f.followup = f.followup.And(wait.Followup{WakeAt: state.Changes}); !state.Active {
			continue
		}
		f.Active = append(f.Active, string(rule.UID))
		passed := f.Pass != nil && slices.Contains(f.Pass.Freezes, string(rule.UID))
		endsLater := !last.Changes.IsZero() && (state.Changes.IsZero() || state.Changes.After(last.Changes))
		if !passed && (f.Holding == nil || endsLater) {
			last, f.Problem = state, rule.Problem()
			f.Holding = &v1alpha1.RolloutFreeze{Name: rule.Name, Reason: rule.Spec.Reason, Until: state.Time(), Template: o.appliedTemplate}
		}
	}
	return f
}

// settleFreeze drops it all if no other revision than stable is asked for, so that a Rollout at rest stays Healthy and a pass ends with its release.
func (o *Observed) settleFreeze() {
	if len(o.Freezes) == 0 && o.Freeze.Pass == nil {
		return
	}
	waits := o.TemplateWaits()
	byHand := !o.RolledBack() && slices.ContainsFunc(o.Spec.Traffic, func(target v1alpha1.TrafficTarget) bool {
		return target.Weight > 0 && o.Lookup(target.Revision.String()) != o.Stable
	})
	if o.Stable == nil || (!waits && !o.Releasing() && !byHand) {
		o.Freeze = FreezeState{}
	}
	if o.Followup = o.Followup.And(o.Freeze.followup); o.Freeze.Holding != nil {
		o.Freeze.Holding.TemplateWaits = waits
	}
}

func (f FreezeState) hold() *Hold {
	if f.Holding == nil {
		return nil
	}
	return &Hold{Phase: v1alpha1.Paused, Reason: v1alpha1.ReasonFrozen, Message: f.Message() + "; ballast pass-freeze lets this release through"}
}

// Message says which Freeze holds the release, and until when. One must.
func (f FreezeState) Message() string {
	holding := f.Holding
	text := "frozen by " + holding.Name + " until further notice"
	switch {
	case holding.Name == "":
		text = "frozen, since the Freezes cannot be read"
	case holding.Until != nil:
		text = fmt.Sprintf("frozen by %s until %s", holding.Name, holding.Until.UTC().Format(time.RFC3339))
	}
	if holding.Reason != "" {
		text += ": " + holding.Reason
	}
	var problem, waits string
	if f.Problem != "" {
		problem = "mend this: " + f.Problem
	}
	if holding.TemplateWaits {
		waits = "the new template waits"
	}
	return wait.Join(text, problem, waits)
}
