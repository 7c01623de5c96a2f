package spec

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// validateRouteSizes refuses an otherwise valid spec whose routes the API server would refuse in the middle of a release.
func validateRouteSizes(rollout *v1alpha1.Rollout, options Options) (errs field.ErrorList) {
	if !UsesSkipper(&rollout.Spec) {
		return nil
	}
	plan := largestPlan(rollout)
	for _, router := range Routers(rollout, options) {
		if ofSkipper, ok := router.Value.(skipper.Router); ok {
			errs = append(errs, ofSkipper.ValidateSize(router.Path, plan)...)
		}
	}
	return errs
}

// largestPlan has at once all that the spec's steps can ask for. It does not depend on status.
func largestPlan(rollout *v1alpha1.Rollout) traffic.Plan {
	spec := &rollout.Spec
	plan := traffic.Plan{Namespace: rollout.Namespace, Name: rollout.Name, Stickiness: spec.Stickiness}
	count := Reach(&v1alpha1.Rollout{Spec: *spec}).Backends
	for i := range count {
		plan.Backends = append(plan.Backends, traffic.Backend{Service: names.Child(rollout.Name, fmt.Sprintf("%010d", i)), Weight: traffic.Full / traffic.Weight(count)})
	}
	latest := plan.Backends[count-1]
	if RetriesOnStable(spec) && count > 2 {
		plan.Retry = &traffic.Retry{Stable: plan.Backends[0].Service, From: []string{plan.Backends[1].Service, latest.Service}}
	}
	if spec.Strategy.Canary == nil {
		return plan
	}
	for _, step := range spec.Strategy.Canary.Steps {
		if step.SetHeaderRoute == nil && step.SetMirrorRoute == nil {
			continue
		}
		route := traffic.ManagedRoute{Header: step.SetHeaderRoute, Mirror: step.SetMirrorRoute, To: latest}
		// A step replaces the route of its name, so only the larger counts.
		if i := slices.IndexFunc(plan.Routes, func(other traffic.ManagedRoute) bool { return other.Name() == route.Name() }); i >= 0 {
			plan.Routes[i] = slices.MaxFunc([]traffic.ManagedRoute{plan.Routes[i], route}, func(a, b traffic.ManagedRoute) int {
				return cmp.Compare(len(k8s.JSON(a)), len(k8s.JSON(b)))
			})
		} else {
			plan.Routes = append(plan.Routes, route)
		}
	}
	return plan
}
