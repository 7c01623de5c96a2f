// Package check is what the guard and analyses have in common: how a check on a release stands.
package check

import "github.com/ballast-rollouts/ballast/core/v1alpha1"

// Result sums a check up.
type Result int

// The results. A failure aborts the release, and an inconclusive result pauses it.
const (
	Passed Result = iota
	Running
	Failed
	Inconclusive
)

// Outcome is a result, and what status is to say of it.
type Outcome struct {
	Result  Result
	Message string
}

// OfRun returns the outcome of an AnalysisRun.
func OfRun(run *v1alpha1.AnalysisRun) Outcome {
	says := func(result Result, what string) Outcome {
		if run.Status.Message != "" {
			what += ": " + run.Status.Message
		}
		return Outcome{result, "AnalysisRun " + run.Name + " " + what}
	}
	switch run.Status.Phase {
	case v1alpha1.AnalysisSuccessful:
		return Outcome{Result: Passed}
	case v1alpha1.AnalysisFailed:
		return says(Failed, "failed")
	case v1alpha1.AnalysisError:
		return says(Failed, "ended in an error")
	case v1alpha1.AnalysisInconclusive:
		return says(Inconclusive, "is inconclusive")
	}
	return says(Running, "is running")
}
