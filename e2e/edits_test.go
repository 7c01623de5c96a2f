package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// routeFields sets fields of the route that onIngress or onRouteGroup has chosen.
func routeFields(route, fields string) string {
	return map[string]string{onIngress: "ingress", onRouteGroup: "routegroup"}[route] + ": {" + fields + "}"
}

func TestAWrongSpecStopsNeitherScalingNorFailoverNorAnAbort(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, steps(weight(50), hold))
		r.setImage("v2")
		r.waitForPause(1)
		good, err := json.Marshal(r.get().Spec)
		e.must(err)
		load := r.startLoad()

		r.change(routeFields(route, "backendPort: 1"), "selector: {matchLabels: {app: typo}}", replicas(4))
		r.waitForMessage("backendPort")
		r.waitForSizes(sizes{"v1": 4, "v2": 2})
		r.expectShares(shares{"v1": 50, "v2": 50})
		load.stop()

		setReady := func(ready bool) {
			for _, pod := range r.pods("v2") {
				e.must(e.Kubelet.SetReady(e.namespace, pod.Name, ready))
			}
		}
		e.eventually(func() error { return unless(len(r.pods("v2")) == 2, "v2 lacks a pod") })
		setReady(false)
		r.waitForWeights(shares{"v1": 100})
		r.waitForShares(sandbox.Load{}, shares{"v1": 100})
		r.startLoad()
		setReady(true)
		r.waitForShares(sandbox.Load{}, shares{"v1": 50, "v2": 50})

		r.abort()
		r.waitForSizes(sizes{"v1": 4})
		r.expectShares(shares{"v1": 100})
		r.replaceSpec(good)
		r.waitFor("only the abort", func(s v1alpha1.RolloutStatus) bool { return s.Message == "aborted: by request" })
	})
}

func TestMovedAndMistypedTargetPortsDropNoRequest(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		target := func(port string) string { return "service: {ports: [{port: 80, targetPort: " + port + "}]}" }
		r := e.rollout(route, routeFields(route, "backendPort: 80"), target("18080"), steps(weight(50), hold))
		r.startLoad()

		r.change(target("18008"))
		r.waitForMessage("spec.service.ports[0].targetPort")

		r.change(strings.Replace(image("v2"), "18080", "18090", 1), target("18090"), "paused: true")
		r.waitForMessage("paused by spec.paused")
		r.change("paused: false")
		r.waitForPause(1)
		r.expectShares(shares{"v1": 50, "v2": 50})

		r.promote()
		r.waitForStable("v2")
		e.waitForNames("services", r.replicaSet("v2").Name)
		e.cli("undo shop")
		r.waitForPause(1)
		r.expectShares(shares{"v1": 50, "v2": 50})
		r.promote()
		r.waitForStable("v1")
		r.expectShares(shares{"v1": 100})
	})
}

func TestAServiceThatTheSpecDropsGoesOnServing(t *testing.T) {
	e := newEnv(t)
	e.apply(`{apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {selector: {app: shop}, ports: [{name: http, port: 80, targetPort: 18080}]}}`)
	r := e.rollout(canary("stableService: shop"))
	requests := r.expose("shop", "v1")
	r.startLoadOf(requests)

	r.change(canary("stableService: null"))
	r.waitForSelector("shop", "")
	r.setImage("v2")
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.waitForShares(requests, shares{"v2": 100})
}
