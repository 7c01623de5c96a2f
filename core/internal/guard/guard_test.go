package guard

import (
	"strings"
	"testing"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// guardedRelease puts the guard through one decision after another, keeping only status between them.
type guardedRelease struct {
	t                 *testing.T
	settings          v1alpha1.Guard
	attempt           int32
	status            *v1alpha1.GuardStatus
	report            *compare.Report
	weight, confirmed traffic.Weight
	now               time.Time
	last              Judgement
	writes            int
}

func newGuardedRelease(t *testing.T, settings v1alpha1.Guard) *guardedRelease {
	g := &guardedRelease{t: t, settings: settings, attempt: 1, weight: 1000, confirmed: 1000, now: time.Unix(1e9, 0)}
	g.expect(check.Running, v1alpha1.GuardWatching, "waiting for Skipper's metrics")
	g.report = &compare.Report{Attempt: 1, Seeing: true, Summary: compare.Summary{Scores: compare.Scores{ErrorRatio: -1, ErrorRate: -1, Latency: -1}}}
	return g
}

func (g *guardedRelease) serve(seconds int, canary, stable int64) {
	g.now = g.now.Add(time.Duration(seconds) * time.Second)
	g.report.Seconds += float64(seconds)
	g.report.Canary.Requests += canary
	g.report.Stable.Requests += stable
}

func (g *guardedRelease) expect(want check.Result, word v1alpha1.GuardVerdict, text string) {
	g.t.Helper()
	g.last = Judge(Case{
		Settings: &g.settings, Attempt: g.attempt, Recorded: g.status, Report: g.report, Clock: wait.Clock{Now: wait.Now{Time: g.now}},
		Canary:    Side{Backend: traffic.Backend{Service: "shop-new", Hash: "new", Weight: g.weight}, Asked: g.weight},
		Stable:    Side{Backend: traffic.Backend{Service: "shop-old", Hash: "old", Weight: traffic.Full - g.weight}, Asked: traffic.Full - g.weight},
		Confirmed: &traffic.Plan{Backends: []traffic.Backend{{Hash: "new", Weight: g.confirmed}}},
	})
	if !k8s.Equal(g.last.Status, g.status) {
		g.writes++
	}
	if g.status = g.last.Status; g.last.Result != want || g.status.Verdict != word || !strings.Contains(g.last.Message, text) {
		g.t.Fatalf("got %+v and %s, want result %d, %s and %q", g.last.Outcome, g.status.Verdict, want, word, text)
	}
}

func TestGuardNeedsRequestsAtEveryWeightThatSkipperServes(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{})
	g.serve(5, 99, 900)
	g.expect(check.Running, v1alpha1.GuardWatching, "100 requests on each side; compared 99 requests with 900")
	g.serve(1, 1, 0)
	g.expect(check.Passed, v1alpha1.GuardPassing, "")

	g.weight = 9000
	g.serve(3, 500, 500)
	g.expect(check.Running, v1alpha1.GuardWatching, "the new weights")
	g.confirmed = 9000
	g.expect(check.Running, v1alpha1.GuardWatching, "compared 0 requests")
	g.serve(5, 900, 99)
	g.expect(check.Running, v1alpha1.GuardWatching, "100 requests")
	g.serve(1, 0, 1)
	g.expect(check.Passed, v1alpha1.GuardPassing, "")

	g.weight = traffic.Full
	if g.expect(check.Passed, v1alpha1.GuardPassing, ""); g.last.Watch != nil {
		t.Error("it asks for scrapes with nothing to compare")
	}
}

func TestGuardFailsWithTheEvidence(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{})
	g.report.Summary = compare.Summary{
		Canary: compare.Totals{Requests: 40, Errors: 10, Seconds: 0.9}, Stable: compare.Totals{Requests: 360, Seconds: 7.2},
		Seconds: 2, Scores: compare.Scores{ErrorRatio: 7, ErrorRate: 6},
	}
	const want = "the guard found more errors than stable's. In 2 s, shop-new had 40 requests, 10 errors (25.0%), mean latency 30.0 ms; " +
		"stable shop-old had 360 requests, 0 errors (0.0%), mean latency 20.0 ms"
	g.expect(check.Failed, v1alpha1.GuardFailed, want)
	g.report = nil // the controller restarts
	g.expect(check.Failed, v1alpha1.GuardFailed, want)

	g.report = &compare.Report{Attempt: 1, Seeing: true, Summary: summaryOf(g.status)}
	g.attempt++
	g.expect(check.Running, v1alpha1.GuardWatching, "compared 0 requests")
}

