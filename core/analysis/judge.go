package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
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

// Judge applies a metric's conditions to a result: a number, a list of numbers, or what JSON decodes to.
// ctx bounds the work.
func (m *Metric) Judge(ctx context.Context, result any) Verdict {
	phase, message := m.judge(ctx, result)
	return Verdict{Phase: phase, Message: message, Value: show(result)}
}

func (m *Metric) judge(ctx context.Context, result any) (v1alpha1.AnalysisPhase, string) {
	if web := m.Provider.Web; web != nil && web.JSONPath == "" && m.SuccessCondition == "" && m.FailureCondition == "" && m.OnNoData == "" {
		return v1alpha1.AnalysisSuccessful, "" // only the status code was asked about
	}
	e := &evaluation{ctx: ctx, maxBytes: conditionBytes}
	phase, message := m.applyConditions(e, result)
	met := gapsIn(result) | e.compared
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
	series, _ := result.([]float64)
	if usable := slices.DeleteFunc(slices.Clone(series), func(value float64) bool { return gapOf(value) != 0 }); len(usable) > 0 && len(usable) < len(series) {
		switch {
		case len(e.indexes) == 0:
			phase, message = m.judge(ctx, usable)
		case e.compared != 0:
			phase, message = m.checkAllRead(e, series)
		}
		if phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisInconclusive && m.OnNoData == v1alpha1.MetricNoDataPass {
			return phase, message
		}
	}
	return noDataPhase(m.OnNoData), "no data: " + gaps.String()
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

// checkAllRead passes no result[0] of several series. That is a matter of luck, since Prometheus returns them in no fixed order.
func (m *Metric) checkAllRead(e *evaluation, series []float64) (v1alpha1.AnalysisPhase, string) {
	if prometheus := m.Provider.Prometheus; prometheus != nil && prometheus.RangeQuery == nil && e.overlooks(len(series)) {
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

// show writes numbers itself, because JSON has no NaN.
func show(result any) string {
	switch result := result.(type) {
	case string:
		return result
	case float64:
		return strconv.FormatFloat(result, 'g', -1, 64)
	case []float64:
		shown := make([]string, len(result))
		for i, value := range result {
			shown[i] = show(value)
		}
		return "[" + strings.Join(shown, ",") + "]"
	}
	text, _ := json.Marshal(result) // it came from JSON
	return string(text)
}
