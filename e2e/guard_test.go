package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// lenientGuard leaves room for a test machine's hiccups.
func lenientGuard(fields string) string {
	return "guard: {toleratedLatencyMillis: 100, " + fields + "}"
}

func (r *rollout) waitForGuard(what string, test func(v1alpha1.GuardStatus) bool) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(what, func(s v1alpha1.RolloutStatus) bool { return s.Guard != nil && test(*s.Guard) })
}

func (r *rollout) waitForVerdict(verdict v1alpha1.GuardVerdict) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitForGuard("the verdict "+string(verdict), func(g v1alpha1.GuardStatus) bool { return g.Verdict == verdict })
}

func TestGuardWithdrawsARevisionThatAlwaysFails(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		e.startSkipper(sandbox.SkipperOptions{}) // with the 3 s poll of production
		e.startController()
		r := e.rollout(route, "guard: {}", steps(weight(10), hold), canary("abortScaleDownDelaySeconds: 30"))
		load := r.startLoadOf(sandbox.Load{Rate: 200})
		r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))

		// This only measures. At 20 answers a second, two quiet seconds mean that it is off the route.
		var first, last time.Time
		for answered, end := 0, time.Now().Add(patience); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			if count := load.answeredBy("v2"); count > answered {
				if answered, last = count, time.Now(); first.IsZero() {
					first = last
				}
			} else if answered > 0 && time.Since(last) > 2*time.Second {
				break
			}
		}
		e.Logf("v2 gave its last answer %.1f s after its first error, and failed %d requests", last.Sub(first).Seconds(), load.answeredBy("v2"))
		load.stop()

		status := r.waitForVerdict(v1alpha1.GuardFailed)
		e.Log(status.AbortMessage)
		evidence := regexp.MustCompile(`more errors.* had \d+ requests, \d+ errors \(100.0%\).*; stable .* had \d+ requests, 0 errors .* mean latency [\d.]+ ms`)
		if !status.Abort || !evidence.MatchString(status.AbortMessage) {
			e.Errorf("want an abort with the evidence, got %s", summary(status))
		}
		r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	})
}

func TestGuardWithdrawsASlowRevisionUnderManualTraffic(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(onRouteGroup, "guard: {}")
	r.startLoad()
	r.change(image("v2"), podAnnotation(sandbox.AnnotationLatency, "1100ms"), "traffic: [{revision: stable, weight: 60}, {revision: latest, weight: 40}]")
	status := r.waitForVerdict(v1alpha1.GuardFailed)
	if !strings.Contains(status.AbortMessage, "slower answers") || status.Guard.Canary.MeanLatencyMillis < 1100 {
		e.Errorf("want an abort for latency, got %+v", status.Guard)
	}
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
}

func TestGuardPromotesAHealthyRevisionThroughRestarts(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: 300 * time.Millisecond})
	e.startController()
	// Errors that both revisions have are not held against the new one. The wide ratio keeps chance out of the test.
	r := e.rollout(onRouteGroup, lenientGuard("minRequests: 20, maxErrorRatio: 4"), podAnnotation(sandbox.AnnotationErrorRate, "0.2"),
		steps(weight(30), hold, weight(60)))
	load := r.startLoadOf(sandbox.Load{Rate: 60})
	r.setImage("v2")
	before := r.waitForPause(1).Guard
	if before.Canary.Requests < 20 || before.Stable.Requests < 20 {
		e.Fatalf("the step ended with only %+v", before)
	}

	load.stop()
	e.controller.Kill()
	e.must(skipper.Restart(e.ctx))
	e.must(e.controller.Restart())
	r.startLoadOf(sandbox.Load{Rate: 60})
	before = r.get().Status.Guard
	r.waitForGuard("more evidence", func(g v1alpha1.GuardStatus) bool {
		if g.Canary.Requests < before.Canary.Requests {
			e.Fatalf("the evidence went from %+v back to %+v", before, g)
		}
		return g.Canary.Requests > before.Canary.Requests
	})

	r.promote()
	if after := r.waitForStable("v2").Guard; after.Verdict != v1alpha1.GuardPassing || after.Stable.Requests < before.Stable.Requests+20 {
		e.Errorf("want the second weight judged too, got %+v", after)
	}
}

