package core

import (
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// recordGuard puts news in status at once. Figures alone wait for half as long as the comparison has
// lasted, between 5 and 60 s: a restart loses no more than that, and a large fleet makes few writes.
func (p *pass) recordGuard(next *v1alpha1.GuardStatus, last bool) {
	recorded := p.status.Guard
	due := func(status *v1alpha1.GuardStatus) bool {
		gap := time.Duration(min(max(status.ComparedSeconds/2, 5), 60)) * time.Second
		return last || status.UpdatedAt == nil || p.elapsed(status.UpdatedAt.Time, gap)
	}
	news := next.Verdict != recorded.Verdict || next.Message != recorded.Message ||
		next.Stage.Weight != recorded.Stage.Weight || !next.Stage.WaitingSince.Equal(recorded.Stage.WaitingSince)
	if (news || due(recorded)) && !equality.Semantic.DeepEqual(next, recorded) {
		next.UpdatedAt = ptr.To(metav1.NewTime(p.now).Rfc3339Copy())
		p.status.Guard = next
		due(next) // sets the timer
	}
}

// closeGuard drops evidence that is about something else, and says so if a release ends without a verdict.
func (p *pass) closeGuard() {
	s := p.status
	switch {
	case s.Guard == nil:
	case p.spec.Guard == nil || s.Guard.Attempt != s.Attempt:
		s.Guard = nil
	case s.Guard.Verdict == v1alpha1.GuardWatching && (s.Abort || s.PromoteFull || !p.releasing()):
		s.Guard.Verdict, s.Guard.Message = v1alpha1.GuardNoData, "the release ended before the guard could tell"
		if !s.Abort {
			p.warn(string(v1alpha1.GuardHasNoData), p.latest.name+" took over before the guard could tell whether it is worse")
		}
	}
}

// guardMessage uses only what is recorded, so that the Rollout's message changes no more often than that.
func (p *pass) guardMessage(result verdict) string {
	g := p.status.Guard
	switch result {
	case failed:
		return g.Message
	case inconclusive:
		return "the guard has " + g.Message
	}
	return fmt.Sprintf("guard: %s; compared %d requests with %d of stable's at this weight", g.Message,
		g.Canary.Requests-g.Stage.CanaryRequestsBefore, g.Stable.Requests-g.Stage.StableRequestsBefore)
}

func (p *pass) guardFinding(evidence compare.Summary) string {
	finding := "more errors"
	if evidence.Scores.Latency > evidence.Scores.Errors() {
		finding = "slower answers"
	}
	side := func(name string, t compare.Totals) string {
		latency := "no successes to time"
		if t.Successes() > 0 {
			latency = fmt.Sprintf("mean latency %.1f ms", 1000*t.MeanSeconds())
		}
		return fmt.Sprintf("%s had %d requests, %d errors (%.1f%%), %s", name, t.Requests, t.Errors, 100*float64(t.Errors)/float64(max(t.Requests, 1)), latency)
	}
	return fmt.Sprintf("the guard found %s than stable's. In %.0f s, %s; %s", finding, evidence.Seconds,
		side(p.latest.name, evidence.Canary), side("stable "+p.stable.name, evidence.Stable))
}

func summaryOf(status *v1alpha1.GuardStatus) compare.Summary {
	totals := func(side v1alpha1.GuardSide) compare.Totals {
		return compare.Totals{Requests: side.Requests, Errors: side.Errors, Seconds: side.MeanLatencyMillis / 1000 * float64(side.Requests-side.Errors)}
	}
	return compare.Summary{
		Canary: totals(status.Canary), Stable: totals(status.Stable), Seconds: max(0, status.ComparedSeconds),
		Scores: compare.Scores{ErrorRatio: status.Scores.ErrorRatio, ErrorRate: status.Scores.ErrorPercent, Latency: status.Scores.Latency},
	}
}

func setFigures(status *v1alpha1.GuardStatus, evidence compare.Summary) {
	round := func(value float64) float64 { return math.Round(value*1000) / 1000 }
	side := func(t compare.Totals) v1alpha1.GuardSide {
		return v1alpha1.GuardSide{Requests: t.Requests, Errors: t.Errors, MeanLatencyMillis: round(1000 * t.MeanSeconds())}
	}
	status.Canary, status.Stable, status.ComparedSeconds = side(evidence.Canary), side(evidence.Stable), round(evidence.Seconds)
	scores := evidence.Scores
	status.Scores = v1alpha1.GuardScores{ErrorRatio: round(scores.ErrorRatio), ErrorPercent: round(scores.ErrorRate), Latency: round(scores.Latency)}
}
