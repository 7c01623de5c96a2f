package observe

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// outrankedNeighbours holds a release whose routes would take another's requests (P13). It lets a Rollout rest, and an
// abort be reported as one, since neither needs such a route.
func outrankedNeighbours(o *Observed) field.ErrorList {
	if o.Route.HarmsAtAStep == nil || o.staysAborted() || o.RolledBack() {
		return nil
	}
	splits := func(target v1alpha1.TrafficTarget) bool {
		return target.Weight > 0 && o.Lookup(target.Revision.String()) != o.StableOrFirst()
	}
	if !o.Releasing() && !slices.ContainsFunc(o.Spec.Traffic, splits) {
		return nil
	}
	return field.ErrorList{o.Route.HarmsAtAStep}
}
