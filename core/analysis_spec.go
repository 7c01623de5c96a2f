package core

import (
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// The kinds of analysis.
var (
	AnalysisRunKind             = ballastKind("AnalysisRun", "analysisruns")
	AnalysisTemplateKind        = ballastKind("AnalysisTemplate", "analysistemplates")
	ClusterAnalysisTemplateKind = ballastKind("ClusterAnalysisTemplate", "clusteranalysistemplates")
)

func ballastKind(name, resource string) *k8s.Kind {
	return &k8s.Kind{Name: name, Resource: v1alpha1.GroupVersion.WithResource(resource), AddToScheme: v1alpha1.AddToScheme}
}

// analysisSlot is a place in a strategy at which an analysis runs. It has either spec or experiment.
type analysisSlot struct {
	kind v1alpha1.RunType
	// step is the slot's own index, or for a background analysis the current one.
	step       int
	spec       *v1alpha1.RolloutAnalysis
	experiment *v1alpha1.ExperimentAnalysis
}

// placedSlot is a slot and its field.
type placedSlot struct {
	analysisSlot
	path *field.Path
}

func analysisSlots(spec *v1alpha1.RolloutSpec) (slots []placedSlot) {
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		for _, step := range blueGreenSteps(blueGreen) {
			if slot := step.analysis; slot != nil && slot.kind == v1alpha1.PrePromotionRun {
				slots = append(slots, placedSlot{*slot, blueGreenPath.Child("prePromotionAnalysis")})
			} else if slot != nil {
				slots = append(slots, placedSlot{*slot, blueGreenPath.Child("postPromotionAnalysis")})
			}
		}
	}
	canary := spec.Strategy.Canary
	if canary == nil {
		return slots
	}
	if canary.Analysis != nil {
		slots = append(slots, placedSlot{analysisSlot{kind: v1alpha1.BackgroundRun, spec: &canary.Analysis.RolloutAnalysis}, canaryPath.Child("analysis")})
	}
	for i, step := range canary.Steps {
		if step.Analysis != nil {
			slots = append(slots, placedSlot{analysisSlot{kind: v1alpha1.StepRun, step: i, spec: step.Analysis}, canaryPath.Child("steps").Index(i).Child("analysis")})
		} else if step.Experiment != nil {
			for j := range step.Experiment.Analyses {
				slot := analysisSlot{kind: v1alpha1.ExperimentRun, step: i, experiment: &step.Experiment.Analyses[j]}
				slots = append(slots, placedSlot{slot, canaryPath.Child("steps").Index(i).Child("experiment", "analyses").Index(j)})
			}
		}
	}
	return slots
}

// request returns what a slot asks for, in one shape.
func (slot analysisSlot) request(spec *v1alpha1.RolloutSpec) *v1alpha1.RolloutAnalysis {
	if slot.experiment == nil {
		return slot.spec
	}
	return &v1alpha1.RolloutAnalysis{
		Templates:           []v1alpha1.AnalysisTemplateRef{slot.experiment.AnalysisTemplateRef},
		Args:                slot.experiment.Args,
		AnalysisRunMetadata: spec.Strategy.Canary.Steps[slot.step].Experiment.AnalysisRunMetadata,
	}
}

// AnalysisTemplateRefs returns the templates that a spec names.
func AnalysisTemplateRefs(spec *v1alpha1.RolloutSpec) (refs []v1alpha1.AnalysisTemplateRef) {
	for _, slot := range analysisSlots(spec) {
		refs = append(refs, slot.request(spec).Templates...)
	}
	return refs
}