func TestGuardSeesAgainAfterSkipperRestarts(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: 300 * time.Millisecond})
	e.startController()
	r := e.rollout(lenientGuard("minRequests: 10"), steps(weight(50), hold))
	load := r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	load.stop()

	skipper.Stop()
	r.waitForGuard("the Skipper to be missed", func(g v1alpha1.GuardStatus) bool {
		return g.Verdict == v1alpha1.GuardWatching && strings.Contains(g.Message, skipper.SupportURL)
	})
	e.must(skipper.Restart(e.ctx))
	r.startLoad()
	for _, pod := range r.pods("v2") {
		e.patch("pods", pod.Name, `metadata: {annotations: {`+sandbox.AnnotationErrorRate+`: "1"}}`)
	}
	r.waitForVerdict(v1alpha1.GuardFailed)
	r.waitForWeights(shares{"v1": 100})
}

func TestGuardWithoutTheMetricNamesTheFlagsAtRestAndHoldsTheRelease(t *testing.T) {
	e := newEnv(t)
	e.startSkipper(sandbox.SkipperOptions{PollInterval: 300 * time.Millisecond, Flags: []string{"-serve-route-metrics=false"}})
	e.startController()
	r := e.rolloutFromExample("guard.yaml", steps(weight(10)))
	r.startLoad()
	const flags = "-metrics-flavour=prometheus -serve-route-metrics"
	if status := r.waitForMessage(flags); status.Phase != v1alpha1.Healthy {
		e.Errorf("at rest: %s", summary(status))
	}
	r.setImage("v2")
	if status := r.waitForPhase(v1alpha1.Degraded); !strings.Contains(status.Message, flags) {
		e.Errorf("got %s", summary(status))
	}
	r.expectNever("weight for v2", func(s v1alpha1.RolloutStatus) bool {
		return weightsOf(s)["v2"] > 0 && !s.PromoteFull && s.StableRS != s.CurrentPodHash
	})
	r.promoteFull()
	r.waitForStable("v2")
}

func TestGuardWithoutRequestsWaitsForAPerson(t *testing.T) {
	e := newEnv(t)
	r := e.rollout("guard: {noDataSeconds: 2}", steps(weight(10)))
	r.setImage("v2")
	status := r.waitForPhase(v1alpha1.Paused)
	if status.PauseConditions[0].Reason != v1alpha1.GuardHasNoData || status.Guard.Verdict != v1alpha1.GuardNoData {
		e.Errorf("got %+v and %+v", status.PauseConditions, status.Guard)
	}
	e.waitForEvent("GuardHasNoData")
	r.promote()
	r.waitForStable("v2")
}

func TestGuardWithNoStepToWatchAddsASplit(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(lenientGuard("minRequests: 20"), canary("steps: null"))
	load := r.startLoadOf(sandbox.Load{Rate: 100})
	r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
	r.waitForVerdict(v1alpha1.GuardFailed)
	r.expectNever("more than 10% for v2", func(s v1alpha1.RolloutStatus) bool { return weightsOf(s)["v2"] > 10 })
	r.change(image("v3"), podAnnotation(sandbox.AnnotationErrorRate, "0"))
	if guard := r.waitForStable("v3").Guard; guard.Verdict != v1alpha1.GuardPassing || guard.Canary.Requests < 20 {
		e.Errorf("got %+v", guard)
	}
	load.stop()
}

func TestGuardProlongsATimedPauseWhileItCannotSee(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: 300 * time.Millisecond})
	e.startController()
	// Its one pod can carry 50% at once, so the weight moves before status says that the pause is over.
	r := e.rollout(lenientGuard("minRequests: 5"), steps(weight(30), hold, "pause: {duration: 1}", weight(50), hold))
	load := r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	load.stop()

	skipper.Stop()
	r.waitForVerdict(v1alpha1.GuardWatching)
	r.promote()
	if status := r.waitForMessage("step 3/5: guard: waiting for Skipper's metrics"); weightsOf(status)["v2"] != 30 {
		e.Errorf("got %s", summary(status))
	}
	e.must(skipper.Restart(e.ctx))
	r.startLoad()
	var weights []float64
	for _, entry := range r.waitForPause(4).History[1:] {
		weights = append(weights, entry.Weights[len(entry.Weights)-1].After)
	}
	if !slices.IsSorted(weights) {
		e.Errorf("v2's weight went back and forth: %v", weights)
	}
}
