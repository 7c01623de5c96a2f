package routes_test

import (
	"io"
	"net/http"

	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

// The ids of the routes for the second path begin as those for the first do.
func severalPaths(r *rollout) {
	r.router = ingress.New(&traffic.IngressSpec{Hosts: []string{r.host}, BackendPort: intstr.FromInt32(80), Paths: []traffic.IngressPath{
		{Path: "/a", PathType: "Prefix"}, {Path: "/a/.up", PathType: "Exact"}, {Path: "/(a|b)x?", PathType: "ImplementationSpecific"},
	}}, ingress.Options{Name: r.name})
	paths := []string{"/a/b", "/a/.up", "/bx"}
	r.serve(r.plan(80, 20))
	for _, path := range paths {
		r.expectShares(request{path: path}, 500, 4, map[string]float64{"v1": 80, "v2": 20})
	}
	r.expectStatus(request{path: "/c"}, http.StatusNotFound)

	plan := retrying(withEverything(r, r.plan(50, 50)), "v2", "v3")
	r.serve(plan)
	for _, path := range paths {
		r.expectOnly(request{path: path}, "v1", "v2")
		r.expectOnly(header("X-Canary", "yes").to(path), "v3")
	}
}

// Skippers behind routesrv get their table as this text.
func smallestWeight(r *rollout) {
	r.serve(retrying(r.plan(0.01, 64.04, 35.95), "v2"))
	for _, p := range r.skippers {
		request, err := http.NewRequestWithContext(r.Context(), http.MethodGet, p.SupportURL+"/routes", nil)
		must(r.T, err)
		response, err := http.DefaultClient.Do(request)
		must(r.T, err)
		text, err := io.ReadAll(response.Body)
		must(r.T, err)
		must(r.T, response.Body.Close())
		_, err = eskip.Parse(string(text))
		must(r.T, err)
	}
}
