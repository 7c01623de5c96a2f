package core

import (
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// experimentIDAnnotation ties a temporary revision to one template of one run of an experiment step.
const experimentIDAnnotation = "ballast.dev/experiment-id"

// wishExperiment wishes for the current step's temporary revisions, and returns the weight that they
// take out of what is available. Once the step is over nothing wishes for them, so they drain and go.
func (p *pass) wishExperiment(available traffic.Weight) (taken traffic.Weight) {
	if p.index() == len(p.steps) || p.steps[p.index()].experiment == nil {
		return 0
	}
	for _, template := range p.steps[p.index()].experiment.Templates {
		r := p.experimentRevision(template)
		if r == nil {
			continue
		}
		weight := min(available-taken, stepWeight(p.spec.Strategy.Canary, ptr.Deref(template.Weight, 0)))
		size := ptr.Deref(template.Replicas, max(1, p.demand.sizeFor(weight)))
		r.wish = wish{weight: weight, size: size, explicit: true}
		taken += weight
	}
	return taken
}

// experimentRevision finds or makes a template's revision. It returns nil if that cannot be done.
func (p *pass) experimentRevision(template v1alpha1.ExperimentTemplate) *revision {
	id := fmt.Sprintf("%s/%d/%d/%s", p.latest.hash, p.status.Attempt, p.index(), template.Name)
	if r := p.find(func(r *revision) bool { return r.experimentID == id }); r != nil {
		return r
	}
	base := p.latest
	if template.SpecRef == "stable" {
		base = p.stable
	}
	source := base.source().DeepCopy()
	if source == nil {
		return nil
	}
	addMetadata(&source.Template.ObjectMeta, &template.Metadata)
	r := p.addRevision(source, hashOf(id))
	if r != nil {
		r.experiment, r.experimentID = template.Name, id
		p.sortRevisions()
	}
	return r
}

func (p *pass) experimentDone(experiment *v1alpha1.Experiment) bool {
	if p.status.ExperimentStartedAt == nil {
		if !p.experimentServing(experiment) {
			return false
		}
		p.status.ExperimentStartedAt = ptr.To(p.timestamp())
	}

	required, requiredPassed, starting := 0, 0, ""
	for i := range experiment.Analyses {
		analysis := &experiment.Analyses[i]
		slot := analysisSlot{kind: v1alpha1.ExperimentRun, step: p.index(), experiment: analysis}
		result := p.analyse(slot)
		done := p.heed(result, v1alpha1.InconclusiveExperiment, func() { p.waive(slot) })
		if p.status.Abort || p.undecided {
			return false
		}
		if !done && !p.hasRun(slot) {
			starting = result.message
		}
		if analysis.RequiredForCompletion {
			required++
			if done {
				requiredPassed++
			}
		}
	}
	switch {
	case starting != "":
		p.paused = p.status.ControllerPause // a pause keeps its promote
		return p.waitFor(aCheck, "%s", starting)
	case required > 0: // as in Argo Rollouts, they decide when it ends
		return requiredPassed == required ||
			p.waitFor(aCheck, "the experiment is running: %d of %d required analyses have passed", requiredPassed, required)
	case experiment.Duration != "":
		duration, _ := time.ParseDuration(experiment.Duration)
		return p.elapsed(p.status.ExperimentStartedAt.Time, duration) || p.waitFor(aCheck, "the experiment is running for %s", duration)
	}
	p.pause(v1alpha1.CanaryPauseStep)
	return p.promoted(v1alpha1.CanaryPauseStep) || p.waitFor(aPerson, "the experiment is running; promote to go on")
}

func (p *pass) experimentServing(experiment *v1alpha1.Experiment) bool {
	for _, template := range experiment.Templates {
		r := p.experimentRevision(template)
		if r == nil {
			return p.waitFor(somePods, "the experiment's template %s cannot be started: abort and retry", template.Name)
		}
		if !p.hasPods(r) || !p.hasWeight(r) {
			return false
		}
	}
	return p.routerConfirms()
}
