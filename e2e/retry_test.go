package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

var retryingGuard = lenientGuard("retryOnStable: true, minRequests: 5")

// expectNoError ends a load. Unlike stop, it does not excuse a pod's own errors.
func (r *rollout) expectNoError(l *load) {
	r.Helper()
	l.stop()
	for i, running := range l.running {
		if tally := running.Snapshot(); tally.Failed > 0 {
			r.Errorf("the load through Skipper %d: %s", i, tally)
		}
	}
}

func (r *rollout) waitForRetryRoutes(want bool) {
	r.Helper()
	for i, skipper := range r.skippers {
		r.eventually(func() error {
			has := slices.ContainsFunc(strings.Split(r.fetch(skipper.SupportURL+"/routes?nopretty&limit=100000"), "\n"), func(route string) bool {
				return strings.Contains(route, `"`+r.namespace+"/"+r.name+`"`) && strings.Contains(route, "/.ballast/")
			})
			return unless(has == want, "Skipper %d has routes for retries: %t", i, has)
		})
	}
}

func TestAVersionThatAlwaysFailsCostsNoReadAndIsWithdrawn(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		modifiers := []string{quick, steps(weight(30), hold)}
		if route == onRouteGroup {
			modifiers = append(modifiers, "{ingress: null, routegroup: {hosts: [catalog.example.org], backendPort: 18080}, stickiness: {enabled: true}}")
		}
		r := e.rolloutFromExample("retry-on-stable.yaml", modifiers...)
		load := r.startLoadOf(sandbox.Load{Rate: 40})
		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
		guard := r.waitForVerdict(v1alpha1.GuardFailed).Guard
		r.waitForRetryRoutes(false)
		r.expectNoError(load)
		if got := int64(e.Kubelet.Received(e.namespace)["v2"]); guard.Canary.Errors != guard.Canary.Requests || guard.Canary.Errors > got || guard.Stable.Errors > 0 {
			e.Errorf("v2 has failed %d requests, and the guard has %+v", got, guard)
		}
	})
}

func TestAHeaderRouteToAFailingVersionCostsNoReadAndIsWithdrawn(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, "guard: {retryOnStable: true}",
			steps("setCanaryScale: {replicas: 1}", "setHeaderRoute: {name: testers, match: [{headerName: X-Canary, headerValue: {exact: a}}]}", hold))
		r.startLoad()
		testers := r.startLoadOf(sandbox.Load{Header: http.Header{"X-Canary": {"a"}}})
		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
		r.waitForVerdict(v1alpha1.GuardFailed)
		r.waitForRetryRoutes(false)
		r.expectNoError(testers)
	})
}

func TestRetryOnStableComesAndGoesWithoutAFailedRequest(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, retryingGuard, "guard: {retryOnStable: false}", steps(weight(50), hold, weight(100), hold))
		r.startLoad()
		r.startLoadOf(sandbox.Load{Method: http.MethodPost})
		r.setImage("v2")
		r.waitForPause(1)
		for _, on := range []bool{true, false, true} {
			r.change(fmt.Sprintf("guard: {retryOnStable: %t}", on))
			r.waitForRetryRoutes(on)
		}

		// An edit is tried by a twin, and then reaches the reads. The other kind of route has its own.
		filter := `setResponseHeader("X-Edited", "yes")`
		if route == onIngress {
			r.change("{ingress: null, routegroup: {hosts: [shop.example.org], backendPort: 18080, routes: [{filters: ['" + filter + "']}]}}")
		} else {
			r.change("routegroup: {routes: [{filters: ['" + filter + "']}]}")
		}
		r.eventually(func() error {
			header := r.request("/", nil).Header
			return unless(header.Get("X-Edited") == "yes" && header.Get(sandbox.HeaderVersion) == "v2", "got %v", header)
		})

		r.promote()
		r.waitForPause(3)
		r.waitForRetryRoutes(false)
		r.abort()
		r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	})
}

func TestReadsLeaveAStableThatHasLostItsPods(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, retryingGuard, steps(weight(50), hold))
		load := r.startLoad()
		r.setImage("v2")
		r.waitForPause(1)
		load.stop() // no route can spare the requests between a death and the next poll

		pods := r.pods("v1")
		for _, ready := range []bool{false, true} {
			for _, pod := range pods {
				e.must(e.Kubelet.SetReady(e.namespace, pod.Name, ready))
			}
			r.waitForRetryRoutes(ready)
			r.waitForShares(sandbox.Load{}, map[bool]shares{false: {"v2": 100}, true: {"v1": 50, "v2": 50}}[ready])
		}
	})
}
