package metrics

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	phaseMetric = rolloutDesc("ballast_rollout_phase", "1 for the Rollout's current phase.", "phase")
	pauseMetric = rolloutDesc("ballast_rollout_pause_start_time_seconds", "Since when a paused Rollout has waited, with no command.", "waits_for")
)

func (s *scrape) phase() {
	status := &s.Status
	if status.Phase != "" {
		s.gauge(phaseMetric, 1, string(status.Phase))
	}
	paused := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionPaused)
	if status.Phase != v1alpha1.Paused || paused == nil {
		return
	}
	// The condition stays true from one pause to the next.
	since := seconds(paused.LastTransitionTime.Time)
	for _, pause := range status.PauseConditions {
		since = max(since, seconds(pause.StartTime.Time))
	}
	for _, command := range status.Commands {
		if command.Time != nil {
			since = max(since, seconds(command.Time.Time))
		}
	}
	s.gauge(pauseMetric, since, s.waitsFor(paused.Reason))
}

// waitsFor says what would end the pause.
func (s *scrape) waitsFor(reason string) string {
	status := &s.Status
	switch {
	case s.Spec.Paused:
	case reason == v1alpha1.ReasonBehindLeader:
		return "leader"
	case reason == v1alpha1.ReasonFrozen:
		if status.Freeze != nil && status.Freeze.Until != nil {
			return "time"
		}
	case len(status.PauseConditions) > 0 && status.LastWaitedAt != status.Position():
		return "time"
	}
	return "person"
}
