package traffic_test

import (
	"fmt"
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestTheSettingsOfNewerSkippersAreValidButUnfamiliar(t *testing.T) {
	hosts := []string{"shop.example.org"}
	for want, router := range map[string]skipper.Router{
		"[leastRequests]": ingress.New(&traffic.IngressSpec{Hosts: hosts, BackendPort: intstr.FromInt32(80), Metadata: traffic.Metadata{
			Annotations: map[string]string{traffic.ProtocolAnnotation: "h2c", "zalando.org/skipper-loadbalancer": "leastRequests"},
		}}, ingress.Options{Name: "shop"}),
		"[weightedRoundRobin forward]": routegroup.New(&traffic.RouteGroupSpec{
			Hosts: hosts, BackendPort: 80, LBAlgorithm: "weightedRoundRobin", AdditionalBackends: []rgv1.RouteGroupBackend{{Name: "next", Type: "forward"}},
		}, routegroup.Options{Name: "shop"}),
	} {
		var names []string
		for _, name := range router.Unfamiliar() {
			names = append(names, name.Value)
		}
		if errs := router.Validate(field.NewPath("spec"), traffic.Needs{}); len(errs) > 0 || fmt.Sprint(names) != want {
			t.Errorf("got %v and the names %v, want %s", errs, names, want)
		}
	}
}
