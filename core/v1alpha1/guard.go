package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Guard compares a new revision with stable, from Skipper's metrics, while both get requests.
// It needs no settings: {} turns it on.
type Guard struct {
	// MaxErrorRatio is how many times stable's odds of a 5xx the new revision may have. The default is 1.5.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	MaxErrorRatio *float64 `json:"maxErrorRatio,omitempty"`
	// ToleratedErrorPercent is a 5xx rate that never aborts a release, however low stable's is. The default is 0.5.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	ToleratedErrorPercent *float64 `json:"toleratedErrorPercent,omitempty"`
	// MaxLatencyRatio is how many times as long as stable the new revision may take to answer. The default is 1.2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	MaxLatencyRatio *float64 `json:"maxLatencyRatio,omitempty"`
	// ToleratedLatencyMillis is how much longer it may take on top of that. The default is 1.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=3600000
	ToleratedLatencyMillis *float64 `json:"toleratedLatencyMillis,omitempty"`
	// WarmupSeconds is how long the new revision serves before its latency counts and a step can pass.
	// Its errors count from the start.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	WarmupSeconds int32 `json:"warmupSeconds,omitempty"`

	// MinRequests is how many requests each side must answer at a weight before the release moves on.
	// The default is 100.
	// +kubebuilder:validation:Minimum=1
	MinRequests *int32 `json:"minRequests,omitempty"`
	// NoDataSeconds is how long the guard waits for those requests, after the warm-up. The default is 300.
	// +kubebuilder:validation:Minimum=1
	NoDataSeconds *int32 `json:"noDataSeconds,omitempty"`
	// OnNoData says what happens after that: Pause (the default) waits for a promote, and Continue
	// goes on and says so in status.guard.
	// +kubebuilder:validation:Enum=Pause;Continue
	OnNoData string `json:"onNoData,omitempty"`

	// RetryOnStable has Skipper answer a GET or HEAD from stable when the new revision answers it with a 5xx,
	// for as long as stable has weight. The error still counts against the new revision.
	RetryOnStable bool `json:"retryOnStable,omitempty"`
}

// Values of Guard.OnNoData.
const (
	OnNoDataPause    = "Pause"
	OnNoDataContinue = "Continue"
)

// GuardVerdict sums up the guard's evidence in one word.
type GuardVerdict string

// The guard's verdicts.
const (
	// GuardWatching means that it needs more requests to tell.
	GuardWatching GuardVerdict = "Watching"
	// GuardPassing means that it has seen enough requests, and nothing against the new revision.
	GuardPassing GuardVerdict = "Passing"
	// GuardFailed means that the new revision is worse than stable.
	GuardFailed GuardVerdict = "Failed"
	// GuardNoData means that the requests it needed did not come, or could not be seen.
	GuardNoData GuardVerdict = "NoData"
)

// GuardStatus is the guard's evidence. The figures are written when the verdict changes, and
// otherwise every 5 to 60 seconds.
type GuardStatus struct {
	// Verdict is Watching, Passing, Failed or NoData.
	Verdict GuardVerdict `json:"verdict,omitempty"`
	// Message gives the reason for the verdict.
	Message string `json:"message,omitempty"`
	// Canary is what the new revision answered while stable also got requests.
	Canary GuardSide `json:"canary,omitempty,omitzero"`
	// ByHeader is the part of canary that header routes led to it. Only its errors are judged.
	ByHeader GuardSide `json:"byHeader,omitempty,omitzero"`
	// Stable is what stable answered over the same period.
	Stable GuardSide `json:"stable,omitempty,omitzero"`
	// ComparedSeconds is the length of that period.
	ComparedSeconds float64 `json:"comparedSeconds,omitempty"`
	// HeaderOnlySeconds is the part of it in which the new revision had header routes and no weight.
	HeaderOnlySeconds float64 `json:"headerOnlySeconds,omitempty"`
	// Scores are the state of the tests, from which a restarted controller goes on.
	Scores GuardScores `json:"scores,omitempty,omitzero"`
	// UpdatedAt is when the figures were written.
	UpdatedAt *metav1.Time `json:"updatedAt,omitempty"`

	// Attempt is the status.attempt that the evidence belongs to.
	Attempt int32 `json:"attempt,omitempty"`
	// Cleared is true once the guard has let the new revision past a split. Until then it does not get all requests.
	Cleared bool `json:"cleared,omitempty"`
	// Stage is the guard's progress at the current weight.
	Stage GuardStage `json:"stage,omitempty,omitzero"`
}

// GuardSide is what one revision answered.
type GuardSide struct {
	// Requests counts all answers.
	// +kubebuilder:validation:Minimum=0
	Requests int64 `json:"requests,omitempty"`
	// Errors counts those with a 5xx status, Skipper's own included.
	// +kubebuilder:validation:Minimum=0
	Errors int64 `json:"errors,omitempty"`
	// MeanLatencyMillis is the mean duration of the others.
	MeanLatencyMillis float64 `json:"meanLatencyMillis,omitempty"`
}

// GuardScores are natural logarithms of e-values. Above 0 a score speaks against the new revision.
// The release is aborted when both error scores, both header scores, or the latency score, reach 5.3.
type GuardScores struct {
	// ErrorRatio is the evidence that it exceeds maxErrorRatio.
	ErrorRatio float64 `json:"errorRatio,omitempty"`
	// ErrorPercent is the evidence that it exceeds toleratedErrorPercent.
	ErrorPercent float64 `json:"errorPercent,omitempty"`
	// Latency is the evidence that it is slower than allowed.
	Latency float64 `json:"latency,omitempty"`
	// HeaderErrorRatio is errorRatio for the requests of header routes.
	HeaderErrorRatio float64 `json:"headerErrorRatio,omitempty"`
	// HeaderErrorPercent is errorPercent for the requests of header routes.
	HeaderErrorPercent float64 `json:"headerErrorPercent,omitempty"`
}

// GuardStage is the guard's progress at one weight.
type GuardStage struct {
	// Weight is the percentage of requests that the new revision is to get.
	Weight float64 `json:"weight,omitempty"`
	// CanaryRequestsBefore is canary.requests less byHeader.requests when the stage began.
	CanaryRequestsBefore int64 `json:"canaryRequestsBefore,omitempty"`
	// StableRequestsBefore is stable.requests when the stage began.
	StableRequestsBefore int64 `json:"stableRequestsBefore,omitempty"`
	// WaitingSince starts noDataSeconds.
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`
	// Waived is true once a person has promoted the stage without data.
	Waived bool `json:"waived,omitempty"`
}
