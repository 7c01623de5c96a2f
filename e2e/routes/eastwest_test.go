package routes_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

func TestStickinessServesTheHostsOfEastWest(t *testing.T) {
	c := startCluster(t, "-enable-kubernetes-east-west")
	for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
		r := c.newRollout(t, kind, strings.ToLower(kind.Name))
		plan := r.plan(70, 30)
		plan.Stickiness = &traffic.Stickiness{Enabled: true}
		r.serve(plan)
		internal := request{host: r.name + "." + r.namespace + ".skipper.cluster.local"}
		r.expectShares(internal, 1000, 4, map[string]float64{"v1": 70, "v2": 30})
		pinned := r.pinTo("v2")
		r.expectOnly(pinned, "v2")
		pinned.host = internal.host
		r.expectStatus(pinned, http.StatusOK)
	}
}
