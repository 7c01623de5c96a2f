package routegroup

import (
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"

	"github.com/ballast-rollouts/ballast/traffic"
)

func TestAShareThatSkipperCannotReadBackIsRefused(t *testing.T) {
	for weights, refused := range map[[2]int]bool{{1, 9999}: false, {0, 100_000}: false, {1, 10_000}: true} {
		errs := New(&traffic.RouteGroupSpec{
			Hosts: []string{"shop.example.org"}, BackendPort: 80,
			AdditionalBackends: []rgv1.RouteGroupBackend{{Name: "a", Type: rgv1.ShuntRouteGroupBackend}, {Name: "b", Type: rgv1.ShuntRouteGroupBackend}},
			Routes: []rgv1.RouteGroupRouteSpec{{}, {
				Path: "/x", Backends: []rgv1.RouteGroupBackendReference{{BackendName: "a", Weight: weights[0]}, {BackendName: "b", Weight: weights[1]}},
			}},
		}, Options{Name: "shop"}).Validate(specPath, traffic.Needs{})
		if refused != (len(errs) == 1 && errs[0].Field == "spec.routegroup.routes[1].backends[0].weight") || len(errs) > 1 {
			t.Errorf("%v: got %v", weights, errs)
		}
	}
}
