package analysis

import (
	"cmp"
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

func (s serving) countsFrom(metric *Metric) time.Time {
	return s.since.Add(metric.initialDelay)
}

// reschedule moves a measurement that is due at some time to when it can count. It reports false if that is not known yet.
// Requests with an interval go on meanwhile, since they may fail. A Job is too costly for that.
func (s serving) reschedule(metric *Metric, last *v1alpha1.Measurement, due time.Time) (time.Time, bool) {
	repeats, startsJob := last.Message == notCounted, metric.Provider.Job != nil && last.Phase != v1alpha1.AnalysisRunning
	switch {
	case s.lacks:
		return due, !startsJob && (!repeats || metric.interval > 0)
	case repeats || (startsJob && due.Before(s.countsFrom(metric))):
		return s.countsFrom(metric), true
	}
	return due, true
}

// counted lets a revision without requests fail a measurement, as one that crashes should, but not pass it (P12).
func (s serving) counted(metric *Metric, result *v1alpha1.MetricResult, m v1alpha1.Measurement) v1alpha1.Measurement {
	begun := &m
	if last := latest(result); last.Phase == v1alpha1.AnalysisRunning {
		begun = last // a Job's, which may be from before a restart
	}
	began := cmp.Or(begun.StartedAt, m.FinishedAt)
	early := s.lacks || (began != nil && began.Time.Before(s.countsFrom(metric)))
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
