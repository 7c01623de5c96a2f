package v1alpha1

// Receiver is told how releases go.
type Receiver struct {
	// Type is slack (an incoming webhook), teams (a Workflows webhook) or webhook (signed JSON).
	Type ReceiverType `json:"type"`
	// SecretName names a Secret in the Rollout's namespace. Its key url has the address, and for a webhook signingKey has the key.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="give the name of a Secret in this namespace, and put the address under its key url"
	SecretName string `json:"secretName"`
	// Events are those that it is told of: Started, Waiting, Promoted, Aborted and RolledBack. The default is all.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	Events []ReleaseEvent `json:"events,omitempty"`
}

// ReceiverType is the form in which a receiver takes messages.
// +kubebuilder:validation:Enum=slack;teams;webhook
type ReceiverType string

// The types of receiver.
const (
	SlackReceiver   ReceiverType = "slack"
	TeamsReceiver   ReceiverType = "teams"
	WebhookReceiver ReceiverType = "webhook"
)

// ReceiverTypes lists them all.
var ReceiverTypes = []ReceiverType{SlackReceiver, TeamsReceiver, WebhookReceiver}

// ReleaseEvent is something that a receiver can be told of.
// +kubebuilder:validation:Enum=Started;Waiting;Promoted;Aborted;RolledBack
type ReleaseEvent string

// The events of a release. It is waiting when only a person can move it on.
const (
	ReleaseStarted    ReleaseEvent = "Started"
	ReleaseWaiting    ReleaseEvent = "Waiting"
	ReleasePromoted   ReleaseEvent = "Promoted"
	ReleaseAborted    ReleaseEvent = "Aborted"
	ReleaseRolledBack ReleaseEvent = "RolledBack"
)

// ReleaseEvents lists them all.
var ReleaseEvents = []ReleaseEvent{ReleaseStarted, ReleaseWaiting, ReleasePromoted, ReleaseAborted, ReleaseRolledBack}
