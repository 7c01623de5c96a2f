package v1alpha1

import (
	stdjson "encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
)

// AnalysisRun measures metrics and comes to a verdict. Rollouts create them from templates, and so may you.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=bar,categories=ballast
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`
type AnalysisRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what to measure.
	Spec AnalysisRunSpec `json:"spec"`
	// Status holds the measurements and the verdict.
	Status AnalysisRunStatus `json:"status,omitempty,omitzero"`

	// DecodeError says why the spec or status could not be read. Such a run's spec must not be written back.
	DecodeError string `json:"-"`
}

// UnmarshalJSON keeps a value that does not decode from failing a whole list or watch: it sets DecodeError instead.
func (r *AnalysisRun) UnmarshalJSON(data []byte) (err error) {
	*r = AnalysisRun{}
	r.DecodeError, err = decodeParts(data, &r.TypeMeta, &r.ObjectMeta, &r.Spec, &r.Status)
	return err
}

// decodeParts fails only on the object's head. A spec or status that does not decode is left empty, and is the problem.
func decodeParts[Spec, Status any](data []byte, kind *metav1.TypeMeta, meta *metav1.ObjectMeta, spec *Spec, status *Status) (problem string, err error) {
	parts := struct {
		*metav1.TypeMeta
		Metadata *metav1.ObjectMeta `json:"metadata"`
		Spec     stdjson.RawMessage `json:"spec"`
		Status   stdjson.RawMessage `json:"status"`
	}{TypeMeta: kind, Metadata: meta}
	if err := json.Unmarshal(data, &parts); err != nil {
		return "", err
	}
	if err := decodePart(parts.Status, status); err != nil {
		problem = "status: " + err.Error()
	}
	if err := decodePart(parts.Spec, spec); err != nil {
		problem = "spec: " + err.Error()
	}
	return problem, nil
}

func decodePart[T any](data []byte, into *T) error {
	if len(data) == 0 {
		return nil
	}
	var part T
	if err := json.Unmarshal(data, &part); err != nil {
		return err
	}
	*into = part
	return nil
}

// AnalysisRunList is a list of AnalysisRuns.
// +kubebuilder:object:root=true
type AnalysisRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AnalysisRun `json:"items"`
}

// AnalysisRunSpec is what to measure.
type AnalysisRunSpec struct {
	// Metrics are measured side by side.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=name
	Metrics []Metric `json:"metrics"`
	// Args says what {{args.NAME}} stands for. Each has a value or a secretKeyRef.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:XValidation:rule="self.all(a, has(a.value) || (has(a.valueFrom) && has(a.valueFrom.secretKeyRef)))",message="give each argument a value or a valueFrom.secretKeyRef"
	// +listType=map
	// +listMapKey=name
	Args          []Argument `json:"args,omitempty"`
	MetricOptions `json:",inline"`
	// Terminate ends the run now, with the verdict that its measurements so far give.
	Terminate bool `json:"terminate,omitempty"`
	// TTLStrategy deletes the run some time after it has ended.
	TTLStrategy *TTLStrategy `json:"ttlStrategy,omitempty"`
}

// TTLStrategy says how long a run is kept after it has ended.
type TTLStrategy struct {
	// SecondsAfterCompletion applies to any verdict for which nothing else is set.
	// +kubebuilder:validation:Minimum=0
	SecondsAfterCompletion *int32 `json:"secondsAfterCompletion,omitempty"`
	// SecondsAfterFailure applies to a Failed run.
	// +kubebuilder:validation:Minimum=0
	SecondsAfterFailure *int32 `json:"secondsAfterFailure,omitempty"`
	// SecondsAfterSuccess applies to a Successful run.
	// +kubebuilder:validation:Minimum=0
	SecondsAfterSuccess *int32 `json:"secondsAfterSuccess,omitempty"`
}

// AnalysisPhase is the state of a run, a metric or a measurement.
type AnalysisPhase string

// The phases of an analysis. The last four are verdicts.
const (
	AnalysisPending      AnalysisPhase = "Pending"
	AnalysisRunning      AnalysisPhase = "Running"
	AnalysisSuccessful   AnalysisPhase = "Successful"
	AnalysisInconclusive AnalysisPhase = "Inconclusive"
	AnalysisError        AnalysisPhase = "Error"
	AnalysisFailed       AnalysisPhase = "Failed"
)

// Completed reports whether the phase is a verdict.
func (p AnalysisPhase) Completed() bool {
	return p == AnalysisSuccessful || p == AnalysisInconclusive || p == AnalysisError || p == AnalysisFailed
}

// AnalysisRunStatus holds the measurements and the verdict.
type AnalysisRunStatus struct {
	// Phase is Running, Successful, Inconclusive, Error or Failed.
	Phase AnalysisPhase `json:"phase,omitempty"`
	// Message gives the reason for the phase.
	Message string `json:"message,omitempty"`
	// StartedAt is when the controller first saw the run.
	StartedAt *metav1.MicroTime `json:"startedAt,omitempty"`
	// CompletedAt is when it came to its verdict.
	CompletedAt *metav1.MicroTime `json:"completedAt,omitempty"`
	// MetricResults has one entry for each metric.
	MetricResults []MetricResult `json:"metricResults,omitempty"`
	// RunSummary counts the metrics that decide, by verdict.
	RunSummary Tally `json:"runSummary,omitempty,omitzero"`
	// DryRunSummary counts those that do not.
	DryRunSummary Tally `json:"dryRunSummary,omitempty,omitzero"`
}

// Tally counts verdicts.
type Tally struct {
	// Count is all metrics in a summary, and all measurements but errors in a metric's result.
	Count int32 `json:"count,omitempty"`
	// Successful is how many succeeded.
	Successful int32 `json:"successful,omitempty"`
	// Failed is how many failed.
	Failed int32 `json:"failed,omitempty"`
	// Inconclusive is how many did neither.
	Inconclusive int32 `json:"inconclusive,omitempty"`
	// Error is how many could not be measured.
	Error int32 `json:"error,omitempty"`
}

// MetricResult is where one metric stands.
type MetricResult struct {
	// Name of the metric.
	Name string `json:"name"`
	// Phase of the metric.
	Phase AnalysisPhase `json:"phase"`
	// Message gives the reason for the phase.
	Message string `json:"message,omitempty"`
	// DryRun is true if the metric decides nothing.
	DryRun bool `json:"dryRun,omitempty"`
	// Metadata holds ResolvedPrometheusQuery or ResolvedWebURL, with arguments filled in and secrets left out.
	Metadata map[string]string `json:"metadata,omitempty"`
	// Measurements holds the latest, oldest first.
	Measurements []Measurement `json:"measurements,omitempty"`
	Tally        `json:",inline"`
	// Waits is how many measurements were not counted: they had no data under onNoData: Wait, or the revision had no requests.
	Waits int32 `json:"waits,omitempty"`
	// WaitingSince starts noDataSeconds.
	WaitingSince *metav1.MicroTime `json:"waitingSince,omitempty"`
	// ConsecutiveError is how many of the latest measurements were errors.
	ConsecutiveError int32 `json:"consecutiveError,omitempty"`
	// ConsecutiveSuccess is how many of the latest measurements succeeded.
	ConsecutiveSuccess int32 `json:"consecutiveSuccess,omitempty"`
}

// Measurement is one reading of a metric.
type Measurement struct {
	// Phase is its verdict, or Running. Pending means that it is not counted.
	Phase AnalysisPhase `json:"phase"`
	// Message gives the reason for the phase.
	Message string `json:"message,omitempty"`
	// Value is the result as text, cut to 256 bytes.
	Value string `json:"value,omitempty"`
	// StartedAt is when it began.
	StartedAt *metav1.MicroTime `json:"startedAt,omitempty"`
	// FinishedAt is when it ended.
	FinishedAt *metav1.MicroTime `json:"finishedAt,omitempty"`
	// Metadata holds job-name for a Job.
	Metadata map[string]string `json:"metadata,omitempty"`
}
