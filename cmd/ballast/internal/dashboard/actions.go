package dashboard

import (
	"context"
	"slices"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// action is a command that a page can offer.
type action struct {
	Name, Label string
	// Style is the class of its button.
	Style string
	// GoesBack says that it works at any step of the release that was shown, and waits for no other command.
	GoesBack    bool
	NeedsReason bool
	// needs are rights beside getRollout.
	needs   []right
	canAct  func(*rollout) bool
	foresee func(*rollout, order) (string, error)
	run     func(context.Context, Commands, order) (string, error)
}

// actions are in the order of their buttons.
var actions = []*action{
	{
		Name: "pass-freeze", Label: "Pass the Freeze", NeedsReason: true, needs: []right{patchStatus, listReplicaSets},
		canAct:  func(r *rollout) bool { return r.Status.Freeze != nil },
		foresee: always((*rollout).afterPassFreeze), run: byRolloutName(Commands.PassFreeze),
	},
	{
		Name: "resume", Label: "Resume", Style: "primary", needs: []right{patchSpec},
		canAct:  func(r *rollout) bool { return r.Spec.Paused },
		foresee: always((*rollout).afterResume), run: byRolloutName(Commands.Resume),
	},
	{
		Name: "promote", Label: "Promote", Style: "primary", needs: []right{patchStatus},
		canAct:  func(r *rollout) bool { return r.stepping() && !r.Spec.Paused && len(r.Status.PauseConditions) > 0 },
		foresee: always((*rollout).afterPromote), run: byRolloutName(Commands.Promote),
	},
	{
		Name: "promote-full", Label: "Promote in full", needs: []right{patchStatus},
		canAct: func(r *rollout) bool {
			return r.stepping() && !r.Spec.Paused && r.reason() != v1alpha1.ReasonBehindLeader
		},
		foresee: always((*rollout).afterPromoteFull), run: byRolloutName(Commands.PromoteFull),
	},
	{
		Name: "hand-back", Label: "Hand back to the steps", needs: []right{patchSpec},
		canAct:  func(r *rollout) bool { return len(r.Spec.Traffic) > 0 },
		foresee: always((*rollout).afterHandBack), run: byRolloutName(Commands.HandBack),
	},
	{
		Name: "retry", Label: "Retry", Style: "primary", needs: []right{patchStatus},
		canAct:  func(r *rollout) bool { return r.Status.Abort && !r.held() },
		foresee: always((*rollout).afterRetry), run: byRolloutName(Commands.Retry),
	},
	rollback,
	{
		Name: "abort", Label: "Abort", Style: "danger", GoesBack: true, needs: []right{patchStatus},
		canAct:  func(r *rollout) bool { return r.underWay() || r.Status.OtherByHand() != "" && !r.Status.Abort },
		foresee: always((*rollout).afterAbort), run: byRolloutName(Commands.Abort),
	},
	setWeight,
}

var rollback = &action{
	Name: "rollback", Label: "Roll back", Style: "danger", GoesBack: true, needs: []right{patchStatus, listReplicaSets},
	canAct:  func(r *rollout) bool { return r.Status.PreviousStableRS != "" && r.Status.RolledBackFrom == "" },
	foresee: func(r *rollout, o order) (string, error) { return r.afterRollback(o.revision), nil },
	run: func(ctx context.Context, c Commands, o order) (string, error) {
		return c.Rollback(ctx, o.namespace, o.name, o.revision)
	},
}

// setWeight has a form beside each revision, in place of a button.
var setWeight = &action{
	Name: "set-weight", needs: []right{patchSpec, listReplicaSets},
	canAct: func(r *rollout) bool {
		routed := r.Spec.Ingress != nil || r.Spec.RouteGroup != nil || r.Spec.ExternalIngress != nil
		return routed && len(r.Status.Traffic) > 1 && !r.Status.Abort && r.Status.RolledBackFrom == "" && !r.held()
	},
	foresee: func(r *rollout, o order) (string, error) { return r.afterSetWeight(o.revision, o.weight) },
	run: func(ctx context.Context, c Commands, o order) (string, error) {
		return c.SetWeight(ctx, o.namespace, o.name, o.revision, o.weight)
	},
}

func always(foresee func(*rollout) string) func(*rollout, order) (string, error) {
	return func(r *rollout, _ order) (string, error) { return foresee(r), nil }
}

func byRolloutName(method func(Commands, context.Context, string, string) (string, error)) func(context.Context, Commands, order) (string, error) {
	return func(ctx context.Context, c Commands, o order) (string, error) {
		return method(c, ctx, o.namespace, o.name)
	}
}

func (r *rollout) underWay() bool {
	return r.Status.CurrentPodHash != r.Status.StableRS && r.Status.StableRS != "" && !r.Status.Abort
}

// stepping reports whether the steps set the weights, and no hold stops them.
func (r *rollout) stepping() bool { return r.underWay() && len(r.Spec.Traffic) == 0 && !r.held() }

// held reports whether the controller would refuse to go forward.
func (r *rollout) held() bool { return r.Status.Freeze != nil || r.heldBySpec() }

func (r *rollout) heldBySpec() bool {
	return slices.Contains([]string{v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonTryingRoute, v1alpha1.ReasonCannotFollow}, r.reason())
}

// offers are the commands that can act now, and that the viewer has the rights for.
type offers struct {
	Buttons   []button
	SetWeight bool
	// WayBack is the hash that Roll back returns to.
	WayBack string
	// ViewOnly says that the viewer may send no command at all.
	ViewOnly bool
}

type button struct {
	*action
	Label string
	// Question says what the weights will be.
	Question string
}

func offersFor(r *rollout, lacking []right) offers {
	o := offers{WayBack: r.Status.PreviousStableRS, ViewOnly: true}
	for _, a := range actions {
		if slices.ContainsFunc(lacking, func(lacked right) bool { return lacked == getRollout || slices.Contains(a.needs, lacked) }) {
			continue
		}
		if o.ViewOnly = false; r.DeletionTimestamp != nil || !a.canAct(r) {
			continue
		}
		if a == setWeight {
			o.SetWeight = true
			continue
		}
		b := button{action: a, Label: a.Label}
		b.Question, _ = a.foresee(r, order{revision: o.WayBack}) // only a weight can be wrong
		if a == rollback {
			b.Label += " to " + r.revision(o.WayBack).Name()
		}
		o.Buttons = append(o.Buttons, b)
	}
	return o
}
