package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// setCanaryPort renumbers the canary Service's port. The example's HTTPRoute names 80.
func setCanaryPort(e *env, port int) {
	e.Helper()
	e.patch("services", "shop-canary", fmt.Sprintf("spec: {ports: [{name: http, port: %d, targetPort: 18080}]}", port))
}

func TestAnUnresolvedReferenceHoldsTheRelease(t *testing.T) {
	e := newEnv(t)
	e.must(installGatewayAPI())
	traefik, err := e.StartTraefik(e.ctx, e.namespace)
	e.must(err)
	e.Cleanup(traefik.Stop)
	e.skippers = []*sandbox.Skipper{{URL: traefik.URL}}
	r := e.rolloutFromExample("gateway-api.yaml", image("v1"), shortDelays, steps(weight(30), hold, weight(60), hold))
	route := r.watchUsersObject("httproutes")
	breakRoute := func() {
		setCanaryPort(e, 81)
		e.kubectl("wait", "httproute/shop", "--timeout="+patience.String(),
			`--for=jsonpath={.status.parents[0].conditions[?(@.type=="ResolvedRefs")].status}=False`)
	}

	breakRoute()
	r.setImage("v2")
	r.waitForMessage("cannot resolve one of its references")
	route.waitUntilAsBefore()
	r.expectShares(shares{"v1": 100})
	setCanaryPort(e, 80)
	r.waitForPause(1)

	breakRoute()
	r.promote()
	r.waitForSizes(sizes{"v1": 2, "v2": 2})
	r.promoteFull()
	if status := r.waitForMessage("has 30.0% of 100.0%: HTTPRoute shop"); !strings.Contains(status.Message, "BackendNotFound") {
		t.Errorf("got %s", summary(status))
	}
	r.abort()
	route.waitUntilAsBefore()
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	setCanaryPort(e, 80)
	r.waitForSizes(sizes{"v1": 2})
}

func TestAPartialMirrorIsRefusedOnOldGatewayAPICRDs(t *testing.T) {
	e := newEnvOnOwnCluster(t, sandbox.Options{})
	crd, err := sandbox.ModuleFile(e.ctx, "sigs.k8s.io/gateway-api@v1.2.1", "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml")
	e.must(err)
	e.must(e.InstallCRDs(e.ctx, crd))
	e.startController()
	mirror := func(percentage int) string {
		return steps("setCanaryScale: {replicas: 1}", fmt.Sprintf("setMirrorRoute: {name: reads, percentage: %d, match: [{path: {prefix: /api}}]}", percentage), hold)
	}
	r := e.rolloutFromExample("gateway-api.yaml", image("v1"), shortDelays, mirror(10),
		canary("trafficRouting: {gatewayAPI: {httpRoute: null, httpRoutes: [{name: shop, useMirrorRoutes: true}]}}"))
	route := r.watchUsersObject("httproutes")
	spec := route.read().Object["spec"]

	r.setImage("v2")
	if status := r.waitForMessage("its CRD drops a mirror's percent"); stepOf(status) != 1 {
		t.Errorf("the step has passed: %s", summary(status))
	}
	route.expectQuiet()
	if got := route.read().Object["spec"]; fmt.Sprint(got) != fmt.Sprint(spec) {
		t.Errorf("the refusal has left %v", got)
	}
	r.abort()
	route.waitUntilAsBefore()

	r.change(mirror(100))
	r.retry()
	r.waitForPause(2)
	route.waitFor(`"requestMirror"`)
	r.abort()
	route.waitUntilAsBefore()
}
