package spec

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func validateGuard(spec *v1alpha1.RolloutSpec) field.ErrorList {
	path := specPath.Child("guard")
	switch {
	case spec.Guard == nil:
	case !UsesSkipper(spec) && spec.Guard.RetryOnStable:
		return field.ErrorList{field.Forbidden(path.Child("retryOnStable"), "only Skipper can answer from stable, and the guard reads its metrics: add ingress or routegroup, or remove guard")}
	case !UsesSkipper(spec):
		return field.ErrorList{field.Forbidden(path, "the guard reads Skipper's metrics: add ingress or routegroup, or use analysis instead")}
	case spec.Strategy.BlueGreen != nil:
		return field.ErrorList{field.Forbidden(path, "blueGreen never gives requests to two revisions at once: use canary or batches, or analysis instead")}
	}
	return nil
}

// validateAnalysis checks what needs no template.
func validateAnalysis(rollout *v1alpha1.Rollout) (errs field.ErrorList) {
	spec := &rollout.Spec
	if canary := spec.Strategy.Canary; canary != nil && canary.Analysis != nil && int(canary.Analysis.StartingStep) > len(canary.Steps) {
		errs = append(errs, field.Invalid(canaryPath.Child("analysis", "startingStep"), canary.Analysis.StartingStep,
			fmt.Sprintf("the analysis would never start: there are %d steps, counted from 0", len(canary.Steps))))
	}
	for _, slot := range AnalysisSlots(spec) {
		request := slot.Request
		for i, arg := range request.Args {
			if slices.ContainsFunc(request.Args[:i], func(earlier v1alpha1.Argument) bool { return earlier.Name == arg.Name }) {
				errs = append(errs, field.Duplicate(slot.Path.Child("args").Index(i).Child("name"), arg.Name))
			}
		}
		if slot.Experiment == nil {
			errs = append(errs, validateRunMetadata(&request.AnalysisRunMetadata, slot.Path)...)
		}
	}
	for path, experiment := range Experiments(spec) {
		errs = append(errs, validateRunMetadata(&experiment.AnalysisRunMetadata, path)...)
		if metadata := experiment.AnalysisRunMetadata; len(experiment.Analyses) == 0 && len(experiment.DryRun)+len(metadata.Labels)+len(metadata.Annotations) > 0 {
			errs = append(errs, field.Required(path.Child("analyses"), "dryRun and analysisRunMetadata apply to analyses: add one, or remove them"))
		}
	}
	return errs
}

func validateRunMetadata(metadata *traffic.Metadata, parent *field.Path) field.ErrorList {
	path := parent.Child("analysisRunMetadata")
	errs := validateMetadata(metadata, path)
	for _, key := range []string{v1alpha1.RunTypeLabel, v1alpha1.StepIndexLabel} {
		if _, set := metadata.Labels[key]; set {
			errs = append(errs, field.Forbidden(path.Child("labels").Key(key), "Ballast sets this key: remove it"))
		}
	}
	return errs
}
