package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// scrapeSkipperAndController returns the address of a Prometheus that scrapes the first Skipper.
func (e *env) scrapeSkipperAndController() string {
	prometheus, err := e.StartPrometheus(e.ctx, map[string]string{"skipper": e.skippers[0].SupportURL, "ballast": e.controller.url})
	e.must(err)
	e.Cleanup(prometheus.Stop)
	return prometheus.URL
}

func TestAnalysisOnARouteGroupJudgesOnlyItsOwnRevision(t *testing.T) {
	e := newEnv(t)
	sooner := strings.NewReplacer("http://prometheus.monitoring:9090", e.scrapeSkipperAndController(), "interval: 30s", "interval: 1s", "[1m]", "[8s]", "> 70", "> 11")
	r := e.applyRollout(sooner.Replace(e.example("analysis-routegroup.yaml")), quick, image("v1"))
	r.waitForHealthy()
	r.startLoad()

	r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
	r.waitForMessage("is false (result = [0])") // with none of stable's successes
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})

	// It gets the route id under which v2's errors have just been counted.
	r.change(image("v3"), podAnnotation(sandbox.AnnotationErrorRate, "0"))
	good := r.waitForStable("v3")
	if result := e.waitForRun(good.AnalysisRuns[0].Name, hasVerdict).Status.MetricResults[0]; result.Successful != 3 {
		e.Errorf("got %+v", result)
	}
}

func TestEveryRequestIsFoundUnderItsRevision(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		m := e.monitor(map[string]string{"skipper": e.skippers[0].SupportURL, "ballast": e.controller.url})
		r := e.rollout(route, "stickiness: {enabled: true}", "guard: {retryOnStable: true, toleratedErrorPercent: 90, maxLatencyRatio: 100}",
			steps("setCanaryScale: {replicas: 1}", "setHeaderRoute: {name: testers, match: [{headerName: X-Canary, headerValue: {exact: a}}]}", weight(50), hold))
		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "0.3"))
		status := r.waitForMessage("step 3/4: guard: waiting") // so every Skipper has the split

		// No request has been sent before these.
		const each = 60
		for _, load := range []sandbox.Load{{}, {Method: http.MethodPost}, {Header: http.Header{"X-Canary": {"a"}}}} {
			load.Count = each
			r.send(e.skippers[0], load)
		}
		counted := func(version, via string) string {
			return fmt.Sprintf(`sum(skipper_serve_route_duration_seconds_count and on (route) ballast_revision_route_start_time_seconds{namespace=%q, revision=%q, via=~%q})`,
				e.namespace, revisionOf(status, version).PodTemplateHash, via)
		}
		received := e.Kubelet.Received(e.namespace)
		retried := received["v1"] + received["v2"] - 3*each
		e.eventually(func() error {
			return errors.Join(
				m.expect(counted("v1", ".*"), float64(received["v1"]-retried)),
				m.expect(counted("v2", ".*"), float64(received["v2"])),
				m.expect(counted("v2", "retry"), float64(retried)),
				m.expect(counted("v2", "header")),
			)
		})
	})
}
