package view

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// StepState says where a step stands in the current release.
type StepState string

// The states of a step.
const (
	Done    StepState = "done"
	Current StepState = "current"
	Pending StepState = "pending"
)

// Step is one step of a strategy, in words.
type Step struct {
	Text  string
	State StepState
	// Index is the status.currentStepIndex at which it runs.
	Index int
}

// Steps lists the steps of a Rollout's strategy. Outside a release all are done; after an abort all are pending.
func Steps(r *v1alpha1.Rollout) []Step {
	at := int(ptr.Deref(r.Status.CurrentStepIndex, 0))
	var steps []Step
	for i, step := range Compiled(r) {
		text := describe(r, i, step)
		if text == "" {
			continue
		}
		state := Pending
		switch {
		case r.Status.Abort || r.Status.StableRS == "":
		case i < at || r.Status.CurrentPodHash == r.Status.StableRS:
			state = Done
		case len(steps) == 0 || steps[len(steps)-1].State == Done:
			state = Current
		}
		steps = append(steps, Step{text, state, i})
	}
	return steps
}

// Compiled returns the steps in which a Rollout's status.currentStepIndex counts.
func Compiled(r *v1alpha1.Rollout) []spec.Step {
	return spec.Steps(&r.Spec, ptr.Deref(r.Spec.Replicas, 1))
}

// describe returns "" for a step that the settings leave with nothing to do.
func describe(r *v1alpha1.Rollout, index int, step spec.Step) string {
	strategy := r.Spec.Strategy
	switch duration := step.Pause.Duration; {
	case step.Kind == spec.PauseStep && duration == nil:
		return "pause until promoted"
	case step.Kind == spec.PauseStep && *duration == 0 && strategy.BlueGreen != nil:
		return ""
	case step.Kind == spec.PauseStep:
		return "pause " + Duration(*duration)
	case step.Kind == spec.AnalysisStep:
		var templates []string
		for _, template := range step.Analysis.Request.Templates {
			templates = append(templates, template.TemplateName)
		}
		return "analysis " + strings.Join(templates, ", ")
	case step.Kind == spec.HookStep:
		return fmt.Sprintf("call %s (%s)", step.Hook.Name, step.Hook.Type)
	case step.Kind == spec.PartitionStep && step.Batch > ptr.Deref(strategy.Batches.BatchPartition, step.Batch):
		return fmt.Sprintf("wait for batchPartition %d", step.Batch)
	case step.Kind == spec.PartitionStep:
		return ""
	case step.BatchSize != nil && r.Spec.Autoscaler != nil:
		return fmt.Sprintf("batch %d", step.Batch+1)
	case step.BatchSize != nil:
		return fmt.Sprintf("batch %d: up to %s", step.Batch+1, Count(step.BatchSize.Total, "pod"))
	case strategy.BlueGreen != nil && step.Kind == spec.WeightStep:
		return "switch all requests"
	case strategy.BlueGreen != nil && step.Kind == spec.ScaleStep:
		return "start the preview"
	case step.Kind == spec.WeightStep:
		return "set weight " + Percent(step.Weight.Percent())
	case strategy.Canary != nil:
		return describeCanaryOnly(strategy.Canary.Steps[index])
	}
	return unknownStep
}

// unknownStep keeps a kind of step that this version does not know from being shown as another.
const unknownStep = "unknown step"

func describeCanaryOnly(step v1alpha1.CanaryStep) string {
	switch scale := step.SetCanaryScale; {
	case scale != nil && scale.Replicas != nil:
		return "scale to " + Count(*scale.Replicas, "pod")
	case scale != nil && scale.Weight != nil:
		return "scale for " + Percent(*scale.Weight)
	case scale != nil:
		return "scale with the weight"
	case step.SetHeaderRoute != nil && len(step.SetHeaderRoute.Match) == 0:
		return "remove header route " + step.SetHeaderRoute.Name
	case step.SetHeaderRoute != nil:
		return "set header route " + step.SetHeaderRoute.Name
	case step.SetMirrorRoute != nil && len(step.SetMirrorRoute.Match) == 0:
		return "remove mirror route " + step.SetMirrorRoute.Name
	case step.SetMirrorRoute != nil:
		return fmt.Sprintf("set mirror route %s at %d%%", step.SetMirrorRoute.Name, ptr.Deref(step.SetMirrorRoute.Percentage, 100))
	case step.Experiment != nil:
		var names []string
		for _, template := range step.Experiment.Templates {
			names = append(names, template.Name)
		}
		text := "experiment with " + strings.Join(names, ", ")
		if step.Experiment.Duration != "" {
			text += " for " + step.Experiment.Duration
		}
		return text
	}
	return unknownStep
}

// PauseLeft returns the time until the current pause ends by itself, and false if there is no such pause.
func PauseLeft(r *v1alpha1.Rollout, now time.Time) (time.Duration, bool) {
	pauses, steps, at := r.Status.PauseConditions, Compiled(r), int(ptr.Deref(r.Status.CurrentStepIndex, 0))
	if len(pauses) != 1 || r.Spec.Paused || len(r.Spec.Traffic) > 0 || at >= len(steps) || steps[at].Pause.Duration == nil ||
		pauses[0].Reason != v1alpha1.CanaryPauseStep && pauses[0].Reason != v1alpha1.BlueGreenPause {
		return 0, false
	}
	return max(pauses[0].StartTime.Add(*steps[at].Pause.Duration).Sub(now), 0).Round(time.Second), true
}
