package observe

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// notAfter returns a status in which no timer starts in the future. One that a leader with a wrong clock has
// stored an hour ahead would hold a pause of 10 s for that hour; it starts now instead.
func notAfter(stored *v1alpha1.RolloutStatus, now wait.Now) *v1alpha1.RolloutStatus {
	if !slices.ContainsFunc(timerStarts(stored), func(start *time.Time) bool { return start.After(now.Time) }) {
		return stored
	}
	status := stored.DeepCopy()
	for _, start := range timerStarts(status) {
		if start.After(now.Time) {
			*start = now.Micro().Time
		}
	}
	return status
}

func timerStarts(s *v1alpha1.RolloutStatus) (starts []*time.Time) {
	add := func(times ...*metav1.MicroTime) {
		for _, t := range times {
			if t != nil {
				starts = append(starts, &t.Time)
			}
		}
	}
	add(s.WaitingForPodsSince, s.WithoutWeightSince, s.RouteMovedAt, s.ExperimentStartedAt)
	for i := range s.PauseConditions {
		add(&s.PauseConditions[i].StartTime)
	}
	for i := range s.Canary.Idle {
		add(&s.Canary.Idle[i].Since)
	}
	for _, revision := range s.Traffic {
		if revision.Failovers != nil {
			add(revision.Failovers.ReadySince)
		}
		if add(revision.NoTrafficSince); revision.Drain != nil {
			add(&revision.Drain.Since)
		}
	}
	if s.WorkloadDrain != nil {
		add(&s.WorkloadDrain.Since)
	}
	if s.Guard != nil {
		for _, t := range []*metav1.Time{s.Guard.UpdatedAt, s.Guard.Stage.WaitingSince} {
			if t != nil {
				starts = append(starts, &t.Time)
			}
		}
	}
	return starts
}
