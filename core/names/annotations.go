package names

import "github.com/ballast-rollouts/ballast/traffic/k8s"

// These keys are part of the stored format, beside those in v1alpha1. docs/architecture.md says what each holds.
const (
	EarlierNumbersAnnotation = k8s.OwnPrefix + "earlier-revisions"
	ExperimentIDAnnotation   = k8s.OwnPrefix + "experiment-id"
	AcceptedSpecAnnotation   = k8s.OwnPrefix + "accepted-spec"
	ServedWithAnnotation     = k8s.OwnPrefix + "served-with"
	TriedPortsAnnotation     = k8s.OwnPrefix + "tried-ports"
	SettingsAnnotation       = k8s.OwnPrefix + "settings"
	VerdictAnnotation        = k8s.OwnPrefix + "verdict"
	StableSourceAnnotation   = k8s.OwnPrefix + "stable-source"
	SizedForAnnotation       = k8s.OwnPrefix + "sized-for"
	CredentialSetsAnnotation = k8s.OwnPrefix + "credential-sets"
	RolesAnnotation          = k8s.OwnPrefix + "roles"
	RoleKeysAnnotation       = k8s.OwnPrefix + "role-keys"
	PrescalingAnnotation     = k8s.OwnPrefix + "prescaling"
	SteeredByAnnotation      = k8s.OwnPrefix + "steered-by"
	AbandonedAnnotation      = k8s.OwnPrefix + "abandoned"
	StandingAnnotation       = k8s.OwnPrefix + "standing"
	ServingSinceAnnotation   = k8s.OwnPrefix + "serving-since"
	StableNameAnnotation     = k8s.OwnPrefix + "stable-name"
	SelectsAnnotation        = k8s.OwnPrefix + "selects"
	RenderedAnnotation       = k8s.OwnPrefix + "rendered"

	// HandBackFinalizer keeps a deleted Rollout, and so its pods, until the user's objects work without it.
	HandBackFinalizer = k8s.OwnPrefix + "hand-back"
	// ApplicationLabel names the application to which a Rollout's credential sets are issued.
	ApplicationLabel = "application"
)

// Standing is the value of a ReplicaSet's StandingAnnotation. It outlasts the revision's release.
type Standing string

// A revision is Untried until it has been stable, and Failed from an abort until it is tried again. One that has been stable is
// Withdrawn from when a rollback leaves it, or a check aborts a return to it, until it is stable again.
// One that was made before there was this record counts as Proven.
const (
	Proven    Standing = ""
	Untried   Standing = "untried"
	Failed    Standing = "failed"
	Withdrawn Standing = "withdrawn"
)

// Failed reports whether the revision was last found wanting.
func (s Standing) Failed() bool { return s == Failed || s == Withdrawn }

// HasBeenStable reports whether a rollback can return to the revision.
func (s Standing) HasBeenStable() bool { return s == Proven || s == Withdrawn }
