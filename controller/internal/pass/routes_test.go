package pass

import (
	"maps"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
)

func TestALeftoverRouteKeepsToTheRevisionsOwnServices(t *testing.T) {
	stable, canary := traffic.Backend{Service: "old", Hash: "a", Weight: 9000}, traffic.Backend{Service: "new", Hash: "b", Weight: 1000}
	plan := traffic.Plan{Name: "shop", Backends: []traffic.Backend{stable, canary}, Routes: []traffic.ManagedRoute{{To: canary}}, Stable: stable, Canary: canary}
	own := throughOwnServices(plan)
	if !maps.Equal(own.Split(), traffic.Split{"shop-a": 9000, "shop-b": 1000}) || own.Routes[0].To.Service != "shop-b" {
		t.Errorf("got %+v", own)
	}
	if plan.Backends[0] != stable || plan.Routes[0].To != canary {
		t.Errorf("the other router's plan has become %+v", plan)
	}
}
