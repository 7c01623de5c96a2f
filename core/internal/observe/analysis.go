package observe

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// unusableAnalyses holds a release before its first step if any of its analyses could not run. Between
// releases it only checks that the templates fit together.
func unusableAnalyses(o *Observed) (problems field.ErrorList) {
	notStarted := func(v1alpha1.ExperimentTemplate) *Revision { return o.Latest }
	for _, slot := range spec.AnalysisSlots(o.Spec.RolloutSpec) {
		run, err := o.AnalysisTemplates.Compose(slot.Request)
		// Status has nothing about a release that has yet to begin, so arguments that read it are checked a pass later.
		if err == nil && o.Releasing() && (o.Stored.CurrentPodHash == o.Latest.Hash || !slices.ContainsFunc(run.Args, readsStatus)) {
			_, err = o.ComposeRun(slot, o.Stored, notStarted)
		}
		if err != nil {
			problems = append(problems, field.Invalid(slot.Path, field.OmitValueType{}, err.Error()))
		}
	}
	for path, experiment := range spec.Experiments(o.Spec.RolloutSpec) {
		if len(experiment.DryRun) > 0 {
			problems = append(problems, unusedDryRuns(o.AnalysisTemplates, experiment, path.Child("dryRun"))...)
		}
	}
	return problems
}

func readsStatus(arg v1alpha1.Argument) bool {
	return arg.ValueFrom != nil && arg.ValueFrom.FieldRef != nil && strings.HasPrefix(arg.ValueFrom.FieldRef.FieldPath, "status.")
}

// unusedDryRuns needs each of an experiment's rules to concern at least one of its analyses.
func unusedDryRuns(templates analysis.Templates, experiment *v1alpha1.Experiment, path *field.Path) (problems field.ErrorList) {
	var metrics []v1alpha1.Metric
	for _, slot := range spec.ExperimentSlots(experiment, 0) {
		run, err := templates.Compose(slot.Request)
		if err != nil {
			return nil // the release is held for that already
		}
		metrics = append(metrics, run.Metrics...)
	}
	for i, rule := range experiment.DryRun {
		if !analysis.Selects(rule.MetricName, metrics) {
			problems = append(problems, field.Invalid(path.Index(i).Child("metricName"), rule.MetricName,
				"it matches no metric of the experiment's analyses: use a metric's name, or a regular expression for the whole name"))
		}
	}
	return problems
}

// ComposeRun returns a valid run for a slot, during a release. Arguments may refer to status, and to an
// experiment's temporary revisions, which revisionOf finds.
func (o *Observed) ComposeRun(slot spec.AnalysisSlot, status *v1alpha1.RolloutStatus, revisionOf func(v1alpha1.ExperimentTemplate) *Revision) (v1alpha1.AnalysisRunSpec, error) {
	run, err := o.AnalysisTemplates.Compose(slot.Request)
	if err != nil {
		return run, err
	}
	rollout := *o.Rollout
	rollout.Status = *status
	if source := o.Latest.Source(); source != nil {
		rollout.Spec.Template = &source.Template // also with a workloadRef
	}
	subject := analysis.Subject{Rollout: &rollout, StableHash: o.Stable.Hash, LatestHash: o.Latest.Hash, Experiment: map[string]string{}}
	if slot.Experiment != nil {
		for _, template := range slot.Experiment.Templates {
			if r := revisionOf(template); r != nil {
				subject.Experiment[template.Name+".podTemplateHash"] = r.Hash
				subject.Experiment[template.Name+".replicaset.name"] = r.Name
				if o.HasServices() {
					subject.Experiment[template.Name+".service.name"] = r.Name
				}
			}
		}
		// The experiment's rules are for all its analyses, so each takes those that concern it.
		for _, rule := range slot.Experiment.DryRun {
			if analysis.Selects(rule.MetricName, run.Metrics) {
				run.DryRun = append(run.DryRun, rule)
			}
		}
	}
	if err := subject.Bind(run.Args); err != nil {
		return run, err
	}
	metrics, err := analysis.Plan(&run)
	if i := slices.IndexFunc(metrics, (*analysis.Metric).Endless); err == nil && slot.Awaited() && i >= 0 {
		err = fmt.Errorf("metric %q would never end, and the release waits for it: give it a count", metrics[i].Name)
	}
	return run, err
}
