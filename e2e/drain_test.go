package e2e

import (
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// oneOfEachKind starts two Rollouts that differ in their kind of route, for a test whose set-up is costly.
func (e *env) oneOfEachKind(modifiers ...string) []*rollout {
	e.Helper()
	rollouts := []*rollout{
		e.applyRollout(e.manifest("cart"), modifiers...),
		e.applyRollout(e.manifest("shop", onRouteGroup), modifiers...),
	}
	for _, r := range rollouts {
		r.waitForHealthy()
	}
	return rollouts
}

func isRouteWrite(request sandbox.APIRequest) bool {
	return request.Resource == "ingresses" || request.Resource == "routegroups"
}

func TestLateEndpointsDropNoRequest(t *testing.T) {
	e := newEnvOnOwnCluster(t, sandbox.Options{EndpointDelay: 10 * time.Second})
	e.startSkipper(sandbox.SkipperOptions{})
	e.startController()
	rollouts := e.oneOfEachKind(replicas(4), steps(weight(30), weight(60), weight(100)))
	for _, r := range rollouts {
		r.startLoad()
		r.setImage("v2")
	}
	for _, r := range rollouts {
		r.waitForStable("v2")
		r.waitForSizes(sizes{"v2": 4})
		r.expectShares(shares{"v2": 100})
	}
}

func TestMinReadySecondsCoverARouterThatSeesPodsLate(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	e.startController()
	r := e.rollout()
	skipper.API.SetEndpointLag(3 * time.Second)
	r.startLoad()
	r.change(image("v2"), "minReadySeconds: 10")
	r.waitForStable("v2")
}

func TestPodThatFailsAtPromotionMovesNoRequestBack(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{})
	e.startController()
	// No pod may go while Skipper's view is frozen, as that can last longer than a pod's sleep.
	r := e.rollout(replicas(10), shrinkingStable, canary("scaleDownDelaySeconds: 600"), steps(weight(50), hold, weight(100)))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	skipper.API.Freeze() // keeps the last step from finishing before the pod has failed
	r.promote()
	r.waitForWeights(shares{"v2": 100})
	failing := r.pods("v2")[0].Name
	e.must(e.Kubelet.SetReady(e.namespace, failing, false))
	r.waitForMessage("9 of 10 pods")
	skipper.API.Thaw()
	r.change(canary("scaleDownDelaySeconds: 1"))
	r.waitFor("v1 to go", func(s v1alpha1.RolloutStatus) bool { return revisionOf(s, "v1").Replicas == 0 })
	r.expectShares(shares{"v2": 100})

	e.must(e.Kubelet.SetReady(e.namespace, failing, true))
	r.waitForStable("v2")
}

func TestPodsOutlastTheirWeightAndSlowRequests(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{})
	e.startController()
	r := e.rollout(replicas(4), shrinkingStable, canary("scaleDownDelaySeconds: 5"), steps(weight(25), hold, weight(50), hold, weight(100)))
	r.startLoadOf(sandbox.Load{URL: "/?duration=2s"})
	r.setImage("v2")
	r.waitForSizes(sizes{"v1": 3, "v2": 1})
	r.promote()
	r.waitForSizes(sizes{"v1": 2, "v2": 2})
	r.promote()
	r.waitForSizes(sizes{"v2": 4})
	r.expectDrainDelay("v1", 5*time.Second)
}

