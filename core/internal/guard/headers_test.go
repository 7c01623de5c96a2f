package guard

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func TestOnlyASuspicionHoldsHeaderRoutesAndOnlyASplitClears(t *testing.T) {
	now := time.Unix(1e9, 0)
	for name, c := range map[string]struct {
		weight            traffic.Weight
		removed, blind    bool
		byHeader, bySplit int64
		score             float64
		waited            time.Duration
		want              check.Result
		verdict           v1alpha1.GuardVerdict
		cleared           bool
	}{
		"nobody sends the header":            {want: check.Passed, verdict: v1alpha1.GuardWatching},
		"enough good answers":                {byHeader: 100, want: check.Passed, verdict: v1alpha1.GuardPassing},
		"the route is removed after them":    {byHeader: 100, removed: true, want: check.Passed, verdict: v1alpha1.GuardWatching},
		"a suspicion from few requests":      {byHeader: 2, score: 1, want: check.Running, verdict: v1alpha1.GuardWatching},
		"a suspicion and a restart":          {byHeader: 2, score: 1, blind: true, waited: time.Second, want: check.Running, verdict: v1alpha1.GuardWatching},
		"a suspicion that brought no proof":  {byHeader: 2, score: 1, waited: 5 * time.Minute, want: check.Passed, verdict: v1alpha1.GuardWatching},
		"proof":                              {byHeader: 5, score: 6, want: check.Failed, verdict: v1alpha1.GuardFailed},
		"a split needs requests of its own":  {weight: 1000, byHeader: 500, bySplit: 99, want: check.Running, verdict: v1alpha1.GuardWatching},
		"a split that has them":              {weight: 1000, byHeader: 500, bySplit: 100, want: check.Passed, verdict: v1alpha1.GuardPassing, cleared: true},
		"a suspicion beside a split":         {weight: 1000, byHeader: 2, bySplit: 100, score: 1, want: check.Running, verdict: v1alpha1.GuardWatching},
		"a suspicion of a route that's gone": {weight: 1000, byHeader: 2, bySplit: 100, score: 1, removed: true, want: check.Passed, verdict: v1alpha1.GuardPassing, cleared: true},
	} {
		recorded := &v1alpha1.GuardStatus{Attempt: 1, Verdict: v1alpha1.GuardPassing, Stage: v1alpha1.GuardStage{Weight: c.weight.Percent()}}
		if c.waited > 0 {
			recorded.Stage.WaitingSince = &metav1.Time{Time: now.Add(-c.waited)}
		}
		got := Judge(Case{
			Settings: &v1alpha1.Guard{}, Attempt: 1, Recorded: recorded, Stepping: true, HeaderRoutes: !c.removed, Clock: wait.Clock{Now: wait.Now{Time: now}},
			Canary: Side{Backend: traffic.Backend{Service: "new", Weight: c.weight}, Asked: c.weight},
			Stable: Side{Backend: traffic.Backend{Service: "old", Weight: traffic.Full - c.weight}, Asked: traffic.Full - c.weight},
			Report: &compare.Report{Attempt: 1, Seeing: !c.blind, Summary: compare.Summary{
				Canary: compare.Totals{Requests: c.byHeader + c.bySplit}, ByHeader: compare.Totals{Requests: c.byHeader}, Stable: compare.Totals{Requests: 1000},
				Scores: compare.Scores{HeaderErrorRatio: c.score, HeaderErrorRate: c.score},
			}},
		})
		if got.Result != c.want || got.Status.Verdict != c.verdict || got.Status.Cleared != c.cleared || got.Watch == nil {
			t.Errorf("%s: got %+v and %+v", name, got.Outcome, got.Status)
		}
	}
}
