package release

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// State is the part of status that says where a release stands. What it points to is replaced, never changed.
type State struct {
	observe.Roles
	// Latest is the hash of the revision that is being released.
	Latest    string
	Attempt   int32
	StepsHash string
	// Step is the index of the step under way. After the last it equals the number of steps.
	Step int

	Pause       Pause
	Abort       Abort
	PromoteFull bool
	// RolledBackFrom is set while a rollback is in force.
	RolledBackFrom string
	// Origin has asked for the weights. It is zero if the steps have, by themselves.
	Origin v1alpha1.Origin

	ManualTraffic, TrafficPredatesRetry bool
	// HandoverWeight is the least, and HeldWeight the most, that the steps give the latest revision.
	HandoverWeight float64
	HeldWeight     *float64

	ExperimentStartedAt *metav1.MicroTime
	WaitingForPodsSince *metav1.MicroTime
	WithoutWeightSince  *metav1.MicroTime
	Batches             *v1alpha1.BatchesStatus
	Guard               *v1alpha1.GuardStatus
	// waivers are the inconclusive runs that a promote has passed, of any attempt.
	waivers []v1alpha1.RolloutAnalysisRunStatus
}

// Pause is a pause of the controller's. A promote clears its conditions.
type Pause struct {
	Active     bool
	Reason     v1alpha1.PauseReason
	Conditions []v1alpha1.PauseCondition
}

// Promoted reports whether a person has passed the pause with a reason.
func (p Pause) Promoted(reason v1alpha1.PauseReason) bool {
	return p.Active && p.Reason == reason && len(p.Conditions) == 0
}

// ByRequest begins the message of an abort that a person has asked for.
const ByRequest = "by request"

// ByRequestOf returns that message: "by request of alice: checkout is down".
func ByRequestOf(person v1alpha1.Origin) string {
	message := ByRequest
	if person.User != "" {
		message += " of " + person.User
	}
	if person.Reason != "" {
		message += ": " + person.Reason
	}
	return message
}

// Abort is Active when a person or a check has asked for it, and has At once the controller has seen that.
type Abort struct {
	Active  bool
	At      *metav1.Time
	Message string
}

func load(s *v1alpha1.RolloutStatus, roles observe.Roles) State {
	return State{
		Roles: roles, Latest: s.CurrentPodHash, Attempt: s.Attempt, StepsHash: s.CurrentStepHash, Step: int(max(0, ptr.Deref(s.CurrentStepIndex, 0))),
		Pause: Pause{s.ControllerPause, s.PauseReason, s.PauseConditions}, Abort: Abort{s.Abort, s.AbortedAt, s.AbortMessage}, PromoteFull: s.PromoteFull,
		RolledBackFrom: s.RolledBackFrom, Origin: s.Origin, TrafficPredatesRetry: s.TrafficPredatesRetry,
		ManualTraffic: s.ManualTraffic, HandoverWeight: s.HandoverWeight, HeldWeight: s.PausedWeight,
		ExperimentStartedAt: s.ExperimentStartedAt, WaitingForPodsSince: s.WaitingForPodsSince, WithoutWeightSince: s.WithoutWeightSince,
		Batches: s.Batches, Guard: s.Guard,
		waivers: slices.DeleteFunc(slices.Clone(s.AnalysisRuns), func(run v1alpha1.RolloutAnalysisRunStatus) bool { return !run.Waived }),
	}
}

// Over returns a status with this state in place of its own.
func (s State) Over(status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	status.StableRS, status.PreviousStableRS, status.Canary.StablePingPong = s.Stable, s.PreviousStable, s.StablePingPong
	status.CurrentPodHash, status.Attempt, status.CurrentStepHash, status.CurrentStepIndex = s.Latest, s.Attempt, s.StepsHash, ptr.To(int32(s.Step))
	status.ControllerPause, status.PauseReason, status.PauseConditions = s.Pause.Active, s.Pause.Reason, s.Pause.Conditions
	status.Abort, status.AbortedAt, status.AbortMessage, status.PromoteFull = s.Abort.Active, s.Abort.At, s.Abort.Message, s.PromoteFull
	status.RolledBackFrom, status.Origin, status.TrafficPredatesRetry = s.RolledBackFrom, s.Origin, s.TrafficPredatesRetry
	status.ManualTraffic, status.HandoverWeight, status.PausedWeight = s.ManualTraffic, s.HandoverWeight, s.HeldWeight
	status.ExperimentStartedAt, status.WaitingForPodsSince, status.WithoutWeightSince = s.ExperimentStartedAt, s.WaitingForPodsSince, s.WithoutWeightSince
	status.Batches, status.Guard = s.Batches, s.Guard
	return status
}

// GoToStep moves to a step. The pause and the experiment of another step end.
func (s *State) GoToStep(index int) {
	if index != s.Step {
		s.Step, s.Pause, s.ExperimentStartedAt = index, Pause{}, nil
	}
}

// ExperimentID names the temporary revision for a template of the current step, in this attempt.
func (s State) ExperimentID(template v1alpha1.ExperimentTemplate) string {
	return fmt.Sprintf("%s/%d/%d/%s", s.Latest, s.Attempt, s.Step, template.Name)
}
