package progress

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// runExperiment starts the clock and the analyses once all of the experiment's revisions serve.
func (e *engine) runExperiment(experiment *v1alpha1.Experiment) *wait.Wait {
	if e.ExperimentStartedAt == nil {
		if w := e.experimentServing(experiment); w != nil {
			return w
		}
		e.ExperimentStartedAt = ptr.To(e.o.Now.Micro())
	}

	var required, passed int
	var unstarted, unmeasured *wait.Wait
	for _, slot := range spec.ExperimentSlots(experiment, e.Step) {
		outcome := e.ApplyRun(slot, v1alpha1.InconclusiveExperiment)
		if e.Abort.Active || e.Blocked != nil {
			return e.Blocked
		}
		if outcome.Result != check.Passed && !e.HasRun(slot) {
			unstarted = wait.For(wait.Check, "%s", outcome.Message)
		}
		if unmeasured = cmp.Or(unmeasured, e.FirstSuccess(slot)); slot.Awaited() {
			if required++; outcome.Result == check.Passed {
				passed++
			}
		}
	}
	switch {
	case unstarted != nil:
		e.PauseStays = e.Pause.Active
		return unstarted
	case passed < required:
		return cmp.Or(e.backInService(), wait.For(wait.Check, "the experiment is running: %d of %d required analyses have passed", passed, required))
	case unmeasured != nil && (required > 0 || experiment.Duration != ""): // otherwise a person ends it
		return cmp.Or(e.backInService(), unmeasured)
	case required > 0: // as in Argo Rollouts, they decide when it ends
		return nil
	case experiment.Duration != "":
		duration, _ := time.ParseDuration(experiment.Duration)
		timer := e.Clock().Timer(e.ExperimentStartedAt.Time, duration)
		if e.Followup = e.Followup.And(timer.Followup); timer.Over {
			return nil
		}
		return cmp.Or(e.backInService(), wait.For(wait.Check, "the experiment is running for %s", duration))
	}
	if e.PauseFor(v1alpha1.CanaryPauseStep); e.Pause.Promoted(v1alpha1.CanaryPauseStep) {
		return nil
	}
	return wait.For(wait.Person, "the experiment is running; promote to go on")
}

func (e *engine) experimentServing(experiment *v1alpha1.Experiment) *wait.Wait {
	for _, template := range experiment.Templates {
		id := e.ExperimentID(template)
		r := e.d.Revisions.Newest(func(r *observe.Revision) bool { return r.ExperimentID == id })
		if r == nil && template.SpecRef == "stable" && e.o.TakingOver() {
			return wait.For(wait.Person, "the experiment's template %s is of stable, whose pods are not Ballast's yet: remove the step for this release, or promote fully", template.Name)
		}
		if r == nil {
			return wait.For(wait.Pods, "the experiment's template %s cannot be started: abort and retry", template.Name)
		}
		if w := cmp.Or(e.hasPods(r), e.hasWeight(r)); w != nil {
			return w
		}
	}
	return e.askRouters()
}
