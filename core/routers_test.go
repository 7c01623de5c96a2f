package core_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/smi"
)

func TestAChangeOfRouterMovesNoWeight(t *testing.T) {
	for name, test := range map[string]struct {
		router string
		// selecting says that the two Services already select their revisions, and deleted that the Ingress is gone.
		selecting, deleted bool
		evenSplit          bool
	}{
		"to an object at rest":                     {router: "smi: {}"},
		"to an object at rest, with selectors":     {router: "smi: {}", selecting: true},
		"to an object without weights":             {router: "smi: {}", selecting: true, evenSplit: true},
		"to a plugin":                              {router: "plugins: {a/b: {}}", selecting: true},
		"to a plugin, with no old object to read":  {router: "plugins: {a/b: {}}", selecting: true, deleted: true},
		"to an object, with no old object to read": {router: "smi: {}", deleted: true},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 75}, {pause: {}}", "dynamicStableScale: true"))
			c.release("v2")
			c.Run(time.Hour)
			c.Edit(func(r *v1alpha1.Rollout) {
				r.Spec.Ingress = nil
				overlay(t, r, "strategy: {canary: {stableService: stable, canaryService: canary, trafficRouting: {"+test.router+"}}}")
			})
			c.PutUserObjects(nil)
			for image, fixed := range map[string]string{"v1": "stable", "v2": "canary"} {
				if service := c.Get(kinds.Service, fixed).(*corev1.Service).DeepCopy(); test.selecting {
					service.Spec.Selector[v1alpha1.HashLabel] = c.replicaSet(image).Labels[v1alpha1.HashLabel]
					c.Put(kinds.Service, service)
				}
			}
			if kind := smi.Kinds["v1alpha2"]; test.evenSplit {
				split := c.Get(kind, "shop").(*unstructured.Unstructured).DeepCopy()
				split.Object["spec"] = map[string]any{"backends": []any{
					map[string]any{"service": "stable", "weight": int64(1)}, map[string]any{"service": "canary", "weight": int64(1)},
				}}
				c.Put(kind, split)
			}
			if test.deleted {
				c.Delete(ingress.Kind, "shop")
			}
			for range 10 {
				c.Turn()
				c.expect("v1 1 at 25.0%, v2 3 at 75.0%")
				if shown := c.Rollout().Status.Traffic; shown[0].Weight != 25 || shown[1].Weight != 75 {
					t.Fatalf("status has %+v", shown)
				}
			}
			c.Run(time.Minute)
			if c.expect("v1 1 at 25.0%, v2 3 at 75.0%"); c.Get(ingress.Kind, "shop") != nil {
				t.Error("the Ingress is still there")
			}
		})
	}
}

func TestAChangeToSkipperMovesNoWeight(t *testing.T) {
	c := running(t, steps("{setWeight: 75}, {pause: {}}", "dynamicStableScale: true, stableService: stable, canaryService: canary, trafficRouting: {smi: {}}"))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) {
		r.Spec.Strategy.Canary.TrafficRouting = nil
		overlay(t, r, withIngress)
	})
	for range 10 {
		c.Turn()
		c.expect("v1 1 at 25.0%, v2 3 at 75.0%")
	}
	if split := c.Routes().Split; split[c.replicaSet("v2").Name] != 7500 {
		t.Errorf("the Ingress has %v", split)
	}
}

const (
	twoServices = "stableService: stable, canaryService: canary, "
	viaNginx    = twoServices + "trafficRouting: {nginx: {stableIngress: shop}}"
)

func (c cluster) stableServiceHasPods() bool { return len(c.Endpoints("stable")) > 0 }

// ingress-nginx answers 503 while the Service of the user's Ingress has no endpoint, whatever the canary's weight.
func TestNginxKeepsAPodBehindTheStableService(t *testing.T) {
	c := running(t, steps("{setWeight: 100}, {pause: {}}", "dynamicStableScale: true, "+viaNginx))
	c.release("v2")
	c.Run(time.Hour)
	c.expect("v1 1, v2 4 at 100.0%")
	c.promote()
	for range 120 {
		if c.Run(time.Second); !c.stableServiceHasPods() {
			t.Fatal("the stable Service has no pod")
		}
	}
	c.expect("v2 4 at 100.0%")
}

func TestAMisspeltIngressLetsNoWeightRiseAndAnAbortThrough(t *testing.T) {
	c := running(t, steps("{setWeight: 25}, {pause: {}}, {setWeight: 50}, {pause: {}}", viaNginx))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.TrafficRouting.Nginx.StableIngress = "shpo" })
	c.promote()
	c.Run(time.Minute)
	c.expect("v1 4 at 75.0%, v2 2 at 25.0%")
	c.expectPhase(v1alpha1.Progressing, "Ingress shpo does not exist")
	c.abort()
	c.Run(time.Second)
	c.expect("v1 4 at 100.0%, v2 2")
}

func TestTheCanaryIngressGoesWithItsRouter(t *testing.T) {
	for name, successor := range map[string]string{
		"no router": "replicas: 4",
		"SMI":       "strategy: {canary: {trafficRouting: {smi: {}}}}",
		"Skipper":   "routegroup: {hosts: [shop.example.org], backendPort: 8080}",
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, steps("{setWeight: 25}, {pause: {}}", viaNginx))
			c.release("v2")
			c.Run(time.Hour)
			if c.Get(ingress.Kind, "shop-shop-canary") == nil {
				t.Fatal("there is no canary Ingress")
			}
			c.Edit(func(r *v1alpha1.Rollout) {
				r.Spec.Strategy.Canary.TrafficRouting = nil
				overlay(t, r, successor)
			})
			c.PutUserObjects(nil)
			c.Run(time.Minute)
			if c.Get(ingress.Kind, "shop-shop-canary") != nil || c.Get(ingress.Kind, "shop") == nil || !c.stableServiceHasPods() {
				t.Error("want only the user's Ingress, and pods behind it")
			}
			c.expectPhase(v1alpha1.Paused, "")
		})
	}
}

func TestAnALBGetsTheWholeDelayToRegisterAServicesNewPods(t *testing.T) {
	c := running(t, steps("{setWeight: 50}", twoServices+"scaleDownDelaySeconds: 60, trafficRouting: {alb: {ingress: shop, servicePort: 80}}"))
	c.Run(time.Hour)
	c.release("v2")
	c.Run(50 * time.Second)
	c.expectPhase(v1alpha1.Progressing, "to register its pods")
	// The canary Service has moved at the start, and the stable one a delay after the promotion.
	for i, want := range []string{"stable", "canary", "canary", "stable"} {
		if split := c.Routes().Split; split[want] != traffic.Full {
			t.Errorf("in minute %d got %v, want all on %s", i+1, split, want)
		}
		c.Run(time.Minute)
	}
}

func TestAHeaderRouteSaysThatItWaitsForTheALB(t *testing.T) {
	c := running(t, steps(headerStep, twoServices+"scaleDownDelaySeconds: 60, trafficRouting: {alb: {ingress: shop, servicePort: 80}}"))
	c.Run(time.Hour)
	c.release("v2")
	c.expectPhase(v1alpha1.Progressing, "to register its pods")
}
