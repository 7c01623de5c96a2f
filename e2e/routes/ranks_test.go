package routes_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// The hand-written routes lead to v4. Each fits GET /api/admin with the header Team: blue.
const (
	otherIngress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: other, annotations: {%s}},
  spec: {rules: [{host: %q, http: {paths: [{%s, backend: {service: {name: v4, port: {number: 80}}}}]}}]}}`
	otherGroup = `{apiVersion: zalando.org/v1, kind: RouteGroup, metadata: {name: other}, spec: {hosts: [HOST],
  backends: [{name: v4, type: service, serviceName: v4, servicePort: 80}], defaultBackends: [{backendName: v4}], routes: [%s]}}`
	byPattern = "path: /api/admin, pathType: ImplementationSpecific"
)

// ranks checks the verdicts of the package rank against Skipper. A Rollout is written although it would be held: a
// harmless one must leave the other route its request in all plans, and a harmful one must take it in some.
func ranks(t *testing.T, c *cluster) {
	withPath := func(path string) func(*rollout) { return func(r *rollout) { r.useIngress(path, nil) } }
	withRoute := func(route rgv1.RouteGroupRouteSpec) func(*rollout) {
		return func(r *rollout) { r.useRouteGroup(route) }
	}
	plainGroup, rootGroup := withRoute(rgv1.RouteGroupRouteSpec{}), withRoute(rgv1.RouteGroupRouteSpec{PathSubtree: "/"})
	split, everything := traffic.Reach{Backends: 3}, traffic.Reach{Backends: 3, Headers: 1, Sticky: true}
	for i, test := range []struct {
		other   string
		kind    *k8s.Kind
		use     func(*rollout)
		reach   traffic.Reach
		harmful bool
	}{
		{fmt.Sprintf(otherGroup, "{pathRegexp: ^/api/admin}"), routegroup.Kind, plainGroup, split, true},
		{fmt.Sprintf(otherGroup, "{pathRegexp: ^/api/admin, predicates: [Weight(6)]}"), routegroup.Kind, plainGroup, split, false},
		{fmt.Sprintf(otherGroup, "{pathRegexp: ^/api/admin, predicates: [Weight(50)]}"), ingress.Kind, withPath(""), everything, true},
		{fmt.Sprintf(otherGroup, "{pathRegexp: ^/api/admin, predicates: [Weight(80)]}"), ingress.Kind, withPath(""), everything, false},
		{fmt.Sprintf(otherGroup, "{pathRegexp: ^/api/admin, predicates: [Weight(500)]}"), routegroup.Kind, rootGroup, split, true},
		{fmt.Sprintf(otherGroup, "{path: /api/:page}"), routegroup.Kind, withRoute(rgv1.RouteGroupRouteSpec{PathSubtree: "/api"}), everything, false},
		{fmt.Sprintf(otherGroup, "{path: /:section/admin}"), routegroup.Kind, withRoute(rgv1.RouteGroupRouteSpec{PathSubtree: "/api"}), split, true},
		{fmt.Sprintf(otherGroup, `{pathRegexp: ^/api/admin, methods: [GET], predicates: ['Header("Team", "blue")', True()]}`), ingress.Kind, withPath(""), split, false},
		{fmt.Sprintf(otherIngress, "", "HOST", byPattern), ingress.Kind, withPath(""), split, true},
		{fmt.Sprintf(otherIngress, "", "HOST", "path: /api/admin, pathType: Prefix"), routegroup.Kind, rootGroup, everything, false},
		{fmt.Sprintf(otherIngress, "zalando.org/skipper-ingress-path-mode: path-prefix", "HOST", byPattern), ingress.Kind, withPath("/api"), everything, false},
		{fmt.Sprintf(otherIngress, `zalando.org/skipper-predicate: 'Header("Team", "blue")'`, "HOST", "pathType: ImplementationSpecific"), routegroup.Kind, plainGroup, split, true},
		{fmt.Sprintf(otherIngress, `zalando.org/skipper-predicate: False(), zalando.org/skipper-routes: 'r: Path("/api/admin") -> setResponseHeader("X-Version", "v4") -> <shunt>'`,
			"HOST", "pathType: ImplementationSpecific"), ingress.Kind, withPath(""), everything, false},
		{fmt.Sprintf(otherIngress, "", "", byPattern), ingress.Kind, withPath("/"), split, true},
		{fmt.Sprintf(otherIngress, "", "", "path: /api/admin, pathType: Exact"), ingress.Kind, withPath("/"), everything, false},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			r := c.newRollout(t, test.kind, fmt.Sprint("rank", i))
			test.use(r)
			other := r.applyOther(strings.ReplaceAll(test.other, "HOST", r.host))
			routes := &rank.Routes{Claims: r.router.Claims(r.store, test.reach, "")}
			verdict := rank.Judge(&rank.Rollout{Routes: []*rank.Routes{routes}}, nil, []*rank.Object{other})[routes]
			if harmful := len(verdict.Conflicts) > 0; harmful != test.harmful {
				t.Fatalf("beside %s the verdict is %+v", test.other, verdict)
			}

			r.router = r.router.At(verdict.Places)
			highest := r.plan(90, 5, 5)
			if test.reach == everything {
				highest.Stickiness = &traffic.Stickiness{Enabled: true}
				highest.Routes = []traffic.ManagedRoute{headerRoute("team", "v3", exact("Team", "blue"))}
			}
			taken, q := false, header("Team", "blue").to("/api/admin")
			for _, plan := range []traffic.Plan{r.plan(100), highest} {
				r.serve(plan)
				for _, p := range r.skippers {
					for range 10 {
						taken = taken || r.send(p, q, "").Header.Get(sandbox.HeaderVersion) != "v4"
					}
				}
			}
			if taken != test.harmful {
				t.Errorf("beside %s the verdict is %+v, but taken is %t", test.other, verdict, taken)
			}
			r.expectOnly(request{path: "/api"}, "v1", "v2", "v3")
		})
	}

	// All variants must follow a route into the path tree, and keep to its own path.
	for _, kind := range []*k8s.Kind{ingress.Kind, routegroup.Kind} {
		t.Run("placed/"+kind.Name, func(t *testing.T) {
			r := c.newRollout(t, kind, "placed")
			if r.useIngress("/api", nil); kind == routegroup.Kind {
				r.useRouteGroup(rgv1.RouteGroupRouteSpec{PathRegexp: "^/api"})
			}
			r.applyOther(fmt.Sprintf(otherIngress, "zalando.org/skipper-predicate: Weight(100)", r.host, "path: /, pathType: Prefix"))
			r.router = r.router.At(rank.Places{0: {Weight: 100, Path: "/", Subtree: true}})
			plan := withEverything(r, r.plan(50, 50))
			plan.Routes[1].To.Service = "v3"
			r.serve(plan)
			r.expectOnly(request{path: "/api"}, "v1", "v2")
			r.expectOnly(header("X-Canary", "yes").to("/api"), "v3")
			r.expectOnly(header("X-Canary", "yes").to("/cart"), "v4")
			if cookies := r.send(r.skippers[0], request{path: "/api"}, "").Cookies(); len(cookies) != 1 {
				t.Errorf("a new client got the cookies %v", cookies)
			}
		})
	}
}

// applyOther returns once the Skippers answer from a hand-written object, which lasts until the end of the test.
func (r *rollout) applyOther(manifest string) *rank.Object {
	r.Helper()
	kind, object, describe := ingress.Kind, k8s.Object(&networkingv1.Ingress{}), func(object k8s.Object) *rank.Object { return ingress.Describe(object, "") }
	if strings.Contains(manifest, "kind: RouteGroup") {
		kind, object, describe = routegroup.Kind, &rgv1.RouteGroup{}, routegroup.Describe
	}
	must(r.T, yaml.Unmarshal([]byte(manifest), object))
	must(r.T, r.Apply(r.Context(), manifest, r.namespace))
	r.Cleanup(func() {
		must(r.T, r.Dynamic.Resource(kind.Resource).Namespace(r.namespace).Delete(context.Background(), object.GetName(), metav1.DeleteOptions{}))
	})
	// Skipper lists a kind in one request, so once it shows a later object, it shows this one.
	clock := r.newRollout(r.T, kind, r.name+"-clock")
	clock.serve(clock.plan(100))
	return describe(object)
}
