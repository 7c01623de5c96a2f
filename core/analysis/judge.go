package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Verdict is what one measurement came to. Its text is not yet fit for status: see Measurement.
type Verdict struct {
	Phase          v1alpha1.AnalysisPhase
	Message, Value string
	// Remarks are what the server said about its answer.
	Remarks string
}

// Measurement returns the verdict as status may show it: without secrets, and short.
func (v Verdict) Measurement(secrets []string, started, finished time.Time) v1alpha1.Measurement {
	hidden := secretPattern(secrets)
	// Remarks have room of their own in the message, so that neither text crowds the other out.
	remarks := redact(v.Remarks, hidden, maxMessageBytes/2)
	if remarks != "" && v.Message != "" {
		remarks = "; " + remarks
	}
	return v1alpha1.Measurement{
		Phase:      v.Phase,
		Message:    redact(v.Message, hidden, maxMessageBytes-len(remarks)) + remarks,
		Value:      redact(v.Value, hidden, maxValueBytes),
		StartedAt:  stamp(started),
		FinishedAt: stamp(finished),
	}
}

// Judge applies a metric's conditions to a result: a number, a list of numbers or of Series, what JSON decodes to, or Each.
// ctx bounds the work.
func (m *Metric) Judge(ctx context.Context, result any) Verdict {
	phase, message := m.judge(ctx, result)
	return Verdict{Phase: phase, Message: message, Value: show(result)}
}

func (m *Metric) judge(ctx context.Context, result any) (v1alpha1.AnalysisPhase, string) {
	if web := m.Provider.Web; web != nil && web.JSONPath == "" && m.SuccessCondition == "" && m.FailureCondition == "" && m.OnNoData == "" {
		return v1alpha1.AnalysisSuccessful, "" // only the status code was asked about
	}
	if each, ok := result.(Each); ok {
		return m.judgeEach(ctx, each)
	}
	e := &evaluation{ctx: ctx, maxBytes: conditionBytes, result: result}
	phase, message := m.applyConditions(e, result)
	met := gapsIn(result) | e.compared
	// NRQL has a row even without events, and null for what it cannot compute.
	if m.Provider.NewRelic != nil && hasNull(result) && (onlyNulls(result) || e.comparedNull || phase == v1alpha1.AnalysisError) {
		met |= null
	}
	gaps := met
	if m.OnNoData == "" {
		gaps &^= e.handled
	}
	switch {
	case gaps == 0 && met != 0 && phase == v1alpha1.AnalysisSuccessful:
		return phase, "the conditions accept that " + met.String()
	case gaps == 0:
		return phase, message
	}

	// A series without data does not excuse another that has some.
	phase, message = m.judgeUsable(ctx, e, phase, message)
	if phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisInconclusive && m.OnNoData == v1alpha1.MetricNoDataPass {
		return phase, message
	}
	return noDataPhase(m.OnNoData), "no data: " + gaps.String()
}

// judgeUsable gives the verdict on the part of a result that is data, given that on the whole. Without such a part it gives none.
func (m *Metric) judgeUsable(ctx context.Context, e *evaluation, phase v1alpha1.AnalysisPhase, message string) (v1alpha1.AnalysisPhase, string) {
	switch result := e.result.(type) {
	case []float64:
		usable := slices.DeleteFunc(slices.Clone(result), func(value float64) bool { return gapOf(value) != 0 })
		switch {
		case len(usable) == 0 || len(usable) == len(result):
		case len(e.indexes) == 0:
			return m.judge(ctx, usable)
		case e.compared != 0:
			return m.checkAllRead(e, result)
		default:
			return phase, message
		}
	case []any:
		usable := slices.DeleteFunc(slices.Clone(result), hasNull)
		if m.Provider.NewRelic != nil && len(usable) > 0 && len(usable) < len(result) && len(e.indexes) == 0 {
			return m.judge(ctx, usable)
		}
	case []Series:
		if e.readValues {
			return phase, message
		}
	}
	return "", ""
}

// worstFirst orders the verdicts on several series.
var worstFirst = []v1alpha1.AnalysisPhase{
	v1alpha1.AnalysisFailed, v1alpha1.AnalysisError, v1alpha1.AnalysisInconclusive, v1alpha1.AnalysisPending, v1alpha1.AnalysisSuccessful,
}

func (m *Metric) judgeEach(ctx context.Context, results Each) (worst v1alpha1.AnalysisPhase, why string) {
	worst = v1alpha1.AnalysisSuccessful
	for i, result := range results {
		if ctx.Err() != nil {
			return v1alpha1.AnalysisError, fmt.Sprintf("judging %d series: %s", len(results), context.Cause(ctx))
		}
		if phase, message := m.judge(ctx, result); slices.Index(worstFirst, phase) < slices.Index(worstFirst, worst) {
			worst, why = phase, fmt.Sprintf("series %d of %d: %s", i+1, len(results), message)
		}
	}
	return worst, why
}

// applyConditions takes the result for data, whether or not it is.
func (m *Metric) applyConditions(e *evaluation, result any) (v1alpha1.AnalysisPhase, string) {
	success, successErr := e.test("successCondition", m.SuccessCondition, result)
	failure, failureErr := e.test("failureCondition", m.FailureCondition, result)
	if err := cmp.Or(successErr, failureErr); err != nil {
		return v1alpha1.AnalysisError, err.Error()
	}
	switch hasSuccess, hasFailure := m.SuccessCondition != "", m.FailureCondition != ""; {
	case failure:
		return v1alpha1.AnalysisFailed, fmt.Sprintf("failureCondition `%s` is true", oneLine(m.FailureCondition))
	case hasSuccess && !success && !hasFailure:
		return v1alpha1.AnalysisFailed, fmt.Sprintf("successCondition `%s` is false", oneLine(m.SuccessCondition))
	case hasSuccess && !success:
		return v1alpha1.AnalysisInconclusive, "neither successCondition nor failureCondition is true"
	}
	series, _ := result.([]float64)
	return m.checkAllRead(e, series)
}

// checkAllRead passes no result[0] of several series. That is a matter of luck, where they come in no fixed order.
func (m *Metric) checkAllRead(e *evaluation, series []float64) (v1alpha1.AnalysisPhase, string) {
	if traitsOf(m.Provider).unordered && e.overlooks(len(series)) {
		return v1alpha1.AnalysisInconclusive, fmt.Sprintf("the query returned %d series, and the conditions do not read them all: aggregate the query, or use all(result, # ...)", len(series))
	}
	return v1alpha1.AnalysisSuccessful, ""
}

func noDataPhase(policy v1alpha1.MetricNoData) v1alpha1.AnalysisPhase {
	switch policy {
	case v1alpha1.MetricNoDataFail:
		return v1alpha1.AnalysisFailed
	case v1alpha1.MetricNoDataPass:
		return v1alpha1.AnalysisSuccessful
	case v1alpha1.MetricNoDataWait:
		return v1alpha1.AnalysisPending
	}
	return v1alpha1.AnalysisInconclusive
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
