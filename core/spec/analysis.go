package spec

import (
	"iter"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// AnalysisSlot is a place in a strategy at which an analysis runs.
type AnalysisSlot struct {
	Kind v1alpha1.RunType
	// Step is the index of its step. A background analysis has none.
	Step    int
	Request *v1alpha1.RolloutAnalysis
	Path    *field.Path
	// Experiment and Member are set for one of an experiment's analyses.
	Experiment *v1alpha1.Experiment
	Member     *v1alpha1.ExperimentAnalysis
}

// Awaited reports whether the release waits for the analysis to end.
func (s AnalysisSlot) Awaited() bool {
	return s.Kind != v1alpha1.BackgroundRun && (s.Member == nil || s.Member.RequiredForCompletion)
}

// AnalysisSlots returns all of a strategy's analyses.
func AnalysisSlots(spec *v1alpha1.RolloutSpec) (slots []AnalysisSlot) {
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		for _, step := range blueGreenSteps(blueGreen) {
			if step.Kind == AnalysisStep {
				slots = append(slots, *step.Analysis)
			}
		}
	}
	canary := spec.Strategy.Canary
	if canary == nil {
		return slots
	}
	if slot := BackgroundSlot(spec); slot != nil {
		slots = append(slots, *slot)
	}
	for i, in := range canary.Steps {
		if in.Analysis == nil && in.Experiment == nil {
			continue
		}
		switch step := canaryStep(canary, i); step.Kind {
		case AnalysisStep:
			slots = append(slots, *step.Analysis)
		case ExperimentStep:
			slots = append(slots, ExperimentSlots(step.Experiment, i)...)
		}
	}
	return slots
}

// HasChecks reports whether a release has anything to pass.
func HasChecks(spec *v1alpha1.RolloutSpec) bool {
	return spec.Guard != nil || len(AnalysisSlots(spec)) > 0
}

// BackgroundSlot returns the analysis that runs beside the steps, or nil.
func BackgroundSlot(spec *v1alpha1.RolloutSpec) *AnalysisSlot {
	canary := spec.Strategy.Canary
	if canary == nil || canary.Analysis == nil {
		return nil
	}
	return &AnalysisSlot{Kind: v1alpha1.BackgroundRun, Request: &canary.Analysis.RolloutAnalysis, Path: canaryPath.Child("analysis")}
}

// ExperimentSlots returns the analyses of the experiment at a step.
func ExperimentSlots(experiment *v1alpha1.Experiment, step int) (slots []AnalysisSlot) {
	for i := range experiment.Analyses {
		member := &experiment.Analyses[i]
		slots = append(slots, AnalysisSlot{
			Kind: v1alpha1.ExperimentRun, Step: step, Path: experimentPath(step).Child("analyses").Index(i), Experiment: experiment, Member: member,
			Request: &v1alpha1.RolloutAnalysis{
				Templates: []v1alpha1.AnalysisTemplateRef{member.AnalysisTemplateRef}, Args: member.Args, AnalysisRunMetadata: experiment.AnalysisRunMetadata,
			},
		})
	}
	return slots
}

// Experiments yields the experiment steps, each with its field.
func Experiments(spec *v1alpha1.RolloutSpec) iter.Seq2[*field.Path, *v1alpha1.Experiment] {
	return func(yield func(*field.Path, *v1alpha1.Experiment) bool) {
		if spec.Strategy.Canary == nil {
			return
		}
		for i, step := range spec.Strategy.Canary.Steps {
			if step.Experiment != nil && !yield(experimentPath(i), step.Experiment) {
				return
			}
		}
	}
}

func experimentPath(step int) *field.Path {
	return canaryPath.Child("steps").Index(step).Child("experiment")
}

// AnalysisTemplateRefs returns the templates that a spec names.
func AnalysisTemplateRefs(spec *v1alpha1.RolloutSpec) (refs []v1alpha1.AnalysisTemplateRef) {
	for _, slot := range AnalysisSlots(spec) {
		refs = append(refs, slot.Request.Templates...)
	}
	return refs
}
