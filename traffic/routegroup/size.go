package routegroup

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// ValidateSize implements skipper.Router.
func (r *Router) ValidateSize(path *field.Path, plan traffic.Plan) field.ErrorList {
	return check.Storable(path, Kind, r.leastSize(plan), func() ([]k8s.Object, error) {
		groups, err := r.generate(plan)
		if err != nil {
			return nil, err
		}
		return []k8s.Object{groups[0].object}, nil
	})
}

// leastSize reckons that each header route and each match of a mirror repeats every route that is split. It counts half
// of their text, since JSON spells a match out at greater length than eskip does.
func (r *Router) leastSize(plan traffic.Plan) int {
	const leastPerRoute = 100 // its marker and its backend
	var variants, matchBytes, size int
	for _, route := range plan.Routes {
		if route.Mirror != nil {
			variants, matchBytes = variants+len(route.Mirror.Match), matchBytes+len(k8s.JSON(route.Mirror.Match))
		} else if len(route.Header.Match) > 0 {
			variants, matchBytes = variants+1, matchBytes+len(k8s.JSON(route.Header.Match))
		}
	}
	for _, route := range r.userRoutes() {
		if len(route.Backends) == 0 {
			size += variants*leastPerRoute + (variants*len(k8s.JSON(route))+matchBytes)/2
		}
	}
	return size
}
