package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestGuardJudgesHeaderRoutes(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, "guard: {minRequests: 20}", steps(
			"setMirrorRoute: {name: all, match: [{path: {prefix: /}}]}",
			"setHeaderRoute: {name: testers, match: [{headerName: X-Canary, headerValue: {exact: always}}]}", hold))
		testers := sandbox.Load{Header: http.Header{"X-Canary": {"always"}}}
		others := r.startLoadOf(sandbox.Load{Rate: 30})
		// The testers ask for a page that is slow in any version.
		r.startLoadOf(sandbox.Load{Header: testers.Header, URL: "/?duration=300ms"})

		r.setImage("v2")
		if guard := r.waitForVerdict(v1alpha1.GuardPassing).Guard; guard.ByHeader != guard.Canary || guard.ByHeader.MeanLatencyMillis < 300 || guard.Cleared {
			e.Errorf("want the testers' requests alone, and no copy: %+v", guard)
		}

		r.change(image("v3"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
		status := r.waitForVerdict(v1alpha1.GuardFailed)
		if !status.Abort || !strings.Contains(status.AbortMessage, "the header routes to") || status.Guard.ByHeader != status.Guard.Canary {
			e.Errorf("got %s with %+v", summary(status), status.Guard)
		}
		r.waitForShares(testers, shares{"v1": 100})
		if strays := others.answeredBy("v2") + others.answeredBy("v3"); strays > 0 {
			e.Errorf("%d requests without the header reached a canary", strays)
		}
	})
}
