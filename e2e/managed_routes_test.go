package e2e

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestHeaderRouteFollowsTheCanary(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		testers := sandbox.Load{Header: http.Header{"X-Canary": {"always"}}}
		r := e.rolloutFromExample("header-route.yaml", route, quick)
		others := r.startLoad()
		r.startLoadOf(testers)
		r.setImage("v2")
		r.waitForPause(2)
		e.must(r.hasShares(testers, shares{"v2": 100}))

		held := e.Kubelet.Hold(e.namespace, ofVersion("v3"))
		r.setImage("v3")
		r.waitForShares(testers, shares{"v1": 100})
		held.Release()
		r.waitForPause(2)
		e.must(r.hasShares(testers, shares{"v3": 100}))
		if strays := others.answeredBy("v2") + others.answeredBy("v3"); strays > 0 {
			e.Errorf("%d requests without the header reached a canary", strays)
		}

		r.promote()
		r.waitForPause(4)
		e.must(r.hasShares(testers, shares{"v3": 100}))
		r.expectShares(shares{"v1": 90, "v3": 10})
		r.abort()
		r.waitForSizes(sizes{"v1": 4})
		e.must(r.hasShares(testers, shares{"v1": 100}))

		r.retry()
		r.waitForPause(2)
		r.promoteFull()
		r.waitForStable("v3")
		e.waitForNames(routeResources[route], "shop")
		if routes := fmt.Sprint(e.object(routeResources[route], "shop").Object["spec"]); strings.Contains(routes, "X-Canary") {
			e.Errorf("the header route outlived the release: %s", routes)
		}
	})
}

func TestHeaderRouteWinsOverAFourWaySplit(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, steps("setHeaderRoute: {name: testers, match: [{headerName: X-Canary, headerValue: {prefix: al}}]}", weight(40),
			"experiment: {duration: 1h, templates: [{name: a, specRef: stable, weight: 20}, {name: b, specRef: stable, weight: 30}]}"))
		r.setImage("v2")
		r.waitFor("four revisions with weight", func(s v1alpha1.RolloutStatus) bool { return s.ExperimentStartedAt != nil && len(s.Traffic) == 4 })
		e.must(r.hasShares(sandbox.Load{Header: http.Header{"X-Canary": {"always"}}, Count: 300}, shares{"v2": 100}))
		for i, skipper := range e.skippers {
			tally := r.send(skipper, sandbox.Load{Count: 2000})
			for _, revision := range r.get().Status.Traffic {
				if math.Abs(float64(tally.ByHash[revision.PodTemplateHash])/20-revision.Weight) > 5.5 || revision.Weight == 0 || tally.Failed > 0 {
					e.Errorf("%s has %v%%, but Skipper %d gives %v", revision.PodTemplateHash, revision.Weight, i, tally.ByHash)
				}
			}
		}
	})
}

func TestMirrorKeepsItsShareDuringASplit(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		const requests = 1500 // 10% of them, give or take 4 points, is five standard deviations
		r := e.rolloutFromExample("mirror.yaml", route, quick)
		r.setImage("v2")
		for i, live := range []float64{0, 20, 50} {
			r.waitForPause(2*i + 1)
			for _, skipper := range e.skippers {
				before := e.Kubelet.Received(e.namespace)["v2"]
				tally := r.send(skipper, sandbox.Load{Count: requests})
				if tally.Failed > 0 || math.Abs(tally.Share("v2")-live) > 5*math.Sqrt(live*(100-live)/requests) {
					e.Errorf("want v2 to answer %v%%: %s", live, tally)
				}
				e.eventually(func() error {
					copies := e.Kubelet.Received(e.namespace)["v2"] - before - tally.ByVersion["v2"]
					return unless(math.Abs(100*float64(copies)/requests-10) <= 4, "at %v%%, %d of %d requests were mirrored", live, copies, requests)
				})
			}
			r.promote()
		}
		r.waitForStable("v2")
		e.waitForNames(routeResources[route], "shop")
	})
}

func TestAFirstRouteThatSkipperDropsIsReported(t *testing.T) {
	e := newEnv(t)
	r := e.applyRollout(e.manifest("shop", replicas(1), withFilter(onIngress, "compres()")))
	r.waitForMessage(`does not show the weighted route of the Ingress after 10s, so requests may be failing`)

	r.change(withFilter(onIngress, "compress()"))
	r.waitForHealthy()
	r.expectShares(shares{"v1": 100})
}

func TestAnUnfamiliarNameIsPointedOutWhereNoSkipperIsKnown(t *testing.T) {
	e := newEnv(t)
	e.startControllerAs(e.controllerKubeconfig, nil)
	r := e.rollout(onRouteGroup, `routegroup: {routes: [{predicates: ['Heeder("A", "b")']}]}`)
	r.waitForMessage(`the name "Heeder" is not one of Skipper's own`)
	r.change(`routegroup: {routes: [{predicates: ['Header("A", "b")']}]}`)
	r.waitFor("no message", func(s v1alpha1.RolloutStatus) bool { return s.Phase == v1alpha1.Healthy && s.Message == "" })
}

// pinTo returns the requests of a client that a version has given its cookie.
func (r *rollout) pinTo(version string) (requests sandbox.Load) {
	r.Helper()
	r.eventually(func() error {
		answer := r.request("/", nil)
		for _, cookie := range answer.Cookies() {
			requests.Header = http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}
		}
		return unless(answer.Header.Get(sandbox.HeaderVersion) == version && len(answer.Cookies()) == 1, "no cookie of %s in %v", version, answer.Header)
	})
	return requests
}

func TestPinnedClientsAreReleasedWithoutAnError(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rolloutFromExample("stickiness.yaml", route, quick)
		r.startLoad()
		r.setImage("v2")
		r.waitForPause(1)
		r.expectShares(shares{"v1": 50, "v2": 50})
		onV1, onV2 := r.pinTo("v1"), r.pinTo("v2")
		e.must(r.hasShares(onV1, shares{"v1": 100}))
		e.must(r.hasShares(onV2, shares{"v2": 100}))
		r.startLoadOf(onV1)
		r.startLoadOf(onV2)

		r.abort()
		r.waitForSizes(sizes{"v1": 4})
		e.must(r.hasShares(onV2, shares{"v1": 100}))

		r.retry()
		r.waitForPause(1)
		e.must(r.hasShares(onV1, shares{"v1": 100}))
		r.promote()
		r.waitForSizes(sizes{"v2": 4})
		e.must(r.hasShares(onV1, shares{"v2": 100}))
	})
}
