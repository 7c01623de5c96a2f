package observe

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// The pods behind spec.takeOver are a revision without a ReplicaSet. Like any other it has a Service of Ballast's, with the
// ports that the route names, so routes, probes and the guard need know nothing of it, and the user's Service may go at any time.

// TakenOver reports whether the revision is the pods behind spec.takeOver, which Ballast neither starts nor stops.
func (r *Revision) TakenOver() bool {
	return r.Hash == v1alpha1.TakenOver
}

// TakingOver reports whether those pods are stable.
func (o *Observed) TakingOver() bool {
	return o.Stable != nil && o.Stable.TakenOver()
}

// addTakenOver adds that revision before it has a Service, and for as long as it is stable or a rollback could return to it.
func (o *Observed) addTakenOver() {
	stable := o.Stored.StableRS
	wanted := stable == v1alpha1.TakenOver ||
		(o.Spec.TakeOver != nil && (stable == "" || (o.Stored.PreviousStableRS == v1alpha1.TakenOver && len(readyOldPods(o.Snapshot)) > 0)))
	if wanted && o.Revisions.ByHash(v1alpha1.TakenOver) == nil {
		o.Revisions = o.Revisions.With(&Revision{Revision: names.Revision{Name: names.Child(o.Rollout.Name, v1alpha1.TakenOver), Hash: v1alpha1.TakenOver}})
	}
}

// placeTakenOver makes it stable unless the Rollout has served already. Until it has, removing the field takes that back.
// So it does once the old pods have gone too: nothing would ever bring them back.
func (o *Observed) placeTakenOver() {
	switch {
	case o.Revisions.Serve():
		successor := o.Revisions.Newest(func(r *Revision) bool { return r.Weight == traffic.Full && r.Ready > 0 && !r.Temporary() })
		if o.Spec.TakeOver == nil && o.TakingOver() && o.Stable.Service != nil && o.Stable.Ready == 0 && successor != nil {
			o.Stable, o.Roles.Stable = successor, successor.Hash
		}
	case o.Spec.TakeOver != nil && o.Stored.StableRS == "" && o.Stable == nil:
		o.Stable, o.Roles.Stable = o.Revisions.ByHash(v1alpha1.TakenOver), v1alpha1.TakenOver
	case o.Spec.TakeOver == nil && o.TakingOver() && o.Stable.Service == nil:
		o.Stable, o.Roles.Stable = nil, ""
	}
}

// takeOverHold keeps the steps from beginning before Ballast's route leads to the old pods, and from passing with no pod of its own.
func (o *Observed) takeOverHold() *Hold {
	if o.TakingOver() && o.Demand.Pods == 0 {
		return &Hold{Phase: v1alpha1.Paused, Reason: "TakingOver", Message: "the old pods keep all requests until spec.replicas is above 0"}
	}
	if !o.TakingOver() || o.Revisions.Serve() {
		return nil
	}
	message := wait.Join("taking over the route: waiting for "+o.Stable.Name+" to reach the old pods", o.Route.Probes[o.Stable.Name].Reason)
	return &Hold{Phase: v1alpha1.Progressing, Reason: "TakingOver", Message: message}
}

func unusableTakeOver(o *Observed) field.ErrorList {
	if !o.TakingOver() || o.Spec.TakeOver == nil {
		return nil
	}
	// Once the revision has its Service, that goes on as it is.
	if problem := o.OldPods.problem; problem != nil && o.Stable.Service == nil {
		return field.ErrorList{problem}
	}
	// A route that stays ahead would send the new pods requests that no step has allowed.
	if o.Route.Outranked != "" && o.Latest.Replicas == 0 {
		return field.ErrorList{field.Forbidden(field.NewPath("spec", "takeOver"), o.Route.Outranked+": give the Rollout's route the same paths and path types")}
	}
	return nil
}

// takenOverSettings lead every port that a route names to the old pods, by the protocol that the first route had.
func (o *Observed) takenOverSettings(r *Revision) (settings *Settings, list []ports.Port) {
	stored := r.storedSettings()
	settings = &Settings{Protocol: cmp.Or(stored.Protocol, spec.BackendProtocol(o.Rollout, o.Options)), Bounds: boundsOf(o.Spec.Autoscaler)}
	if o.OldPods.Known {
		list, settings.Targets = o.portsOf(r).AllTo(o.OldPods.Port, stored.Targets)
	}
	return settings, list
}
