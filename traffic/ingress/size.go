package ingress

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// ValidateSize implements skipper.Router.
func (r *Router) ValidateSize(path *field.Path, plan traffic.Plan) field.ErrorList {
	atLeast := len(r.spec.Hosts) * len(plan.Backends) * len(k8s.JSON(r.paths()))
	return check.Storable(path, Kind, atLeast, func() ([]k8s.Object, error) {
		plan.Routes = largestOfEachKind(plan.Routes)
		g, err := r.newGenerator(plan)
		if err != nil {
			return nil, err
		}
		return objects(g.all()), nil
	})
}

// largestOfEachKind keeps one header route and one match of a mirror, since each has an Ingress to itself.
func largestOfEachKind(routes []traffic.ManagedRoute) (largest []traffic.ManagedRoute) {
	var header, mirror traffic.ManagedRoute
	var headerSize, mirrorSize int
	for _, route := range routes {
		if route.Header != nil {
			if size := len(k8s.JSON(route.Header)); size > headerSize {
				header, headerSize = route, size
			}
			continue
		}
		for _, match := range route.Mirror.Match {
			if size := len(k8s.JSON(match)); size > mirrorSize {
				alone := *route.Mirror
				alone.Match = []traffic.RequestMatch{match}
				mirror, mirrorSize = traffic.ManagedRoute{Mirror: &alone, To: route.To}, size
			}
		}
	}
	if headerSize > 0 {
		largest = append(largest, header)
	}
	if mirrorSize > 0 {
		largest = append(largest, mirror, mirror) // one that another follows has a sink too
	}
	return largest
}
