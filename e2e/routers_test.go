package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
)

// The CRDs arrive while the shared controller runs, as it must not need them before.
var (
	installGatewayAPI = sync.OnceValue(func() error {
		crds, err := sandbox.GatewayAPICRDs(context.Background())
		if err != nil {
			return err
		}
		return shared.InstallCRDs(context.Background(), crds...)
	})
	installIstio = sync.OnceValue(func() error {
		all, err := sandbox.ModuleFile(context.Background(), "istio.io/api@v1.32.2", "kubernetes/customresourcedefinitions.gen.yaml")
		if err != nil {
			return err
		}
		return shared.InstallCRDs(context.Background(), slices.DeleteFunc(strings.Split(all, "\n---\n"), func(crd string) bool {
			return !strings.Contains(crd, "name: virtualservices.") && !strings.Contains(crd, "name: destinationrules.")
		})...)
	})
)

// SMI's own definitions are for an API of CRDs that Kubernetes no longer has.
const trafficSplitCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: trafficsplits.split.smi-spec.io}
spec:
  group: split.smi-spec.io
  scope: Namespaced
  names: {kind: TrafficSplit, plural: trafficsplits}
  versions:
  - name: v1alpha2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              service: {type: string}
              backends:
                type: array
                items: {type: object, required: [service, weight], properties: {service: {type: string}, weight: {type: number}}}
