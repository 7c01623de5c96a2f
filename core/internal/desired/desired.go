// Package desired is the third phase of a decision. It says which weights, routes and sizes the release
// asks for, whether or not they are safe yet.
package desired

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Desired is what the Rollout should become. Its weights sum to 100%.
type Desired struct {
	// Revisions are the observed ones, and those of an experiment that is to start.
	Revisions observe.Revisions
	targets   map[*observe.Revision]Target
	// Routes are the header and mirror routes to the latest revision.
	Routes []traffic.ManagedRoute
	// Cause says what asks for the weights, such as "step 2/5" or "abort".
	Cause   string
	Origin  v1alpha1.Origin
	Restart Restart
	// WayBack is the revision that an abort or a rollback returns to at once, or nil.
	WayBack *observe.Revision

	// Behind is set if the release asks for more than spec.follows allows.
	Behind *observe.Lead
	// Withheld says so too, or that a hold or spec.traffic keeps from the new code all that its step would give it.
	Withheld bool
	// Aborted, Stepping and Unrecorded are the release's.
	Aborted, Stepping, Unrecorded bool
	Followup                      wait.Followup
}

// Target is what is desired for one revision. The zero value is no requests and no pods.
type Target struct {
	Weight   traffic.Weight
	Replicas int32
	Sizing   Sizing
	// MayBeUnready is how many of the pods need not be ready.
	MayBeUnready int32
	// Extra is pods beyond Replicas, for a restart.
	Extra int32
	// NoTrafficSince is when spec.traffic stopped giving it weight.
	NoTrafficSince *metav1.MicroTime
}

// Sizing says where a Target's Replicas come from.
type Sizing int

// The sizings.
const (
	// ForWeight is the pods that its weight needs.
	ForWeight Sizing = iota
	// ForAllRequests is the pods for 100%, before it has that.
	ForAllRequests
	// ByUser is a size that a step names. The revision carries its weight once all of it is ready.
	ByUser
	// Idle keeps the pods that it has.
	Idle
	// KeptAfterAbort keeps them too, because the user has asked for that.
	KeptAfterAbort
)

// Explicit reports whether the user chose the size, so that no weight or autoscaler changes it.
func (t Target) Explicit() bool { return t.Sizing == ByUser || t.Sizing == KeptAfterAbort }

// Idle reports whether the revision merely keeps the pods that it has.
func (t Target) Idle() bool { return t.Sizing == Idle || t.Sizing == KeptAfterAbort }

// Of returns what is desired for a revision.
func (d *Desired) Of(r *observe.Revision) Target {
	return d.targets[r]
}

// Superseded reports whether a revision is a canary that another has replaced, and still has weight.
func (d *Desired) Superseded(o *observe.Observed, r *observe.Revision) bool {
	return r.Weight > 0 && d.Of(r).Weight == 0 && r != o.Stable && r != o.Latest
}

// For returns what a release asks for at its position.
func For(o *observe.Observed, position *release.Position) *Desired {
	exposure := requested(o, position)
	if o.Held() {
		exposure = exposure.held(o, position)
	}
	exposure, behind := exposure.behind(o)
	d := &Desired{
		Revisions: o.Revisions, targets: map[*observe.Revision]Target{}, Routes: exposure.routes, Cause: exposure.cause, Origin: position.Origin,
		Aborted: position.Abort.Active, Stepping: position.Stepping(), Unrecorded: position.Unrecorded(), WayBack: wayBack(o, position),
	}
	d.Behind, d.Withheld = behind, behind != nil || withheld(o, position)
	switch exposure.source {
	case allForOne:
		d.sizeAllForOne(o, exposure)
	case byHand, frozen:
		d.sizeByHand(o, exposure)
	case bySteps:
		d.sizeBySteps(o, position, exposure)
	}
	d.leaveOldPodsAlone(o)
	d.leaveToAutoscalers(o)
	d.addRestart(o)
	return d
}

func wayBack(o *observe.Observed, position *release.Position) *observe.Revision {
	earlier := o.Latest.Hash == o.Roles.PreviousStable ||
		(o.Spec.RollbackWindow != nil && o.Releasing() && (o.Latest.Number < o.Stable.Number || len(o.Latest.EarlierNumbers) > 0))
	switch {
	case position.Abort.Active || (o.Stable == o.Latest && !position.ManualTraffic):
		return o.Stable
	case earlier && position.Stepping() && position.CurrentStep() == nil && !position.KeepsSplit():
		return o.Latest
	}
	return nil
}
