package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func withFilter(route, call string) string {
	if route == onIngress {
		return routeFields(route, "metadata: {annotations: {zalando.org/skipper-filter: '"+call+"'}}")
	}
	return routeFields(route, "routes: [{pathSubtree: /, filters: ['"+call+"']}]")
}

// withClass removes the class for "null".
func withClass(route, class string) string {
	if route == onIngress {
		return routeFields(route, "ingressClassName: "+class)
	}
	return routeFields(route, "metadata: {annotations: {zalando.org/routegroup.class: "+class+"}}")
}

func (r *rollout) waitForRefusal(field string) {
	r.Helper()
	r.waitFor("a refusal of "+field, func(s v1alpha1.RolloutStatus) bool {
		return s.Phase == v1alpha1.Degraded && strings.Contains(s.Message, field+": Skipper ") && strings.Contains(s.Message, "refuses it")
	})
}

func TestNoEditThatSkipperRefusesReachesTheRoute(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		filterField, classField := "spec.ingress.metadata.annotations[zalando.org/skipper-filter]", "spec.ingress.ingressClassName"
		if route == onRouteGroup {
			filterField, classField = "spec.routegroup.routes[0]", "spec.routegroup.metadata.annotations[zalando.org/routegroup.class]"
		}
		r := e.rollout(route, steps(weight(50), hold))
		r.startLoad()
		r.change(withFilter(route, `setResponseHeeder("Seen", "yes")`), image("v2"), replicas(3))
		r.waitForRefusal(filterField)
		r.waitForSizes(sizes{"v1": 3})
		// Too few arguments, and a filter that Skipper has only with a flag.
		for _, call := range []string{`setResponseHeader("Seen")`, `oauthTokeninfoAllScope("uid")`} {
			r.change(withFilter(route, call))
			r.waitForRefusal(filterField)
		}
		r.change(withFilter(route, `setResponseHeader("Seen", "yes")`), withClass(route, "nobody"))
		r.waitForRefusal(classField)

		r.change(withClass(route, "null"))
		r.waitForPause(1)
		r.expectShares(shares{"v1": 50, "v2": 50})
		if seen := r.request("/", http.Header{}).Header.Get("Seen"); seen != "yes" {
			e.Errorf("the filter has not gone live: Seen is %q", seen)
		}
		e.waitForNames(map[string]string{onIngress: "ingresses", onRouteGroup: "routegroups"}[route], "shop")

		r.abort()
		if said := e.cli("undo shop"); !strings.Contains(said, "not restored") || !strings.Contains(said, strings.Join(strings.Split(filterField, ".")[:2], ".")) {
			e.Errorf("undo does not name the filter that stays: %s", said)
		}
		r.waitForStable("v1")
	})
}

func TestARefusedPredicateOrRawRouteIsNamed(t *testing.T) {
	e := newEnv(t)
	annotation := func(key, value string) string {
		return "ingress: {metadata: {annotations: {" + key + ": " + value + "}}}"
	}
	r := e.rollout(replicas(1))
	r.startLoad()
	r.change(annotation("zalando.org/skipper-predicate", `'Hedder("A", "b")'`))
	r.waitForRefusal("[zalando.org/skipper-predicate]")
	r.change(annotation("zalando.org/skipper-predicate", "null"), annotation("zalando.org/skipper-routes", `'a: Path("/a") -> status("x") -> <shunt>'`))
	r.waitForRefusal("[zalando.org/skipper-routes]")
	r.change(annotation("zalando.org/skipper-routes", `'a: Path("/a") -> status(418) -> <shunt>'`))
	r.waitForHealthy()
	if status := r.request("/a", http.Header{}).StatusCode; status != http.StatusTeapot {
		e.Errorf("the raw route answers %d", status)
	}
}

func TestAFilterIsTriedInARolloutWithoutPods(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, replicas(0))
		r.change(withFilter(route, `status("x")`))
		r.waitForRefusal("]")
		r.change(withFilter(route, "compress()"))
		r.waitForHealthy()
	})
}

func TestWithNoSkipperToAskAMisspeltFilterIsHeldByItsName(t *testing.T) {
	e := newEnv(t)
	e.startControllerAs(e.controllerKubeconfig, nil)
	r := e.rollout(replicas(1))
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.startLoad()
	r.change(withFilter(onIngress, `setResponseHeeder("Seen", "yes")`), replicas(2))
	r.waitForMessage(`"setResponseHeeder": this is not one of Skipper's own`)
	r.waitForSizes(sizes{"v1": 2})
}

