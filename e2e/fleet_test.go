package e2e

import (
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// Zalando runs its own Skippers so: behind routesrv, with a large table, and without the histogram by route.
func TestAReleaseBehindRoutesrvAmongManyRoutesWithTheCounterAlone(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		e.startSkipper(sandbox.SkipperOptions{Routesrv: true, OtherRoutes: 1500, PollInterval: quickPoll, Algorithm: sandbox.TrafficSegmentPredicate, Flags: []string{
			"-serve-route-metrics=false", "-serve-route-counter", "-serve-host-metrics", "-serve-status-code-metric=false", "-serve-method-metric=false",
			"-kubernetes-path-mode=path-prefix", "-enable-kubernetes-east-west",
		}})
		e.startController()
		r := e.rollout(route, "guard: {minRequests: 10}", steps(weight(30), hold))
		r.startLoadOf(sandbox.Load{Rate: 40})

		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
		if status := r.waitForVerdict(v1alpha1.GuardFailed); !strings.Contains(status.AbortMessage, "more errors") || !strings.Contains(status.AbortMessage, "latency not measured") {
			e.Errorf("got %s", summary(status))
		}
		r.change(image("v3"), podAnnotation(sandbox.AnnotationErrorRate, "0"))
		if guard := r.waitForPause(1).Guard; guard.Verdict != v1alpha1.GuardPassing || !strings.Contains(guard.Message, "errors only") {
			e.Errorf("got %+v", guard)
		}
		r.expectShares(shares{"v1": 70, "v3": 30})
		r.promote()
		r.waitForStable("v3")
		r.waitForSizes(sizes{"v3": 2})
	})
}

func TestEachIngressClassHasItsOwnFleet(t *testing.T) {
	for name, ofClass := range map[string]func(class string) string{
		"Ingress": func(class string) string { return "ingress: {ingressClassName: " + class + "}" },
		"RouteGroup": func(class string) string {
			return "routegroup: {metadata: {annotations: {zalando.org/routegroup.class: " + class + "}}}"
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			start := func(class string) *sandbox.Skipper {
				return e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Flags: []string{
					"-kubernetes-ingress-class=^" + class + "$", "-kubernetes-routegroup-class=^" + class + "$",
				}})
			}
			inner, outer := start("inner"), start("outer")
			e.startControllerAs(e.controllerKubeconfig, nil, "--skipper-url=inner="+inner.SupportURL, "--skipper-url=outer="+outer.SupportURL)
			e.skippers = []*sandbox.Skipper{inner}
			r := e.rollout(map[string]string{"Ingress": onIngress, "RouteGroup": onRouteGroup}[name], ofClass("inner"), lenientGuard("minRequests: 5"), steps(weight(50)))
			load := r.startLoad()

			r.change(ofClass("misspelt"))
			r.waitForMessage("refuses it")
			r.change(ofClass("inner"))

			// The other fleet neither shows the route nor, dead, holds its release up.
			outer.Stop()
			r.setImage("v2")
			if guard := r.waitForStable("v2").Guard; guard.Verdict != v1alpha1.GuardPassing || strings.Contains(guard.Message, outer.SupportURL) {
				e.Errorf("got %+v", guard)
			}

			// A move waits for the fleet that it leads to.
			r.change(ofClass("outer"))
			r.waitForMessage("cannot read the routes of Skipper " + outer.SupportURL)
			load.stop()
			e.must(outer.Restart(e.ctx))
			r.waitForHealthy()
			e.skippers = []*sandbox.Skipper{outer}
			r.expectShares(shares{"v2": 100})
		})
	}
}
