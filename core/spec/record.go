package spec

import (
	"encoding/json"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Record returns what is kept of a spec once it has been accepted, so that the Rollout can go on under it when
// a later one is wrong. It leaves out what a revision has itself, and what takes effect even in a wrong spec.
func Record(accepted *v1alpha1.RolloutSpec) string {
	kept := *accepted
	kept.Template, kept.ConfigurationResources = nil, nil
	kept.Replicas, kept.Paused, kept.RestartAt, kept.Notifications = nil, false, nil, nil
	return k8s.JSON(&kept)
}

// UnderRecord returns a Rollout as it is to be run under a Record, or nil if that has been damaged.
func UnderRecord(applied *v1alpha1.Rollout, record string, options Options) *v1alpha1.Rollout {
	rollout := *applied
	rollout.Spec = v1alpha1.RolloutSpec{}
	if json.Unmarshal([]byte(record), &rollout.Spec) != nil {
		return nil
	}
	rollout.Spec.Replicas, rollout.Spec.Paused, rollout.Spec.RestartAt = applied.Spec.Replicas, applied.Spec.Paused, applied.Spec.RestartAt
	if len(validateSettings(&rollout, options)) > 0 {
		return nil
	}
	return &rollout
}

// WithRouteOf returns a Rollout with another's route and Services, or nil if those do not fit the rest of its spec.
func WithRouteOf(applied, accepted *v1alpha1.Rollout, options Options) *v1alpha1.Rollout {
	rollout := *accepted
	rollout.Spec.Ingress, rollout.Spec.RouteGroup, rollout.Spec.Service = applied.Spec.Ingress, applied.Spec.RouteGroup, applied.Spec.Service
	rollout.Spec.TakeOver = applied.Spec.TakeOver // it raises the routes
	if len(validateSettings(&rollout, options)) > 0 {
		return nil
	}
	return &rollout
}

// Digests are what every decision would otherwise encode anew from one generation of a spec.
type Digests struct {
	// Record is the hash of its Record, and Steps its StepsHash.
	Record, Steps string
}

// DigestsOf returns those of a valid spec.
func DigestsOf(spec *v1alpha1.RolloutSpec) Digests {
	return Digests{names.Hash(Record(spec)), StepsHash(spec)}
}
