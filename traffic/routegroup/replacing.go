package routegroup

import (
	"slices"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// Replacing returns settings whose routes replace those of the namespace that fit the same requests. All rise alike, so they keep their order.
func Replacing(spec *traffic.RouteGroupSpec) *traffic.RouteGroupSpec {
	replacing := *spec
	replacing.Routes = slices.Clone(orCatchAll(spec.Routes))
	for i, route := range replacing.Routes {
		replacing.Routes[i].Predicates = append(slices.Clip(route.Predicates), layout.Replacing.String())
	}
	return &replacing
}
