package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestARouteThatSkipperCannotListStopsNoOther(t *testing.T) {
	infinite := strings.Repeat("9", 311)
	onBothRouteKinds(t, func(e *env, route string) {
		skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
		e.startController()
		r := e.rollout(route, lenientGuard(""), steps(weight(30), hold))
		// The addresses try to put a line break into the listing.
		e.apply(`
apiVersion: zalando.org/v1
kind: RouteGroup
metadata: {name: by-hand}
spec:
  hosts: [third.example.org]
  backends: [{name: a, type: lb, endpoints: ["http://127.0.0.1:1/\nb: * -> <shunt>;"]}, {name: b, type: shunt}]
  routes:
  - {path: /a, backends: [{backendName: a}]}
  - {path: /huge, backends: [{backendName: b}], filters: ['inlineContent("` + strings.Repeat(`\`, 300<<10) + `")']}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: by-hand
  annotations:
    zalando.org/skipper-routes: |
      infinite: Path("/a") -> comment(` + infinite + `) -> <shunt>;
      exponent: Traffic(0.00001) && PathRegexp("\\[") -> comment("a\nb") -> <shunt>;
      address: Path("/b") -> "http://127.0.0.1:1/\nb: * -> <shunt>;";
spec:
  rules:
  - host: other.example.org
    http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: ` + r.replicaSet("v1").Name + `, port: {number: 18080}}}}]}`)
		e.eventually(func() error {
			request, err := http.NewRequestWithContext(e.ctx, http.MethodGet, skipper.SupportURL+"/routes", nil)
			e.must(err)
			request.Header.Set("Accept", "application/json")
			response, err := http.DefaultClient.Do(request)
			e.must(err)
			e.must(response.Body.Close())
			size := len(e.fetch(skipper.SupportURL + "/routes"))
			return unless(response.StatusCode == http.StatusInternalServerError && size > 300<<10, "Skipper lists %d bytes, and as JSON answers %s", size, response.Status)
		})

		filter, path := `routegroup: {routes: [{filters: ['FILTER']}]}`, "spec.routegroup.routes[0].filters[0]"
		if route == onIngress {
			filter, path = `ingress: {metadata: {annotations: {zalando.org/skipper-filter: 'FILTER'}}}`, "spec.ingress.metadata.annotations[zalando.org/skipper-filter]"
		}
		r.change(strings.Replace(filter, "FILTER", "comment("+infinite+")", 1))
		if status := r.waitForMessage("at most 308 digits"); !strings.Contains(status.Message, path) {
			e.Errorf("the refusal does not name %s: %s", path, status.Message)
		}

		// A trial, a confirmation and the guard.
		r.change(strings.Replace(filter, "FILTER", `setResponseHeader("X-Edited", "yes")`, 1))
		r.waitForHealthy()
		if got := r.request("/", nil).Header.Get("X-Edited"); got != "yes" {
			e.Errorf("the edit is not served: %q", got)
		}
		load := r.startLoadOf(sandbox.Load{Rate: 100})
		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
		r.waitForVerdict(v1alpha1.GuardFailed)
		load.stop()
		r.waitForSizes(sizes{"v1": 2})
	})
}
