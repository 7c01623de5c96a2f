package v1alpha1

import (
	"fmt"
	"strings"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Verb is what a person asks of a Rollout.
type Verb string

// The controller carries these out.
const (
	VerbPromote     Verb = "promote"
	VerbPromoteFull Verb = "promote-full"
	VerbAbort       Verb = "abort"
	VerbRetry       Verb = "retry"
	VerbRollback    Verb = "rollback"
	VerbPassFreeze  Verb = "pass-freeze"
)

// GoesBack reports whether the verb withdraws a revision, and so must wait for nothing.
func (v Verb) GoesBack() bool { return v == VerbAbort || v == VerbRollback }

// These edit the spec, and leave their Command in CommandAnnotation.
const (
	VerbPause     Verb = "pause"
	VerbResume    Verb = "resume"
	VerbRestart   Verb = "restart"
	VerbSetImage  Verb = "set-image"
	VerbUndo      Verb = "undo"
	VerbSetWeight Verb = "traffic"
	VerbHandBack  Verb = "hand-back"
)

// MaxReasonLength is the most characters of a reason, and of a user's name.
const MaxReasonLength = 256

// Command is one use of a steering verb.
type Command struct {
	// ID is any text that no recent command has. Its sender finds the answer in status.commands by it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	ID string `json:"id"`
	// Verb is promote, promote-full, abort, retry, rollback or pass-freeze. status.commands also has those that edit the spec.
	// +kubebuilder:validation:MaxLength=32
	Verb Verb `json:"verb"`
	// User is who sent it.
	// +kubebuilder:validation:MaxLength=256
	User string `json:"user,omitempty"`
	// Reason is why.
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
	// Position has the command refused if the release has moved on. It is status.currentPodHash, or for one
	// pause alone HASH.ATTEMPT.STEP.REASON, such as 5f6b48d9cc.2.1.CanaryPauseStep.
	// +kubebuilder:validation:MaxLength=128
	Position string `json:"position,omitempty"`
	// To is the hash of the revision that a rollback returns to; by default, the one that a plain `ballast rollback` means.
	// For set-image, undo and pass-freeze, it identifies the template.
	// +kubebuilder:validation:MaxLength=64
	To string `json:"to,omitempty"`
	// Expires is when it is too late to take it up.
	Expires *metav1.Time `json:"expires,omitempty"`

	// Time is when the controller took it up. Until then, removing it withdraws it.
	Time *metav1.MicroTime `json:"time,omitempty"`
	// Refusal says why nothing was done.
	Refusal string `json:"refusal,omitempty"`
}

// Origin is the person who sent the command.
func (c *Command) Origin() Origin {
	return Origin{By: ByPerson, User: c.User, Reason: c.Reason}
}

// Edit is the value of CommandAnnotation. It holds for one generation of one object, so a later edit is never taken for this person's.
// +kubebuilder:object:generate=false
type Edit struct {
	Command
	UID        string `json:"uid"`
	Generation int64  `json:"generation"`
}

// Fits reports whether status.commands would take the command. An annotation has no schema to see to that.
func (c *Command) Fits() bool {
	return c.ID != "" && len(c.ID) <= 64 && len(c.Verb) <= 32 && c.Position+c.To+c.Refusal == "" &&
		max(utf8.RuneCountInString(c.User), utf8.RuneCountInString(c.Reason)) <= MaxReasonLength
}

// Position identifies where a release stands, and why it pauses there.
func (s *RolloutStatus) Position() string {
	position := fmt.Sprintf("%s.%d.%d", s.CurrentPodHash, s.Attempt, ptr.Deref(s.CurrentStepIndex, 0))
	for _, pause := range s.PauseConditions {
		position += "." + string(pause.Reason)
	}
	return position
}

// IsAt reports whether a Position, or the start of one, is the present one.
func (s *RolloutStatus) IsAt(position string) bool {
	return position == "" || strings.HasPrefix(s.Position()+".", position+".")
}

// WayBack returns the hash of the revision that a plain rollback means, or "". During a release that is stable, unless the release
// is itself a return to the previous stable revision, which the rollback then finishes. previousKept says that this one still exists.
func (s *RolloutStatus) WayBack(previousKept bool) string {
	atRest := s.CurrentPodHash == s.StableRS
	switch {
	case s.RolledBackFrom != "", atRest && s.OtherByHand() != "":
		return s.StableRS
	case atRest && !previousKept:
		return ""
	case atRest, previousKept && s.CurrentPodHash == s.PreviousStableRS && !s.Abort:
		return s.PreviousStableRS
	}
	return s.StableRS
}

// OtherByHand is the hash of a revision beside stable to which spec.traffic gives requests, or "".
func (s *RolloutStatus) OtherByHand() string {
	for _, live := range s.Traffic {
		if s.ManualTraffic && live.DesiredWeight > 0 && live.PodTemplateHash != s.StableRS {
			return live.PodTemplateHash
		}
	}
	return ""
}
