package core_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestACanaryGetsNothingFromAStableServiceThatIsResetOrMisspelt(t *testing.T) {
	for name, mishap := range map[string]func(cluster){
		"reset": func(c cluster) {
			service := c.Get(kinds.Service, "stable").(*corev1.Service).DeepCopy()
			delete(service.Spec.Selector, v1alpha1.HashLabel)
			c.Put(kinds.Service, service)
		},
		"misspelt": func(c cluster) {
			c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.StableService = "stabel" })
		},
	} {
		c := running(t, steps("{setWeight: 1}, {pause: {}}", "stableService: stable, canaryService: canary, trafficRouting: {smi: {}}"))
		c.release("v2")
		mishap(c)
		for range 10 {
			c.Turn()
			if weight := c.Routes().Split["canary"]; weight.Percent() != 1 {
				t.Fatalf("%s: the canary has %s", name, weight)
			}
		}
		c.Run(time.Hour)
		c.expect("v1 4 at 99.0%, v2 1 at 1.0%")
	}
}

func TestAServiceIsSteeredByOneRollout(t *testing.T) {
	const blueGreen = "strategy: {blueGreen: {activeService: stable}}"
	first := running(t, blueGreen)
	service := first.Get(kinds.Service, "stable")

	copied := shop(t, blueGreen, "template: {spec: {containers: [{name: app, image: other}]}}")
	copied.Name = "copy"
	second := cluster{model.New(copied, spec.Options{}), t}
	second.Put(kinds.Service, service)
	second.Run(time.Hour)
	second.expectPhase(v1alpha1.Degraded, "the Rollout shop sets this Service's selector")

	for _, c := range []cluster{first, second} {
		c.edit(func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{Time: c.Now} })
	}
	if second.Get(kinds.Service, "stable") != service {
		t.Error("the second Rollout has changed the Service")
	}
	if freed := first.Get(kinds.Service, "stable").(*corev1.Service); len(freed.Annotations) > 0 || len(freed.Spec.Selector) != 1 {
		t.Errorf("the Service is left with %v and selects %v", freed.Annotations, freed.Spec.Selector)
	}
}

func TestStableTakesOverFromAReplacedCanaryWithinTheSurge(t *testing.T) {
	c := running(t, "replicas: 10", steps("{setWeight: 80}, {pause: {}}",
		"stableService: stable, canaryService: canary, trafficRouting: {smi: {}}, dynamicStableScale: true, maxSurge: 2"))
	c.release("v2")
	c.Run(time.Hour)
	c.release("v3")
	for range 200 {
		if c.Run(5 * time.Second); len(c.Pods()) > 12 {
			t.Fatalf("there are %d pods: %s", len(c.Pods()), c.Rollout().Status.Message)
		}
	}
	c.expect("v1 2 at 20.0%, v3 8 at 80.0%")
}

func TestAReleaseGoesOnFromTheRevisionThatServesForADeadStable(t *testing.T) {
	for _, names := range []string{"stableService: stable, canaryService: canary", "pingPong: {pingService: stable, pongService: canary}"} {
		t.Run(names, func(t *testing.T) {
			c := running(t, steps("{setWeight: 50}, {pause: {}}", names, "trafficRouting: {smi: {}}"))
			c.release("v2")
			c.Run(time.Hour)
			c.promote()
			c.setReady("v2", 0) // before v1 has drained
			c.release("v3")
			c.Run(time.Hour)
			c.expect("v1 4 at 50.0%, v3 2 at 50.0%")
			c.abort()
			c.Run(time.Hour)
			c.expect("v1 4 at 100.0%")
		})
	}
}

func TestAServiceThatCameWithoutASelectorIsLeftWithTheRollouts(t *testing.T) {
	for name, letGo := range map[string]func(*v1alpha1.Rollout){
		"dropped": func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.StableService = "" },
		"deleted": func(r *v1alpha1.Rollout) { r.DeletionTimestamp = new(metav1.Now()) },
	} {
		c := running(t, withIngress)
		c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "bare"}})
		c.apply(steps("", "stableService: bare"))
		c.expectCallers("bare", "v1")
		c.edit(letGo)
		if selector := c.Get(kinds.Service, "bare").(*corev1.Service).Spec.Selector; len(selector) != 1 || selector["app"] != "shop" {
			t.Errorf("%s: the Service selects %v", name, selector)
		}
	}
}
