package analysis

import (
	"time"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// NotServing is the value of a run's serving-since annotation while its revision lacks its requests. Otherwise that is
// the time at which it got them. A run without the annotation counts every measurement.
const NotServing = "not serving"

const notCounted = "not counted: the revision had yet to serve with its weight"

// serving is what a run's Rollout has said about the revision.
type serving struct {
	since time.Time
	lacks bool
}

func servingOf(run *v1alpha1.AnalysisRun) serving {
	text := run.Annotations[names.ServingSinceAnnotation]
	since, _ := time.Parse(time.RFC3339Nano, text)
	return serving{since, text == NotServing}
}

// counted lets a revision without requests fail a measurement, as one that crashes should, but not pass it (P12).
func (s serving) counted(metric *Metric, m v1alpha1.Measurement) v1alpha1.Measurement {
	early := s.lacks || (m.FinishedAt != nil && !s.since.IsZero() && m.FinishedAt.Time.Before(s.since.Add(metric.initialDelay)))
	if early && m.Phase != v1alpha1.AnalysisFailed && m.Phase != v1alpha1.AnalysisError {
		m.Phase, m.Message = v1alpha1.AnalysisPending, notCounted
	}
	return m
}

// HasSucceeded reports whether each metric that decides has had a success. A run may go on long after that.
func HasSucceeded(run *v1alpha1.AnalysisRun) bool {
	if run.Status.Phase.Completed() {
		return run.Status.Phase == v1alpha1.AnalysisSuccessful
	}
	for _, result := range run.Status.MetricResults {
		if !result.DryRun && result.Successful == 0 {
			return false
		}
	}
	return len(run.Status.MetricResults) > 0
}