// validateAnalysis checks what needs no template.
func validateAnalysis(rollout *v1alpha1.Rollout) (errs field.ErrorList) {
	spec := &rollout.Spec
	if canary := spec.Strategy.Canary; canary != nil && canary.Analysis != nil && int(canary.Analysis.StartingStep) > len(canary.Steps) {
		errs = append(errs, field.Invalid(canaryPath.Child("analysis", "startingStep"), canary.Analysis.StartingStep,
			fmt.Sprintf("the analysis would never start: there are %d steps, counted from 0", len(canary.Steps))))
	}
	for _, slot := range analysisSlots(spec) {
		request := slot.request(spec)
		for i, arg := range request.Args {
			if slices.ContainsFunc(request.Args[:i], func(earlier v1alpha1.Argument) bool { return earlier.Name == arg.Name }) {
				errs = append(errs, field.Duplicate(slot.path.Child("args").Index(i).Child("name"), arg.Name))
			}
		}
		if slot.experiment == nil {
			errs = append(errs, validateRunMetadata(&request.AnalysisRunMetadata, slot.path)...)
		}
	}
	for path, experiment := range experiments(spec) {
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

// experiments yields the experiment steps, each with its field.
func experiments(spec *v1alpha1.RolloutSpec) iter.Seq2[*field.Path, *v1alpha1.Experiment] {
	return func(yield func(*field.Path, *v1alpha1.Experiment) bool) {
		if spec.Strategy.Canary == nil {
			return
		}
		for i, step := range spec.Strategy.Canary.Steps {
			if step.Experiment != nil && !yield(canaryPath.Child("steps").Index(i).Child("experiment"), step.Experiment) {
				return
			}
		}
	}
}

// checkAnalysis holds a release before its first step if any of its analyses could not run. Between
// releases it only checks that the templates fit together.
func (p *pass) checkAnalysis() {
	notStarted := func(v1alpha1.ExperimentTemplate) *revision { return p.latest }
	for _, slot := range analysisSlots(p.spec) {
		var err error
		if p.releasing() {
			_, _, err = p.composeRun(slot.analysisSlot, notStarted)
		} else {
			_, err = p.AnalysisTemplates.Compose(slot.request(p.spec))
		}
		if err != nil {
			p.hold(field.Invalid(slot.path, field.OmitValueType{}, err.Error()))
		}
	}
	for path, experiment := range experiments(p.spec) {
		p.checkDryRun(experiment, path.Child("dryRun"))
	}
}

// checkDryRun needs each of an experiment's rules to concern at least one of its analyses.
func (p *pass) checkDryRun(experiment *v1alpha1.Experiment, path *field.Path) {
	var metrics []v1alpha1.Metric
	for _, a := range experiment.Analyses {
		spec, err := p.AnalysisTemplates.Compose(&v1alpha1.RolloutAnalysis{Templates: []v1alpha1.AnalysisTemplateRef{a.AnalysisTemplateRef}, Args: a.Args})
		if err != nil {
			return // the release is held for that already
		}
		metrics = append(metrics, spec.Metrics...)
	}
	for i, rule := range experiment.DryRun {
		if !analysis.Selects(rule.MetricName, metrics) {
			p.hold(field.Invalid(path.Index(i).Child("metricName"), rule.MetricName,
				"it matches no metric of the experiment's analyses: use a metric's name, or a regular expression for the whole name"))
		}
	}
}

// composeRun returns a valid run for a slot. revisionOf finds an experiment's temporary revisions.
func (p *pass) composeRun(slot analysisSlot, revisionOf func(v1alpha1.ExperimentTemplate) *revision) (v1alpha1.AnalysisRunSpec, traffic.Metadata, error) {
	request := slot.request(p.spec)
	spec, err := p.AnalysisTemplates.Compose(request)
	if err != nil {
		return spec, traffic.Metadata{}, err
	}

	rollout := *p.Rollout
	rollout.Status = *p.status
	if source := p.latest.source(); source != nil {
		rollout.Spec.Template = &source.Template // also with a workloadRef
	}
	subject := analysis.Subject{Rollout: &rollout, StableHash: p.stable.hash, LatestHash: p.latest.hash, Experiment: map[string]string{}}
	if slot.experiment != nil {
		experiment := p.spec.Strategy.Canary.Steps[slot.step].Experiment
		for _, template := range experiment.Templates {
			if r := revisionOf(template); r != nil {
				subject.Experiment[template.Name+".podTemplateHash"] = r.hash
				subject.Experiment[template.Name+".replicaset.name"] = r.name
				if p.hasServices() {
					subject.Experiment[template.Name+".service.name"] = r.name
				}
			}
		}
		// The experiment's rules are for all its analyses, so each takes those that concern it.
		for _, rule := range experiment.DryRun {
			if analysis.Selects(rule.MetricName, spec.Metrics) {
				spec.DryRun = append(spec.DryRun, rule)
			}
		}
	}
	if err := subject.Bind(spec.Args); err != nil {
		return spec, traffic.Metadata{}, err
	}
	return spec, request.AnalysisRunMetadata, slot.check(&spec)
}

func (slot analysisSlot) check(spec *v1alpha1.AnalysisRunSpec) error {
	metrics, err := analysis.Plan(spec)
	if err != nil {
		return err
	}
	awaited := slot.kind != v1alpha1.BackgroundRun && (slot.experiment == nil || slot.experiment.RequiredForCompletion)
	if i := slices.IndexFunc(metrics, (*analysis.Metric).Endless); awaited && i >= 0 {
		return fmt.Errorf("metric %q would never end, and the release waits for it: give it a count", metrics[i].Name)
	}
	return nil
}
