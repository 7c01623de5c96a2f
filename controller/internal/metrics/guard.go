package metrics

import (
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	verdictMetric       = rolloutDesc("ballast_guard_verdict", "1 for the guard's verdict on the revision.", "revision", "verdict")
	guardRequestsMetric = rolloutDesc("ballast_guard_requests", "Answers that the guard has compared.", "revision", "side")
	guardErrorsMetric   = rolloutDesc("ballast_guard_errors", "Those with a 5xx status.", "revision", "side")
	guardLatencyMetric  = rolloutDesc("ballast_guard_mean_latency_seconds", "Mean duration of the others.", "revision", "side")
	scoreMetric         = rolloutDesc("ballast_guard_score", "The evidence against the revision, as in status.guard.scores.", "revision", "test")
)

// evidence is what the guard has on one revision.
type evidence struct {
	hash      string
	abortedAt time.Time
	*v1alpha1.GuardStatus
}

// withEvidence returns a list with the newest in place of what is too old, or is about the same revision.
func withEvidence(list []evidence, newest evidence) []evidence {
	outdated := func(e evidence) bool { return e.hash == newest.hash || newest.abortedAt.Sub(e.abortedAt) > pass.Linger }
	return append(slices.DeleteFunc(slices.Clone(list), outdated), newest)
}

func (s *scrape) guard() {
	status := &s.Status
	g, shown := status.Guard, ""
	matters := status.CurrentPodHash != status.StableRS || len(s.recentReleases()) > 0
	if g != nil && g.Verdict != "" && g.Attempt == status.Attempt && matters {
		shown = status.CurrentPodHash
		s.evidence(evidence{hash: shown, GuardStatus: g})
	}
	for _, e := range s.recorded.aborted {
		if e.abortedAt.After(s.since) && e.hash != shown {
			s.evidence(e)
		}
	}
}

func (s *scrape) evidence(e evidence) {
	s.gauge(verdictMetric, 1, e.hash, string(e.Verdict))
	for name, side := range map[string]v1alpha1.GuardSide{"canary": e.Canary, "stable": e.Stable} {
		s.gauge(guardRequestsMetric, float64(side.Requests), e.hash, name)
		s.gauge(guardErrorsMetric, float64(side.Errors), e.hash, name)
		if side.MeanLatencyMillis > 0 {
			s.gauge(guardLatencyMetric, side.MeanLatencyMillis/1000, e.hash, name)
		}
	}
	for test, score := range map[string]float64{
		"errorRatio": e.Scores.ErrorRatio, "errorPercent": e.Scores.ErrorPercent, "latency": e.Scores.Latency,
		"headerErrorRatio": e.Scores.HeaderErrorRatio, "headerErrorPercent": e.Scores.HeaderErrorPercent,
	} {
		s.gauge(scoreMetric, score, e.hash, test)
	}
}
