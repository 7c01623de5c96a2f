package analysis

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func record(result *v1alpha1.MetricResult, measurement v1alpha1.Measurement) {
	if begun := latest(result); begun.Phase == v1alpha1.AnalysisRunning {
		measurement.StartedAt, measurement.Metadata = begun.StartedAt, begun.Metadata
		*begun = measurement
	} else {
		result.Measurements = append(result.Measurements, measurement)
	}

	tally(&result.Tally, measurement.Phase)
	switch measurement.Phase {
	case v1alpha1.AnalysisPending:
		result.Waits++
		result.ConsecutiveError = 0
		if measurement.Message != notCounted {
			result.WaitingSince = cmp.Or(result.WaitingSince, measurement.FinishedAt)
		}
	case v1alpha1.AnalysisError:
		result.ConsecutiveError++
		result.ConsecutiveSuccess = 0
	case v1alpha1.AnalysisSuccessful:
		result.Count++
		result.ConsecutiveSuccess++
		result.ConsecutiveError, result.WaitingSince = 0, nil
	default:
		result.Count++
		result.ConsecutiveSuccess, result.ConsecutiveError, result.WaitingSince = 0, 0, nil
	}
}

func tally(t *v1alpha1.Tally, phase v1alpha1.AnalysisPhase) {
	switch phase {
	case v1alpha1.AnalysisSuccessful:
		t.Successful++
	case v1alpha1.AnalysisFailed:
		t.Failed++
	case v1alpha1.AnalysisInconclusive:
		t.Inconclusive++
	case v1alpha1.AnalysisError:
		t.Error++
	}
}

// verdict applies the limits, each of which trips when it is exceeded.
func (m *Metric) verdict(r *v1alpha1.MetricResult) (v1alpha1.AnalysisPhase, string) {
	last := latest(r)
	because := func(format string, args ...any) string {
		return fmt.Sprintf(format, args...) + "; the latest: " + evidence(last)
	}
	switch {
	case m.failureLimit != noLimit && r.Failed > m.failureLimit:
		return v1alpha1.AnalysisFailed, because("%d failed, and failureLimit is %d", r.Failed, m.failureLimit)
	case r.Inconclusive > m.inconclusiveLimit:
		return v1alpha1.AnalysisInconclusive, because("%d inconclusive, and inconclusiveLimit is %d", r.Inconclusive, m.inconclusiveLimit)
	case r.ConsecutiveError > m.errorLimit:
		return v1alpha1.AnalysisError, because("%d in a row ended in an error, and consecutiveErrorLimit is %d", r.ConsecutiveError, m.errorLimit)
	case m.successStreak > 0 && r.ConsecutiveSuccess >= m.successStreak:
		return v1alpha1.AnalysisSuccessful, ""
	case m.waitedTooLong(r):
		return v1alpha1.AnalysisInconclusive, because("no data for %s, which is noDataSeconds", m.patience)
	case m.count == 0 || r.Count < m.count:
		if last.Phase == v1alpha1.AnalysisError || last.Phase == v1alpha1.AnalysisPending {
			return v1alpha1.AnalysisRunning, because("trying again")
		}
		return v1alpha1.AnalysisRunning, ""

	// All measurements are in. Limits as large as count must not pass a metric that never succeeded.
	case r.Successful == 0 && r.Failed > 0:
		return v1alpha1.AnalysisFailed, because("none of %d succeeded", r.Count)
	case m.successStreak > 0 && m.failureLimit == noLimit:
		return v1alpha1.AnalysisFailed, because("no %d of %d succeeded in a row", m.successStreak, r.Count)
	case m.successStreak > 0:
		return v1alpha1.AnalysisInconclusive, because("no %d of %d succeeded in a row", m.successStreak, r.Count)
	case r.Successful == 0:
		return v1alpha1.AnalysisInconclusive, because("none of %d succeeded", r.Count)
	}
	return v1alpha1.AnalysisSuccessful, ""
}

// waitedTooLong spares an endless metric that has succeeded: nothing waits for more of it.
func (m *Metric) waitedTooLong(r *v1alpha1.MetricResult) bool {
	last := latest(r)
	return r.WaitingSince != nil && last.FinishedAt != nil && last.Message != notCounted && (!m.Endless() || r.Successful == 0) &&
		last.FinishedAt.Sub(r.WaitingSince.Time) >= m.patience
}

func evidence(measurement *v1alpha1.Measurement) string {
	if measurement.Value == "" {
		return cmp.Or(measurement.Message, string(measurement.Phase))
	}
	return fmt.Sprintf("%s (result = %s)", cmp.Or(measurement.Message, string(measurement.Phase)), measurement.Value)
}

// stoppedVerdict is for a metric that is cut short. Being stopped is no evidence of success, and a streak
// that it needed was not reached.
func (m *Metric) stoppedVerdict(r *v1alpha1.MetricResult) (v1alpha1.AnalysisPhase, string) {
	if r.Successful > 0 && m.successStreak == 0 {
		return v1alpha1.AnalysisSuccessful, "terminated"
	}
	return v1alpha1.AnalysisInconclusive, stoppedEarly
}

const stoppedEarly = "terminated before it had succeeded"

// worst returns the deciding metric with the worst verdict, if any has not succeeded.
func worst(results []v1alpha1.MetricResult) *v1alpha1.MetricResult {
	severity := func(r *v1alpha1.MetricResult) int {
		if r.DryRun {
			return 0
		}
		if r.Message == stoppedEarly {
			return 1 // below the metric that ended the run
		}
		return map[v1alpha1.AnalysisPhase]int{v1alpha1.AnalysisInconclusive: 2, v1alpha1.AnalysisError: 3, v1alpha1.AnalysisFailed: 4}[r.Phase]
	}
	var found *v1alpha1.MetricResult
	highest := 0
	for i := range results {
		if s := severity(&results[i]); s > highest {
			found, highest = &results[i], s
		}
	}
	return found
}

func summarise(status *v1alpha1.AnalysisRunStatus, terminated bool, now time.Time) {
	status.RunSummary, status.DryRunSummary = v1alpha1.Tally{}, v1alpha1.Tally{}
	status.Phase, status.Message = v1alpha1.AnalysisSuccessful, ""
	for i := range status.MetricResults {
		result, summary := &status.MetricResults[i], &status.RunSummary
		if result.DryRun {
			summary = &status.DryRunSummary
		}
		summary.Count++
		tally(summary, result.Phase)
		if !result.Phase.Completed() {
			status.Phase = v1alpha1.AnalysisRunning
			if status.Message == "" && result.Message != "" {
				status.Message = fmt.Sprintf("metric %q: %s", result.Name, result.Message)
			}
		}
	}
	if status.Phase == v1alpha1.AnalysisRunning {
		return
	}
	status.CompletedAt = stamp(now)
	if bad := worst(status.MetricResults); bad != nil {
		status.Phase, status.Message = bad.Phase, fmt.Sprintf("metric %q: %s", bad.Name, bad.Message)
	} else if terminated {
		status.Message = "terminated"
	}
}