// The Skipper learns of endpoints 4 s after the controller, as when the Endpoints controller is behind.
func TestReleasesWaitForASkipperWhoseEndpointsLag(t *testing.T) {
	t.Parallel()
	for source, flags := range map[string][]string{"Endpoints": {"-enable-kubernetes-endpointslices=false"}, "EndpointSlices": nil} {
		t.Run(source, func(t *testing.T) {
			onBothRouteKinds(t, func(e *env, route string) {
				skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Flags: slices.Clone(flags)})
				e.startController()
				r := e.rollout(route, replicas(1), steps(weight(50), hold))
				r.startLoad()
				skipper.API.SetEndpointLag(4 * time.Second)
				r.setImage("v2")
				r.waitForPause(1)
				r.expectShares(shares{"v1": 50, "v2": 50})

				r.change(strings.Replace(image("v3"), "18080", "18090", 1), routeFields(route, "backendPort: 18090"))
				r.waitForWeights(shares{"v1": 50, "v3": 50})
				r.waitForPause(1)
				r.expectShares(shares{"v1": 50, "v3": 50})
			})
		})
	}
}

func TestAProtocolThatComesWithATemplateNeverReachesStable(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, replicas(1), steps(weight(50), hold))
		r.startLoad()
		r.change(image("unpullable"), routeFields(route, "metadata: {annotations: {zalando.org/skipper-backend-protocol: https}}"))
		r.waitForMessage("ImagePull")
		if list := e.cli("list"); !strings.Contains(list, "ImagePull") {
			e.Errorf("list does not give the pod's reason:\n%s", list)
		}
		e.cli("undo shop")
		r.waitForMessage("keeps http")
		r.expectShares(shares{"v1": 100})
	})
}

func TestACopiedManifestIsHeldUntilTheHostIsFree(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		first := e.rollout(replicas(1))
		load := first.startLoad()
		copied := e.applyRollout(e.manifest("copy", route, replicas(1), image("v2"), routeFields(route, "hosts: [shop.example.org]")))
		copied.host = first.host
		copied.waitForMessage("the Rollout " + e.namespace + "/shop has the same route")
		copied.waitFor("a ready pod", func(s v1alpha1.RolloutStatus) bool { return s.ReadyReplicas == 1 })
		e.consistently(2*quickPoll, func() error { return first.hasShares(sandbox.Load{}, shares{"v1": 100}) })
		first.waitForHealthy()

		load.stop()
		e.delete("rollouts", "shop")
		copied.waitForHealthy()
		copied.waitForShares(sandbox.Load{}, shares{"v2": 100})
	})
}

func TestStatusNamesABudgetThatThePreviewSatisfies(t *testing.T) {
	e := newEnv(t)
	e.apply(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: floor}, spec: {minAvailable: 1, selector: {matchLabels: {app: shop}}}}`)
	r := e.rollout(replicas(1), "strategy: {canary: null, blueGreen: {autoPromotionEnabled: false}}")
	r.setImage("v2")
	r.waitForMessage("the PodDisruptionBudget floor counts the idle pods")
	e.patch("poddisruptionbudgets", "floor", "spec: {minAvailable: null, maxUnavailable: 1}")
	r.waitFor("no caution", func(s v1alpha1.RolloutStatus) bool { return !strings.Contains(s.Message, "floor") })
}

func TestARouteToAnotherServiceWaitsForItsFiltersAndEndpoints(t *testing.T) {
	e := newEnv(t)
	e.apply(`{apiVersion: v1, kind: Service, metadata: {name: other}, spec: {selector: {app: nobody}, ports: [{port: 80, targetPort: 18080}]}}`)
	toOther := func(filter string) string {
		return routeFields(onRouteGroup, `additionalBackends: [{name: other, type: service, serviceName: other, servicePort: 80}],
  routes: [{pathSubtree: /}, {pathSubtree: /api, filters: ['`+filter+`'], backends: [{backendName: other}]}]`)
	}
	r := e.rollout(onRouteGroup, replicas(1))
	r.change(toOther("misspelt()"))
	r.waitForRefusal("spec.routegroup.routes[1]")
	r.change(toOther("compress()"))
	r.waitForMessage("shows no endpoints for other")
	if status := r.request("/api", http.Header{}).StatusCode; status != http.StatusOK {
		e.Errorf("/api answers %d", status)
	}
	e.patch("services", "other", "spec: {selector: {app: shop}}")
	r.waitForHealthy()
}

func TestAHostThatAHeldRolloutStillServesIsNotTaken(t *testing.T) {
	e := newEnv(t)
	first := e.rollout(replicas(1))
	first.change(withFilter(onIngress, "misspelt()"), routeFields(onIngress, "hosts: [moved.example.org]"))
	first.waitForRefusal("[zalando.org/skipper-filter]")
	second := e.applyRollout(e.manifest("second", replicas(1), routeFields(onIngress, "hosts: [shop.example.org]")))
	second.waitForMessage("has the same route")
	first.change(withFilter(onIngress, "compress()"))
	second.waitForHealthy()
}
