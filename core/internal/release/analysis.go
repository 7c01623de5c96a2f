package release

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// RunStart asks for an AnalysisRun.
type RunStart struct {
	Name string
	Slot spec.AnalysisSlot
	// State is what the run's arguments may refer to.
	State State
	// Abandoned is an earlier run of that name, which has to go first. What it had measured is no result.
	Abandoned *v1alpha1.AnalysisRun
}

// ApplyRun acts on the result of a slot's run, asks for the run if there is none, and returns how it stands.
func (p *Position) ApplyRun(slot spec.AnalysisSlot, reason v1alpha1.PauseReason) check.Outcome {
	name := p.runName(slot)
	run := p.run(name)
	switch {
	case p.excuses(slot):
		return check.Outcome{Result: check.Passed}
	case run == nil || abandoned(run):
		p.Starts = append(slices.Clip(p.Starts), RunStart{name, slot, p.State, run})
		return check.Outcome{Result: check.Running, Message: "AnalysisRun " + name + " is starting"}
	}
	outcome := check.OfRun(run)
	if !p.apply(v1alpha1.ByAnalysis, outcome, reason) {
		return outcome
	}
	// The waiver is stored in the write that uses up the promote.
	p.waivers = append(slices.Clip(p.waivers), v1alpha1.RolloutAnalysisRunStatus{
		Name: name, Type: slot.Kind, StepIndex: ptr.To(int32(p.Step)), Status: v1alpha1.AnalysisInconclusive, Waived: true,
	})
	return check.Outcome{Result: check.Passed}
}

// excuses reports whether a slot needs no result: a promote has waived it, or its time has not come.
func (p *Position) excuses(slot spec.AnalysisSlot) bool {
	name := p.runName(slot)
	return slices.ContainsFunc(p.Waivers(), func(waiver v1alpha1.RolloutAnalysisRunStatus) bool { return waiver.Name == name }) ||
		(slot.Kind == v1alpha1.BackgroundRun && p.run(name) == nil && !p.backgroundDue())
}

// FirstSuccess waits for a run whose verdict is not waited for.
func (p *Position) FirstSuccess(slot spec.AnalysisSlot) *wait.Wait {
	name := p.runName(slot)
	switch run := p.run(name); {
	case p.excuses(slot):
	case !p.HasRun(slot):
		return wait.For(wait.Check, "AnalysisRun %s is starting", name)
	case !analysis.HasSucceeded(run):
		return wait.For(wait.Check, "%s", wait.Join("waiting for the first success of AnalysisRun "+name, run.Status.Message))
	}
	return nil
}

// Counts reports whether a success of a run would say something about the new code now. A step may run one before there are any pods.
func (p *Position) Counts(kind v1alpha1.RunType) bool {
	if kind == v1alpha1.BackgroundRun {
		return p.Serving
	}
	return p.WithoutWeightSince == nil && (kind != v1alpha1.ExperimentRun || p.ExperimentStartedAt != nil)
}

// HasRun reports whether a slot is being measured, or has been. The cluster may refuse to create its run.
func (p *Position) HasRun(slot spec.AnalysisSlot) bool {
	run := p.run(p.runName(slot))
	return run != nil && !abandoned(run)
}

func (p *Position) run(name string) *v1alpha1.AnalysisRun {
	if i := slices.IndexFunc(p.o.AnalysisRuns, func(run *v1alpha1.AnalysisRun) bool { return run.Name == name }); i >= 0 {
		return p.o.AnalysisRuns[i]
	}
	return nil
}

// abandoned reports whether Ballast terminated a run because the release had moved on.
func abandoned(run *v1alpha1.AnalysisRun) bool {
	return run.Annotations[names.AbandonedAnnotation] != ""
}

// abortOnFailedRun lets no pause delay an abort: a held or blocked release asks for no step's result.
func (p *Position) abortOnFailedRun() {
	for _, run := range p.o.AnalysisRuns {
		if outcome := check.OfRun(run); outcome.Result == check.Failed && p.NeedsRun(run) && !abandoned(run) {
			p.AbortFor(v1alpha1.ByAnalysis, outcome.Message)
		}
	}
}

// NeedsRun goes by where the release stands, not by what this decision has asked about: a held release
// asks about nothing, and ending its run early would pass it on part of the evidence.
func (p *Position) NeedsRun(run *v1alpha1.AnalysisRun) bool {
	if !p.IsCurrentRun(run.Name) || !p.o.Releasing() || p.Abort.Active {
		return false
	}
	if run.Labels[v1alpha1.RunTypeLabel] == string(v1alpha1.BackgroundRun) {
		return spec.BackgroundSlot(p.o.Spec.RolloutSpec) != nil
	}
	// A step's runs end once status has the next step. Until then another decision may need their evidence again.
	step := min(p.Step, int(ptr.Deref(p.o.Stored.CurrentStepIndex, 0)))
	return slices.ContainsFunc(spec.AnalysisSlots(p.o.Spec.RolloutSpec), func(slot spec.AnalysisSlot) bool {
		return slot.Step >= step && p.runName(slot) == run.Name
	})
}

// Waivers lists the inconclusive runs of this attempt that a promote has passed.
func (p *Position) Waivers() []v1alpha1.RolloutAnalysisRunStatus {
	return slices.DeleteFunc(slices.Clone(p.waivers), func(waiver v1alpha1.RolloutAnalysisRunStatus) bool { return !p.IsCurrentRun(waiver.Name) })
}

// waivedInBackground returns how many background runs were waived, and the step at which the last was.
func (p *Position) waivedInBackground() (count, step int) {
	step = -1
	for _, waiver := range p.Waivers() {
		if waiver.Type == v1alpha1.BackgroundRun {
			count, step = count+1, max(step, int(ptr.Deref(waiver.StepIndex, 0)))
		}
	}
	return count, step
}

// backgroundDue reports whether a background run should start. A waiver covers one step: after one at
// step 2, a new run starts at step 3. A weight that is set by hand waits for no step.
func (p *Position) backgroundDue() bool {
	_, waivedAt := p.waivedInBackground()
	if p.ManualTraffic {
		return p.o.Latest.Asked()+p.o.Latest.Weight > 0 && waivedAt < p.Step
	}
	first, steps := max(int(p.o.Spec.Strategy.Canary.Analysis.StartingStep), waivedAt+1), len(p.o.Steps)
	return p.Step >= first && (p.Step < steps || waivedAt < 0)
}

func (p *Position) runPrefix() string {
	return fmt.Sprintf("%s-%d-", p.o.Latest.Name, p.Attempt)
}

// IsCurrentRun reports whether a run belongs to this attempt.
func (p *Position) IsCurrentRun(name string) bool {
	return strings.HasPrefix(name, p.runPrefix())
}

// runName is the same on every pass of one attempt, so that no run is started twice.
func (p *Position) runName(slot spec.AnalysisSlot) string {
	suffix := fmt.Sprint("step-", slot.Step)
	switch slot.Kind {
	case v1alpha1.BackgroundRun:
		suffix = "background"
		if waived, _ := p.waivedInBackground(); waived > 0 {
			suffix += fmt.Sprint("-", waived+1)
		}
	case v1alpha1.PrePromotionRun:
		suffix = "pre"
	case v1alpha1.PostPromotionRun:
		suffix = "post"
	case v1alpha1.ExperimentRun:
		suffix += "-" + slot.Member.Name
	}
	return p.runPrefix() + suffix
}
