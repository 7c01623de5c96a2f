package e2e

import (
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestScalingNeverWedgesARelease(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(4), steps(weight(50), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	r.change("paused: true")
	r.waitForMessage("spec.paused")
	e.patch("rollouts", "shop", "spec: {replicas: 8}", "scale")
	r.waitForSizes(sizes{"v1": 8, "v2": 4})
	r.change("paused: false", canary("scaleDownDelaySeconds: 600"))
	r.waitForPause(1)
	r.expectShares(shares{"v1": 50, "v2": 50})

	// While v1 drains.
	r.promote()
	r.waitForStable("v2")
	r.change(replicas(6))
	r.setImage("v3")
	r.waitForPause(1)
	r.expectShares(shares{"v2": 50, "v3": 50})

	r.change(image("v4"), replicas(2), canary("scaleDownDelaySeconds: 1"))
	r.waitForPause(1)
	r.promote()
	r.waitForStable("v4")
	r.waitForSizes(sizes{"v4": 2})
}

func TestAwkwardNumbersConverge(t *testing.T) {
	t.Parallel()
	t.Run("scaling down after an abort", func(t *testing.T) {
		r := newEnv(t).rollout(replicas(10), shrinkingStable, steps(weight(50), hold))
		r.startLoad()
		r.setImage("v2")
		r.waitForSizes(sizes{"v1": 5, "v2": 5})
		r.abort()
		r.change(replicas(4))
		r.waitForSizes(sizes{"v1": 4})
		r.expectShares(shares{"v1": 100})
	})
	t.Run("a canary larger than the Rollout", func(t *testing.T) {
		r := newEnv(t).rollout(replicas(1), shrinkingStable, steps("setCanaryScale: {replicas: 2}", hold))
		r.startLoad()
		r.expectPods(3, sizes{"": 1})
		r.setImage("v2")
		r.waitForPause(1)
		r.promoteFull()
		r.waitForStable("v2")
		r.waitForSizes(sizes{"v2": 1})
	})
	t.Run("no replicas", func(t *testing.T) {
		r := newEnv(t).rollout(replicas(0), steps("setCanaryScale: {replicas: 1}", hold))
		stop := r.expectPods(0, nil)
		r.setImage("v2")
		r.waitForStable("v2")
		r.waitForSizes(sizes{})
		stop()
		r.change(replicas(1))
		r.waitForShares(sandbox.Load{}, shares{"v2": 100})
	})
	t.Run("a huge weight total", func(t *testing.T) {
		r := newEnv(t).rollout(replicas(25), canary("trafficRouting: {maxTrafficWeight: 100000000}"), steps("setWeight: 4000000", hold))
		r.setImage("v2")
		r.waitForPause(1)
		r.waitForWeights(shares{"v1": 96, "v2": 4})
		r.waitForSizes(sizes{"v1": 25, "v2": 1})
	})
}

func TestSurgeLimitSlicesABigStep(t *testing.T) {
	r := newEnv(t).rolloutFromExample("shrinking-stable.yaml", quick, "drainSeconds: 8") // each slice waits for it
	r.startLoad()
	r.expectPods(44, sizes{"": 40})
	r.setImage("v2")
	for _, share := range []float64{20, 40, 60, 80} { // each wait has its own time limit
		r.waitFor("another slice", func(s v1alpha1.RolloutStatus) bool { return weightsOf(s)["v2"] >= share })
	}
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 40})
}

// expose gives a Service of the user's an Ingress, and returns the requests that reach it once it serves.
func (r *rollout) expose(service, version string) sandbox.Load {
	r.Helper()
	r.apply(`
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: own-` + service + `}
spec:
  rules:
  - host: own-` + service + `.example.org
    http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: ` + service + `, port: {number: 80}}}}]}`)
	requests := sandbox.Load{Host: "own-" + service + "." + r.domain}
	r.waitForShares(requests, shares{version: 100})
	return requests
}

func TestWithoutARouterPodsAreTheWeights(t *testing.T) {
	r := newEnv(t).rolloutFromExample("no-router.yaml")
	requests := r.expose("shop", "v1")
	r.startLoadOf(requests)
	r.expectPods(5, sizes{"": 4})
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForSizes(sizes{"v1": 3, "v2": 1})
	r.waitForShares(requests, shares{"v1": 75, "v2": 25})
	r.promote()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 4})
}

func TestNoSurgeSurvivesRounding(t *testing.T) {
	r := newEnv(t).rollout(withoutRouter, replicas(3), "drainSeconds: 2", canary("maxSurge: 0"), steps(weight(50), hold))
	r.expectPods(3, sizes{"": 2})
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForSizes(sizes{"v1": 1, "v2": 2})
	r.promote()
	r.waitForSizes(sizes{"v2": 3})
}

func TestCanaryIsSizedApartFromItsWeight(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("canary-scale.yaml", quick)
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForSizes(sizes{"v1": 4, "v2": 2})

	held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
	r.promote()
	r.waitForMessage("2 of 3 pods")
	_, err := held.ReleaseOne(e.ctx)
	e.must(err)
	r.waitForPause(3)
	r.waitForWeights(shares{"v1": 99, "v2": 1})
	held.Release()

	r.promote()
	r.waitForPause(6)
	r.waitForSizes(sizes{"v1": 4, "v2": 2})
	r.change(canary("scaleDownDelaySeconds: 600"))
	r.promote()
	r.waitForStable("v2")

	r.change(image("v3"), canary("steps: null"))
	r.waitForStable("v3")
	r.waitForSizes(sizes{"v2": 4, "v3": 4}) // only one old revision waits out the delay
}

func TestQuotaHoldsTheWeightUntilItIsRaised(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(10), steps(weight(50), hold))
	r.startLoad()
	e.apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: "11"}}}`)
	e.kubectl("wait", "resourcequota/pods", "--timeout=2m", "--for=jsonpath={.status.used.pods}=10")

	r.setImage("v2")
	r.waitFor("the quota in a condition", func(s v1alpha1.RolloutStatus) bool {
		return conditionSays(s, v1alpha1.ConditionReplicaFailure, "exceeded quota")
	})
	r.waitForWeights(shares{"v1": 90, "v2": 10})
	e.patch("resourcequotas", "pods", `spec: {hard: {pods: "20"}}`)
	r.waitForPause(1)
	r.expectShares(shares{"v1": 50, "v2": 50})
}
