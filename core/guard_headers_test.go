package core_test

import (
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	forTesters    = `{setHeaderRoute: {name: testers, match: [{headerName: Tester, headerValue: {exact: "yes"}}]}}`
	mirrorAll     = `{setMirrorRoute: {name: all, match: [{path: {prefix: /}}]}}`
	onARouteGroup = "routegroup: {hosts: [shop.example.org], backendPort: 8080}"
)

func withTesters(t *testing.T, pieces ...string) cluster {
	c := guarded(t, pieces...)
	c.RequestsPerSecond, c.HeaderRequestsPerSecond = 100, 10
	return c
}

func TestTheGuardWithdrawsAHeaderRouteThatFails(t *testing.T) {
	for name, pieces := range map[string][]string{
		"on an Ingress":    {steps(forTesters + ", {pause: {}}")},
		"on a RouteGroup":  {steps(forTesters + ", {pause: {}}"), "ingress: null", onARouteGroup},
		"in a timed pause": {steps(forTesters + ", {pause: {duration: 6}}, {setWeight: 50}")},
	} {
		t.Run(name, func(t *testing.T) {
			c := withTesters(t, pieces...)
			c.release("bad")
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Degraded, "the header routes to shop-")
			if routes := c.Routes().Matched; len(routes) > 0 || c.mostWeight("bad") > 0 {
				t.Errorf("it has had %v%%, and still has the routes %v", c.mostWeight("bad"), routes)
			}
		})
	}
}

func TestMirroredCopiesAreNoEvidence(t *testing.T) {
	c := withTesters(t, steps(mirrorAll+", {pause: {}}"))
	c.release("bad")
	c.Run(time.Hour)
	if c.expectPhase(v1alpha1.Paused, "promote"); c.Rollout().Status.Guard.Canary.Requests > 0 {
		t.Errorf("the guard says %+v", c.Rollout().Status.Guard)
	}
}

func TestHeaderRoutesNeitherWaitForRequestsNorReplaceTheSplit(t *testing.T) {
	for name, byHeader := range map[string]int64{"nobody sends the header": 0, "many do": 1000} {
		t.Run(name, func(t *testing.T) {
			c := withTesters(t, steps(forTesters+", {pause: {duration: 60}}"))
			c.HeaderRequestsPerSecond = byHeader
			c.release("v2")
			c.Run(59 * time.Second)
			c.expect("v1 10 at 100.0%, v2 1")
			c.Run(2 * time.Second)
			c.expect("v1 10 at 90.0%, v2 1 at 10.0%")
			c.Run(5 * time.Second) // 10% of them is 10 requests a second
			c.expectPhase(v1alpha1.Progressing, "waiting for 100 requests")
			c.Run(time.Hour)
			c.expect("v2 10 at 100.0%")
		})
	}
}

func TestTheEvidenceOfHeaderRoutesOutlivesAFailover(t *testing.T) {
	c := withTesters(t, steps(forTesters+", {pause: {}}"))
	c.release("v2")
	c.Run(time.Minute)
	before := c.Rollout().Status.Guard
	c.setReady("v2", 0)
	c.Run(time.Minute)
	c.setReady("v2", 1)
	c.Run(time.Minute)
	c.Failing = func(image string) bool { return image == "v2" }
	for range 10 {
		c.Run(time.Second)
	}
	c.expectPhase(v1alpha1.Degraded, "more errors")
	if after := c.Rollout().Status.Guard; before.Verdict != v1alpha1.GuardPassing || before.Cleared || after.ByHeader.Requests-after.ByHeader.Errors < before.ByHeader.Requests {
		t.Errorf("the guard said %+v, and then %+v", before, after)
	}
}
