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
		want          string
	}{
		{[]string{"a"}, routers, false, false, "a@0 "}, // as after a restart
		{[]string{"a", "b"}, routers, true, false, "a@0 b@1 "},
		{[]string{"a", "b"}, routers, true, false, "a@0 b@1 "},
		{[]string{"a", "c"}, routers, false, true, "a@0 "},
		{[]string{"a", "c"}, routers, false, false, "a@0 c@4 "}, // only the reply was lost
		{[]string{"c"}, routers, true, false, "c@5 "},
		{[]string{"c"}, nil, false, false, ""},
	} {
		plan := traffic.Plan{Namespace: "team", Name: "shop"}
		for _, hash := range step.hashes {
			plan.Backends = append(plan.Backends, traffic.Backend{Hash: hash, Weight: traffic.Full / traffic.Weight(len(step.hashes))})
		}
		memory.noteRoutes(step.routers, plan, step.wrote, step.failed, time.Unix(int64(second), 0))
		got := ""
		for index := range 2 {
			for _, route := range memory.RevisionRoutes() {
				if route.Route == fmt.Sprint("kube_rg__team__shop__all__0_", index) {
					got += fmt.Sprint(route.Revision, "@", route.Since.Unix(), " ")
				}
			}
		}
		if got != step.want {
			t.Errorf("second %d: got %q, want %q", second, got, step.want)
		}
	}
}