func TestSupersededCanaryKeepsItsPodsUntilItHasDrained(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{})
	proxy := e.startFaultyController()
	r := e.rollout(replicas(5), canary("scaleDownDelaySeconds: 3"), steps(weight(80), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	e.must(e.Kubelet.SetReady(e.namespace, r.pods("v1")[0].Name, false))
	hasPods := func(version string, want int) func() error {
		return func() error {
			got := len(r.pods(version))
			return unless(got == want, "%s has %d pods, not %d", version, got, want)
		}
	}

	r.setImage("v3")
	r.waitForWeights(shares{"v1": 20, "v3": 80})
	e.eventually(hasPods("v2", 0))
	r.expectDrainDelay("v2", 3*time.Second)

	repair := proxy.FailWrites(1, isRouteWrite)
	r.setImage("v4")
	r.waitForMessage("the sandbox failed this write")
	e.consistently(6*time.Second, hasPods("v3", 4))
	repair()
	r.waitForPause(1)
	e.eventually(hasPods("v3", 0))
	r.expectDrainDelay("v3", 3*time.Second)
}

func TestReturnToAShrunkenStableFollowsItsReadyPods(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{})
	e.startController()
	r := e.rollout(replicas(20), shrinkingStable, steps(weight(90), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForSizes(sizes{"v1": 2, "v2": 18})

	held := e.Kubelet.Hold(e.namespace, ofVersion("v1"))
	r.setImage("v1")
	for ready := 3.0; ready < 20; ready++ {
		_, err := held.ReleaseOne(e.ctx)
		e.must(err)
		r.waitForWeights(shares{"v1": 5 * ready, "v2": 100 - 5*ready})
	}
	held.Release()
	r.waitForSizes(sizes{"v1": 20})
}

func TestAbortGrowsStableThenMovesWeightThenDrains(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		e.startSkipper(sandbox.SkipperOptions{})
		proxy := e.startFaultyController()
		r := e.rollout(route, replicas(4), shrinkingStable, canary("abortScaleDownDelaySeconds: 4"), steps(weight(50), hold))
		r.startLoad()
		r.setImage("v2")
		r.waitForSizes(sizes{"v1": 2, "v2": 2})
		r.abort()
		r.waitForSizes(sizes{"v1": 4})

		r.retry()
		r.waitForSizes(sizes{"v1": 2, "v2": 2})
		repair := proxy.FailWrites(1, isRouteWrite)
		r.abort()
		r.waitForSizes(sizes{"v1": 4, "v2": 2})
		e.waitForEvent("TrafficNotSwitched: Traffic not switched: ")
		e.consistently(8*time.Second, func() error { return r.hasSizes(sizes{"v1": 4, "v2": 2}) })
		repair()
		r.waitForSizes(sizes{"v1": 4})
		r.expectShares(shares{"v1": 100})
		r.expectDrainDelay("v2", 4*time.Second)
	})
}

func TestUnreachableSkipperHoldsStepsAndDrainsButNoAbort(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	lost := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	e.startController()
	e.skippers = e.skippers[:1]
	r := e.rollout(steps(weight(50), weight(100)))
	r.startLoad()

	lost.Stop()
	r.setImage("v2")
	r.waitForMessage(lost.SupportURL[len("http://"):])
	e.consistently(2*time.Second, func() error {
		status := r.get().Status
		return unless(stepOf(status) == 0, "the step passed: %s", summary(status))
	})

	r.abort()
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	e.consistently(3*time.Second, func() error { return r.hasSizes(sizes{"v1": 2, "v2": 1}) })
	e.must(lost.Restart(e.ctx))
	r.waitForSizes(sizes{"v1": 2})
}

func TestEverySkipperBehindAServiceIsAsked(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	behind := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Algorithm: sandbox.TrafficSegmentPredicate})
	e.must(e.CreateSkipperService(e.ctx, e.namespace, "skipper", e.skippers...))
	proxy, err := e.StartFaultProxy(e.controllerKubeconfig) // shows the endpoints at their loopback addresses
	e.must(err)
	e.startControllerAs(proxy.Kubeconfig, nil, "--skipper-service="+e.namespace+"/skipper")
	r := e.rollout(steps(weight(50), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	behind.API.Freeze()
	r.promote()
	r.waitForWeights(shares{"v2": 100})
	r.waitForMessage(behind.SupportURL[len("http://"):])
	e.consistently(4*time.Second, func() error { return r.hasSizes(sizes{"v1": 2, "v2": 2}) })
	behind.API.Thaw()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
}

func TestDelayStandsInWhereNoSkipperIsKnown(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{})
	e.startControllerAs(e.controllerKubeconfig, nil)
	r := e.rollout("drainSeconds: 0", canary("scaleDownDelaySeconds: 10"))
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.startLoad()
	r.setImage("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.expectDrainDelay("v1", 10*time.Second)
}
