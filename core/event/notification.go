package event

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Notification is what a Rollout's receivers are told. Its JSON is the body of a webhook, so fields may only be added.
type Notification struct {
	Type v1alpha1.ReleaseEvent `json:"type"`
	Time metav1.Time           `json:"timestamp"`
	Data `json:"data"`
}

// Data is where the release stood at the time.
type Data struct {
	Namespace string `json:"namespace"`
	Rollout   string `json:"rollout"`
	// Revision is the one under release or, for a rollback, the one that the requests return to.
	Revision    Revision `json:"revision"`
	Images      []string `json:"images,omitempty"`
	ChangeCause string   `json:"changeCause,omitempty"`
	// Message says what is being waited for, or why the release was aborted.
	Message string `json:"message,omitempty"`
	v1alpha1.Origin
	// Weights are those on the route or, for an abort and a rollback, those that it had until then.
	Weights []Share   `json:"weights"`
	Guard   *Evidence `json:"guard,omitempty"`
}

// Revision identifies one.
type Revision struct {
	Number  int64  `json:"number"`
	Hash    string `json:"podTemplateHash"`
	Version string `json:"version,omitempty"`
}

// Share is the percentage of requests that a revision gets.
type Share struct {
	Revision Revision `json:"revision"`
	Weight   float64  `json:"weight"`
}

// Evidence is the part of status.guard that a person would weigh.
type Evidence struct {
	Verdict         v1alpha1.GuardVerdict `json:"verdict"`
	Message         string                `json:"message,omitempty"`
	Canary          v1alpha1.GuardSide    `json:"canary"`
	Stable          v1alpha1.GuardSide    `json:"stable"`
	ComparedSeconds float64               `json:"comparedSeconds"`
}