`

var (
	shortDelays = canary("scaleDownDelaySeconds: 1, abortScaleDownDelaySeconds: 1")
	testers     = sandbox.Load{Header: http.Header{"X-Group": {"testers"}}}
)

// throughTraefik applies the Gateway API example and sends its load through a Traefik that sees changes late.
func throughTraefik(e *env, modifiers ...string) (*rollout, *sandbox.Traefik) {
	e.Helper()
	e.must(installGatewayAPI())
	traefik, err := e.StartTraefik(e.ctx, e.namespace)
	e.must(err)
	return underLoadOf(e, traefik, "gateway-api.yaml", modifiers...), traefik
}

func underLoadOf(e *env, traefik *sandbox.Traefik, example string, modifiers ...string) *rollout {
	e.Helper()
	e.Cleanup(traefik.Stop)
	traefik.API.SetLag(300 * time.Millisecond)
	e.skippers = []*sandbox.Skipper{{URL: traefik.URL}} // A load needs only the URL.

	// Traefik reports on a route a little before it serves it, so these delays must cover a busy machine.
	delays := []string{image("v1"), "drainSeconds: 5", canary("scaleDownDelaySeconds: 4, abortScaleDownDelaySeconds: 4")}
	r := e.rolloutFromExample(example, append(delays, modifiers...)...)
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.startLoad()
	r.startLoadOf(testers)
	return r
}

func TestGatewayAPIPromotionDropsNoRequest(t *testing.T) {
	r, _ := throughTraefik(newEnv(t))
	route := r.watchUsersObject("httproutes")

	r.setImage("v2")
	r.waitForPause(2)
	r.waitForShares(testers, shares{"v2": 100})
	r.expectShares(shares{"v1": 100})
	r.promote()
	r.waitForPause(5)
	r.waitForShares(sandbox.Load{}, shares{"v1": 70, "v2": 30})
	r.must(r.hasShares(testers, shares{"v2": 100}))
	route.expectQuiet()

	r.promote()
	r.waitForStable("v2")
	route.waitUntilAsBefore()
	r.waitForSizes(sizes{"v2": 2})
	r.waitForShares(sandbox.Load{}, shares{"v2": 100})
}

func TestGatewayAPIAbortDropsNoRequest(t *testing.T) {
	r, traefik := throughTraefik(newEnv(t), steps(
		`setHeaderRoute: {name: testers, match: [{headerName: X-Group, headerValue: {exact: testers}}]}`, weight(50), hold))
	route := r.watchUsersObject("httproutes")
	r.setImage("v2")
	r.waitForPause(2)

	route.reapply("gateway-api.yaml")
	r.waitForShares(sandbox.Load{}, shares{"v1": 50, "v2": 50})
	r.waitForShares(testers, shares{"v2": 100})

	// The canary keeps its pods for as long as Traefik has not seen the abort.
	traefik.API.Freeze()
	r.abort()
	route.waitUntilAsBefore()
	r.consistently(6*time.Second, func() error { return r.hasSizes(sizes{"v1": 2, "v2": 1}) })
	traefik.API.Thaw()
	r.waitForSizes(sizes{"v1": 2})
	r.expectShares(shares{"v1": 100})
	r.must(r.hasShares(testers, shares{"v1": 100}))
}

func TestGatewayAPIExperimentAndPingPongDropNoRequest(t *testing.T) {
	r, _ := throughTraefik(newEnv(t),
		canary("stableService: null, canaryService: null, pingPong: {pingService: shop-stable, pongService: shop-canary}"),
		steps(`experiment: {duration: 1h, templates: [{name: trial, specRef: canary, weight: 50}]}`))
	route := r.watchUsersObject("httproutes")
	r.setImage("v2")
	r.waitForShares(sandbox.Load{Count: 200}, shares{"v1": 50, "v2": 50})

	r.promoteFull()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.waitForShares(sandbox.Load{}, shares{"v2": 100})
	route.waitFor(`"name":"shop-stable","port":80,"weight":0},{"group":"","kind":"Service","name":"shop-canary","port":80,"weight":100}]`)
}

// The HTTPRoute begins by giving stable everything, which has a quarter of the pods.
func TestLeavingTheIngressInMidReleaseMovesNoWeight(t *testing.T) {
	e := newEnv(t)
	e.must(installGatewayAPI())
	r := e.rollout(replicas(4), shrinkingStable, steps(weight(75), hold))
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForSizes(sizes{"v1": 1, "v2": 3})
	earlier := len(r.statuses())

	route := usersObject{rollout: r, resource: "httproutes"}
	route.reapply("gateway-api.yaml")
	r.change("ingress: null", canary("stableService: shop-stable, canaryService: shop-canary, trafficRouting: {gatewayAPI: {httpRoute: shop}}"))
	route.waitFor(`"name":"shop-stable","port":80,"weight":25},{"group":"","kind":"Service","name":"shop-canary","port":80,"weight":75}]`)
	e.waitForNames("ingresses")
	for _, status := range r.statuses()[earlier:] {
		if !maps.Equal(weightsOf(status), shares{"v1": 25, "v2": 75}) {
			t.Errorf("the weights have moved: %s", summary(status))
		}
	}
	r.promote()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 4})
}

// Traefik does not implement mirrors, so this test has no gateway.
func TestGatewayAPIMirrorIsAcceptedByTheAPIServer(t *testing.T) {
	e := newEnv(t)
	e.must(installGatewayAPI())
	r := e.applyRollout(e.example("gateway-api.yaml"), image("v1"), shortDelays,
		steps(weight(0.1), `setMirrorRoute: {name: reads, percentage: 10, match: [{method: {exact: GET}, path: {prefix: /api}}]}`, hold))
	r.waitForMessage("set useMirrorRoutes")
	r.change(canary("trafficRouting: {gatewayAPI: {httpRoute: null, httpRoutes: [{name: shop, useMirrorRoutes: true}]}}"))
	r.waitForHealthy()
	route := r.watchUsersObject("httproutes")

	r.setImage("v2")
	r.waitForPause(2)
	route.waitFor(`"weight":9990`, `"requestMirror":{"backendRef":{"group":"","kind":"Service","name":"shop-canary","port":80},"percent":10}`,
		`"matches":[{"method":"GET","path":{"type":"PathPrefix","value":"/api"}}]`)
	route.expectQuiet()
	r.abort()
	route.waitUntilAsBefore()
}

func TestIstioFollowsARelease(t *testing.T) {
	t.Parallel()
	for style, canary := range map[string]string{"hosts": `{"host":"shop-canary"}`, "subsets": `{"host":"shop","subset":"canary"}`} {
		t.Run(style, func(t *testing.T) {
			e := newEnv(t)
			e.must(installIstio())
			example := "istio-" + style + ".yaml"
			r := e.rolloutFromExample(example, image("v1"), shortDelays)
			service := r.watchUsersObject("virtualservices")
			selects := func(name, version string) {
				t.Helper()
				hash := r.replicaSet(version).Labels[v1alpha1.HashLabel]
				if style == "subsets" {
					r.watchUsersObject("destinationrules").waitFor(fmt.Sprintf(`%q},"name":%q`, hash, name))
				} else {
					r.waitForSelector("shop-"+name, hash)
				}
			}
			atThePause := func() {
				t.Helper()
				service.waitFor(canary+`,"weight":30`, `"headers":{"x-group":{"prefix":"test"}}`, `"mirrors":[{"destination":`+canary+`,"percentage":{"value":10}}]`)
				selects("stable", "v1")
				selects("canary", "v2")
			}

			r.setImage("v2")
			r.waitForPause(3)
			atThePause()
			service.expectQuiet()
			service.reapply(example)
			atThePause()

			r.promote()
			r.waitForStable("v2")
			service.waitUntilAsBefore()
			selects("stable", "v2")
			r.waitForSizes(sizes{"v2": 2})
		})
	}
}

func TestSMIWaitsForItsObjectAndFollowsARelease(t *testing.T) {
	e := newEnv(t)
	documents := slices.DeleteFunc(strings.Split(e.example("smi.yaml"), "---\n"), func(document string) bool {
		return strings.Contains(document, "kind: TrafficSplit")
	})
	r := e.applyRollout(strings.Join(documents, "---\n"), image("v1"), shortDelays)
	r.waitForMessage("TrafficSplit")
	e.must(e.InstallCRDs(e.ctx, trafficSplitCRD))
	r.waitForMessage("TrafficSplit shop does not exist")
	split := usersObject{rollout: r, resource: "trafficsplits"}
	split.reapply("smi.yaml")
	r.waitForHealthy()
	split = r.watchUsersObject("trafficsplits")

	r.setImage("v2")
	r.waitForPause(1)
	split.waitFor(`[{"service":"shop-stable","weight":70},{"service":"shop-canary","weight":30}]`)
	split.expectQuiet()
	r.promote()
	status := r.waitForStable("v2")
	split.waitUntilAsBefore()
	r.waitForSelector("shop-stable", status.StableRS)
	r.waitForSizes(sizes{"v2": 2})
}

func TestAReleaseHoldsStillWhileItsPluginCrashes(t *testing.T) {
	e := newEnv(t)
	program, err := plugintest.Build(t.TempDir())
	e.must(err)
	recorder := plugintest.Dir(t.TempDir())
	e.startController("--traffic-router-plugin=" + plugintest.Name + "=" + program)
	r := e.rolloutFromExample("plugin.yaml", image("v1"), shortDelays, shrinkingStable,
		canary(fmt.Sprintf("trafficRouting: {plugins: {%s: %s}}", plugintest.Name, recorder.Config())))
	routes := func(stable, canary int32, headerRoutes int) func() error {
		return func() error {
			state, err := recorder.State()
			e.must(err)
			return unless(maps.Equal(state.Weights, map[string]int32{"shop-stable": stable, "shop-canary": canary}) && len(state.Headers) == headerRoutes,
				"the plugin has %v and %d header routes", state.Weights, len(state.Headers))
		}
	}
	r.setImage("v2")
	r.waitForPause(2)
	e.must(routes(70, 30, 1)())

	e.must(recorder.SetFault("SetWeight", plugintest.Crash))
	r.promote()
	r.waitForMessage("SetWeight")
	e.eventually(func() error {
		return unless(strings.Count(e.controller.Log(), "plugin started") >= 3, "it was not restarted twice")
	})
	r.waitForSizes(sizes{"v1": 2, "v2": 2})
	e.must(routes(70, 30, 1)())
	r.waitForWeights(shares{"v1": 70, "v2": 30})

	// The stable revision shrinks only behind a weight that the plugin has verified.
	e.must(recorder.SetFault("VerifyWeight", plugintest.Unverified))
	e.must(recorder.SetFault("SetWeight", plugintest.None))
	e.eventually(routes(40, 60, 1))
	e.consistently(2*time.Second, func() error { return r.hasSizes(sizes{"v1": 2, "v2": 2}) })
	e.must(recorder.SetFault("VerifyWeight", plugintest.None))
	r.waitForPause(4)
	r.waitForSizes(sizes{"v1": 1, "v2": 2})

	r.promote()
	r.waitForStable("v2")
	e.eventually(routes(100, 0, 0))
	r.waitForSizes(sizes{"v2": 2})
}

func TestRoutersThatCannotWorkAreRefused(t *testing.T) {
	e := newEnv(t)
	r := e.applyRollout(e.example("plugin.yaml"))
	r.waitForMessage("--traffic-router-plugin ballast/recorder=PATH")
	for routing, problem := range map[string]string{
		"plugins: null, traefik: {weightedTraefikServiceName: shop}":                              "trafficRouting.traefik: Invalid value",
		"plugins: null, nginx: {}":                                                                "set either stableIngress or stableIngresses",
		"plugins: null, alb: {ingress: shop, servicePort: 80, stickinessConfig: {enabled: true}}": "between 1 and 604800",
		"smi: {}": "at most one",
	} {
		if err := r.tryChange(canary("trafficRouting: {" + routing + "}")); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: got %v, want %q", routing, err, problem)
		}
	}
}

func (r *rollout) waitForSelector(service, hash string) {
	r.Helper()
	r.eventually(func() error {
		object, err := r.Client.CoreV1().Services(r.namespace).Get(r.ctx, service, metav1.GetOptions{})
		r.must(err)
		return unless(object.Spec.Selector[v1alpha1.HashLabel] == hash, "%s selects %v, want %s", service, object.Spec.Selector, hash)
	})
}

// usersObject is a route object that is named like its Rollout.
type usersObject struct {
	*rollout
	resource, before string
}

func (r *rollout) watchUsersObject(resource string) usersObject {
	r.Helper()
	o := usersObject{rollout: r, resource: resource}
	o.before = o.content()
	return o
}

func (o usersObject) read() *unstructured.Unstructured {
	o.Helper()
	object, err := o.objects(o.resource).Get(o.ctx, o.name, metav1.GetOptions{})
	o.must(err)
	return object
}

// content is JSON with sorted keys.
func (o usersObject) content() string {
	o.Helper()
	object := o.read()
	content, err := json.Marshal([]any{object.Object["spec"], object.GetAnnotations(), object.GetLabels(), object.GetOwnerReferences()})
	o.must(err)
	return string(content)
}

func (o usersObject) waitFor(parts ...string) {
	o.Helper()
	o.eventually(func() error {
		content := o.content()
		return unless(!slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(content, part) }), "want %s in %s", parts, content)
	})
}

func (o usersObject) waitUntilAsBefore() { o.Helper(); o.waitFor(o.before) }

// expectQuiet shows that what the API server stores is what the controller wants.
func (o usersObject) expectQuiet() {
	o.Helper()
	generation := o.read().GetGeneration()
	o.patch("rollouts", o.name, "metadata: {labels: {nudged: yes-please}}")
	o.consistently(time.Second, func() error {
		return unless(o.read().GetGeneration() == generation, "%s is still being changed", o.resource)
	})
}

// reapply applies all of an example but its Rollout, as a GitOps tool would.
func (o usersObject) reapply(example string) {
	o.Helper()
	for _, object := range o.decode(o.example(example)) {
		if object.GetKind() != "Rollout" {
			o.must(o.applyObject(object))
		}
	}
}
