package e2e

import (
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestASkipperThatIsTooOldIsNamedBeforeAnyRouteIsWritten(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		old := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Flags: []string{"-disabled-filters=comment"}})
		e.startController()
		r := e.applyRollout(e.manifest("shop", route))
		if status := r.waitForMessage("upgrade it to v0.19.45"); !strings.Contains(status.Message, old.SupportURL) || weightsOf(status)["v1"] > 0 {
			e.Errorf("got %s", summary(status))
		}
	})
}

// The pinned Skipper is older than these settings.
func TestAnAlgorithmThatSkipperLacksDoesNotGoLive(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(1)) // with one endpoint, Skipper does not look at the algorithm
	r.startLoad()
	r.change("ingress: {metadata: {annotations: {zalando.org/skipper-loadbalancer: leastRequests}}}")
	if status := r.waitForPhase(v1alpha1.Degraded); !strings.Contains(status.Message, "leastRequests v0.27.53") {
		e.Errorf("got %s", summary(status))
	}
	r.change(replicas(2))
	r.waitForSizes(sizes{"v1": 2})
	r.expectShares(shares{"v1": 100})
}

func TestAProtocolThatSkipperLacksGetsNoRequest(t *testing.T) {
	t.Parallel()
	for kind, route := range map[string]string{"ingress": onIngress, "routegroup": onRouteGroup} {
		t.Run(kind, func(t *testing.T) {
			r := newEnv(t).rollout(route)
			r.startLoad()
			r.change(image("v2"), kind+": {metadata: {annotations: {zalando.org/skipper-backend-protocol: h2c}}}")
			r.waitForMessage("too old for the backend protocol h2c")
			r.expectShares(shares{"v1": 100})
		})
	}
}

func TestARouteGroupThatSkipperIsTooOldForDoesNotGoLive(t *testing.T) {
	for _, edit := range []string{"lbAlgorithm: weightedRoundRobin", "additionalBackends: [{name: next, type: forward}]"} {
		t.Run(edit[:4], func(t *testing.T) {
			e := newEnv(t)
			r := e.rollout(onRouteGroup)
			r.startLoad()
			r.change("routegroup: {" + edit + "}")
			r.waitForMessage("Unsupported value")
			r.expectShares(shares{"v1": 100})
		})
	}
}
