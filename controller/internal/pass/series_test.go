package pass

import (
	"fmt"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestARoutesTimeBeginsAnewWhenItPassesToAnotherRevision(t *testing.T) {
	routers := []skipper.Router{routegroup.New(&traffic.RouteGroupSpec{Hosts: []string{"shop.test"}, BackendPort: 80}, routegroup.Options{Name: "shop"})}
	var memory Memory
	for second, step := range []struct {
		hashes        []string
		routers       []skipper.Router
		wrote, failed bool
		want, ended   string
	}{
		{[]string{"a"}, routers, false, false, "a@0 ", ""}, // as after a restart
		{[]string{"a", "b"}, routers, true, false, "a@0 b@1 ", ""},
		{[]string{"a", "b"}, routers, true, false, "a@0 b@1 ", ""},
		{[]string{"a", "c"}, routers, false, true, "a@0 ", "b@3 "},
		{[]string{"a", "c"}, routers, false, false, "a@0 c@4 ", "b@3 "}, // only the reply was lost
		{[]string{"c"}, routers, true, false, "c@5 ", "a@5 c@5 b@3 "},
		{[]string{"c"}, nil, false, false, "", "c@6 a@5 c@5 b@3 "},
	} {
		plan := traffic.Plan{Namespace: "team", Name: "shop"}
		for _, hash := range step.hashes {
			plan.Backends = append(plan.Backends, traffic.Backend{Hash: hash, Weight: traffic.Full / traffic.Weight(len(step.hashes))})
		}
		memory.noteRoutes(step.routers, plan, step.wrote, step.failed, time.Unix(int64(second), 0))
		got, ended := "", ""
		for index := range 2 {
			for _, route := range memory.RevisionRoutes() {
				switch {
				case route.Route != fmt.Sprint("kube_rg__team__shop__all__0_", index):
				case route.Until.IsZero():
					got += fmt.Sprint(route.Revision, "@", route.Since.Unix(), " ")
				default:
					ended += fmt.Sprint(route.Revision, "@", route.Until.Unix(), " ")
				}
			}
		}
		if got != step.want || ended != step.ended {
			t.Errorf("second %d: got %q and the ended %q, want %q and %q", second, got, ended, step.want, step.ended)
		}
	}
	memory.noteRoutes(nil, traffic.Plan{}, false, false, time.Unix(6, 0).Add(Linger))
	if left := memory.RevisionRoutes(); len(left) > 0 {
		t.Errorf("these routes ended long ago, and are kept: %v", left)
	}
}
