package guard

import (
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// record returns the status to store, and when to look again. News goes in at once. Figures alone wait for half as
// long as the comparison has lasted, between 5 and 60 s: a restart loses no more than that, and a large fleet makes few writes.
func (c Case) record(next *v1alpha1.GuardStatus, last bool) (*v1alpha1.GuardStatus, wait.Followup) {
	due := func(status *v1alpha1.GuardStatus) wait.Timer {
		if last || status.UpdatedAt == nil {
			return wait.Timer{Over: true}
		}
		return c.Clock.Now.Timer(status.UpdatedAt.Time, time.Duration(min(max(status.ComparedSeconds/2, 5), 60))*time.Second)
	}
	recorded := c.Recorded
	news := next.Verdict != recorded.Verdict || next.Message != recorded.Message || next.Cleared != recorded.Cleared ||
		next.Stage.Weight != recorded.Stage.Weight || !next.Stage.WaitingSince.Equal(recorded.Stage.WaitingSince)
	if (news || due(recorded).Over) && !equality.Semantic.DeepEqual(next, recorded) {
		next.UpdatedAt, recorded = ptr.To(c.Clock.Whole()), next
	}
	return recorded, due(recorded).Followup
}

// message uses only what is recorded, so that the Rollout's message changes no more often than that.
func (c Case) message(status *v1alpha1.GuardStatus, result check.Result) string {
	switch result {
	case check.Failed:
		return status.Message
	case check.Inconclusive:
		return "the guard has " + status.Message
	}
	if c.headerOnly() {
		return fmt.Sprintf("guard: %s; %d of %d requests by header have failed", status.Message, status.ByHeader.Errors, status.ByHeader.Requests)
	}
	return fmt.Sprintf("guard: %s; compared %d requests with %d of stable's at this weight", status.Message,
		summaryOf(status).BySplit().Requests-status.Stage.CanaryRequestsBefore, status.Stable.Requests-status.Stage.StableRequestsBefore)
}

func (c Case) finding(evidence compare.Summary) string {
	finding, name, answers := "more errors", c.Canary.Service, evidence.BySplit()
	switch scores := evidence.Scores; {
	case scores.HeaderErrors() > max(scores.Errors(), scores.Latency):
		name, answers = "the header routes to "+name, evidence.ByHeader
	case scores.Latency > scores.Errors():
		finding = "slower answers"
	}
	side := func(name string, t compare.Totals) string {
		latency := "no successes to time"
		if t.Successes() > 0 && t.Seconds == 0 {
			latency = "latency not measured"
		} else if t.Successes() > 0 {
			latency = fmt.Sprintf("mean latency %.1f ms", 1000*t.MeanSeconds())
		}
		return fmt.Sprintf("%s had %d requests, %d errors (%.1f%%), %s", name, t.Requests, t.Errors, 100*float64(t.Errors)/float64(max(t.Requests, 1)), latency)
	}
	return fmt.Sprintf("the guard found %s than stable's. In %.0f s, %s; %s", finding, evidence.Seconds,
		side(name, answers), side("stable "+c.Stable.Service, evidence.Stable))
}

func summaryOf(status *v1alpha1.GuardStatus) compare.Summary {
	totals := func(side v1alpha1.GuardSide) compare.Totals {
		return compare.Totals{Requests: side.Requests, Errors: side.Errors, Seconds: side.MeanLatencyMillis / 1000 * float64(side.Requests-side.Errors)}
	}
	return compare.Summary{
		Canary: totals(status.Canary), ByHeader: totals(status.ByHeader), Stable: totals(status.Stable),
		Seconds: max(0, status.ComparedSeconds), HeaderOnlySeconds: max(0, status.HeaderOnlySeconds),
		Scores: compare.Scores{
			ErrorRatio: status.Scores.ErrorRatio, ErrorRate: status.Scores.ErrorPercent, Latency: status.Scores.Latency,
			HeaderErrorRatio: status.Scores.HeaderErrorRatio, HeaderErrorRate: status.Scores.HeaderErrorPercent,
		},
	}
}

func setFigures(status *v1alpha1.GuardStatus, evidence compare.Summary) {
	round := func(value float64) float64 { return math.Round(value*1000) / 1000 }
	side := func(t compare.Totals) v1alpha1.GuardSide {
		return v1alpha1.GuardSide{Requests: t.Requests, Errors: t.Errors, MeanLatencyMillis: round(1000 * t.MeanSeconds())}
	}
	status.Canary, status.Stable, status.ComparedSeconds = side(evidence.Canary), side(evidence.Stable), round(evidence.Seconds)
	status.ByHeader, status.HeaderOnlySeconds = side(evidence.ByHeader), round(evidence.HeaderOnlySeconds)
	scores := evidence.Scores
	status.Scores = v1alpha1.GuardScores{
		ErrorRatio: round(scores.ErrorRatio), ErrorPercent: round(scores.ErrorRate), Latency: round(scores.Latency),
		HeaderErrorRatio: round(scores.HeaderErrorRatio), HeaderErrorPercent: round(scores.HeaderErrorRate),
	}
}