func TestGuardWithoutDataNeitherPassesSilentlyNorAborts(t *testing.T) {
	for policy, want := range map[string]check.Result{"": check.Inconclusive, v1alpha1.OnNoDataContinue: check.Passed} {
		g := newGuardedRelease(t, v1alpha1.Guard{OnNoData: policy})
		g.serve(299, 3, 20)
		g.expect(check.Running, v1alpha1.GuardWatching, "")
		if due := g.now.Add(time.Second); !g.last.Followup.WakeAt.Equal(due) {
			t.Errorf("the next pass is at %v, want %v", g.last.Followup.WakeAt, due)
		}
		g.serve(1, 0, 0)
		g.expect(want, v1alpha1.GuardNoData, "no data after 5m0s of waiting for 100 requests")
		if events := g.last.Events; len(events) != 1 || !events[0].Warning {
			t.Errorf("got the events %+v, want a warning", events)
		}
		g.status = Waive(g.status)
		g.expect(check.Passed, v1alpha1.GuardNoData, "")
		g.weight, g.confirmed = 5000, 5000
		g.expect(check.Running, v1alpha1.GuardWatching, "")
	}
}

func TestGuardHoldsWhileBlindAndForAWhileOnSuspicion(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{NoDataSeconds: ptr.To[int32](30)})
	g.serve(5, 100, 900)
	g.report.Seeing, g.report.Problem = false, "start it with -serve-route-metrics"
	g.expect(check.Running, v1alpha1.GuardWatching, "-serve-route-metrics")
	g.report.Seeing, g.report.Problem = true, ""
	g.expect(check.Passed, v1alpha1.GuardPassing, "")

	g.report.Scores.Latency = 1
	g.expect(check.Running, v1alpha1.GuardWatching, "may be worse")
	g.serve(30, 600, 5400)
	g.expect(check.Passed, v1alpha1.GuardPassing, "no proof")
}

func TestGuardGivesALateSuspicionItsWholeTime(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{})
	g.serve(300, 99, 900)
	g.expect(check.Inconclusive, v1alpha1.GuardNoData, "")
	g.report.Scores.Latency = 4
	g.serve(3, 1, 9)
	g.expect(check.Running, v1alpha1.GuardWatching, "may be worse")
	g.serve(299, 99, 900)
	g.expect(check.Running, v1alpha1.GuardWatching, "may be worse")
	g.serve(1, 0, 0)
	g.expect(check.Passed, v1alpha1.GuardPassing, "no proof")
}

func TestGuardCountsRequestsOnlyAfterTheWarmup(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{WarmupSeconds: 60})
	g.serve(59, 1000, 9000)
	g.expect(check.Running, v1alpha1.GuardWatching, "warm-up")
	g.serve(1, 200, 1800)
	g.expect(check.Running, v1alpha1.GuardWatching, "compared 0 requests")
	g.serve(5, 100, 900)
	g.expect(check.Passed, v1alpha1.GuardPassing, "")
}

func TestGuardWritesStatusRarelyAndResumesFromIt(t *testing.T) {
	g := newGuardedRelease(t, v1alpha1.Guard{})
	for range 600 {
		g.serve(1, 100, 900)
		g.expect(check.Passed, v1alpha1.GuardPassing, "")
	}
	if g.writes > 20 {
		t.Errorf("600 scrapes made %d status writes", g.writes)
	}
	g.report = nil
	g.expect(check.Running, v1alpha1.GuardWatching, "")
	if resumed := g.last.Watch.Recorded; resumed.Seconds < 540 || resumed.Canary.Requests != 100*int64(resumed.Seconds) || resumed.Scores.Latency != -1 {
		t.Errorf("a restart goes on from %+v, want no more than a minute lost", resumed)
	}
}
