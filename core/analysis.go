package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// abandonedAnnotation marks a run that Ballast terminated because the release had moved on. What it
// had measured by then is no verdict.
const abandonedAnnotation = "ballast.dev/abandoned"

const defaultRunHistory = 5

// analyse returns a slot's verdict, and starts its run if there is none.
func (p *pass) analyse(slot analysisSlot) outcome {
	name := p.runName(slot)
	if slices.ContainsFunc(p.waivedRuns(), func(s v1alpha1.RolloutAnalysisRunStatus) bool { return s.Name == name }) {
		return outcome{verdict: passed}
	}
	i := slices.IndexFunc(p.AnalysisRuns, func(run *v1alpha1.AnalysisRun) bool { return run.Name == name })
	switch {
	case i < 0 && slot.kind == v1alpha1.BackgroundRun && !p.backgroundDue():
		return outcome{verdict: passed}
	case i < 0:
		p.startRun(slot, name)
	case p.AnalysisRuns[i].Annotations[abandonedAnnotation] != "":
		p.change(k8s.Delete(AnalysisRunKind, p.AnalysisRuns[i]))
	default:
		return outcomeOf(p.AnalysisRuns[i])
	}
	return outcome{running, fmt.Sprintf("AnalysisRun %s is starting", name)}
}

// hasRun reports whether a slot is being measured, or has been. The cluster may refuse to create its run.
func (p *pass) hasRun(slot analysisSlot) bool {
	name := p.runName(slot)
	return slices.ContainsFunc(p.AnalysisRuns, func(run *v1alpha1.AnalysisRun) bool {
		return run.Name == name && run.Annotations[abandonedAnnotation] == ""
	})
}

// heedBackground does not wait for the run's verdict, but ends no step before there is a run.
func (p *pass) heedBackground(background *v1alpha1.BackgroundAnalysis) {
	slot := analysisSlot{kind: v1alpha1.BackgroundRun, step: p.index(), spec: &background.RolloutAnalysis}
	result := p.analyse(slot)
	p.heed(result, v1alpha1.InconclusiveAnalysisRun, func() { p.waive(slot) })
	if result.verdict == running && !p.hasRun(slot) {
		p.undecided, p.paused = true, p.status.ControllerPause // a pause keeps its start, and its promote
		p.waitFor(aCheck, "%s", result.message)
	}
}

func outcomeOf(run *v1alpha1.AnalysisRun) outcome {
	says := func(verdict verdict, what string) outcome {
		if run.Status.Message != "" {
			what += ": " + run.Status.Message
		}
		return outcome{verdict, "AnalysisRun " + run.Name + " " + what}
	}
	switch run.Status.Phase {
	case v1alpha1.AnalysisSuccessful:
		return outcome{verdict: passed}
	case v1alpha1.AnalysisFailed:
		return says(failed, "failed")
	case v1alpha1.AnalysisError:
		return says(failed, "ended in an error")
	case v1alpha1.AnalysisInconclusive:
		return says(inconclusive, "is inconclusive")
	}
	return says(running, "is running")
}

// abortOnFailedRun lets no pause delay an abort: a held or undecided release asks for no step's verdict.
func (p *pass) abortOnFailedRun() {
	for _, run := range p.AnalysisRuns {
		if result := outcomeOf(run); result.verdict == failed && p.stepping() && p.needsRun(run) && run.Annotations[abandonedAnnotation] == "" {
			p.abort(result.message)
		}
	}
}

// waive notes a promote past an inconclusive run. It is stored in the write that uses up the promote.
func (p *pass) waive(slot analysisSlot) {
	p.status.AnalysisRuns = append(p.status.AnalysisRuns, v1alpha1.RolloutAnalysisRunStatus{
		Name: p.runName(slot), Type: slot.kind, StepIndex: ptr.To(int32(p.index())), Status: v1alpha1.AnalysisInconclusive, Waived: true,
	})
}

func (p *pass) waivedRuns() []v1alpha1.RolloutAnalysisRunStatus {
	return slices.DeleteFunc(slices.Clone(p.status.AnalysisRuns), func(s v1alpha1.RolloutAnalysisRunStatus) bool {
		return !s.Waived || !p.isCurrentRun(s.Name)
	})
}

// waivedInBackground returns how many background runs were waived, and the step at which the last was.
func (p *pass) waivedInBackground() (count, step int) {
	step = -1
	for _, s := range p.waivedRuns() {
		if s.Type == v1alpha1.BackgroundRun {
			count, step = count+1, max(step, int(ptr.Deref(s.StepIndex, 0)))
		}
	}
	return count, step
}

// backgroundDue reports whether a background run should start. A waiver covers one step, so that the
// later ones are not left unwatched. A release that has skipped its steps starts none.
func (p *pass) backgroundDue() bool {
	_, waivedAt := p.waivedInBackground()
	first := max(int(p.spec.Strategy.Canary.Analysis.StartingStep), waivedAt+1)
	return p.index() >= first && (p.index() < len(p.steps) || (first == len(p.steps) && waivedAt < 0))
}

func (p *pass) runPrefix() string {
	return fmt.Sprintf("%s-%d-", p.latest.name, p.status.Attempt)
}

func (p *pass) isCurrentRun(name string) bool {
	return strings.HasPrefix(name, p.runPrefix())
}

// runName is the same on every pass of one attempt, so that no run is started twice.
func (p *pass) runName(slot analysisSlot) string {
	suffix := fmt.Sprint("step-", slot.step)
	switch slot.kind {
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
		suffix += "-" + slot.experiment.Name
	}
	return p.runPrefix() + suffix
}

func (p *pass) startRun(slot analysisSlot, name string) {
	spec, metadata, err := p.composeRun(slot, p.experimentRevision)
	if err != nil {
		return // checkAnalysis holds the release for it
	}
	run := &v1alpha1.AnalysisRun{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{}, Annotations: metadata.Annotations},
		Spec:       spec,
	}
	maps.Copy(run.Labels, metadata.Labels)
	run.Labels[v1alpha1.HashLabel] = p.latest.hash
	run.Labels[v1alpha1.RunTypeLabel] = string(slot.kind)
	if slot.kind == v1alpha1.StepRun || slot.kind == v1alpha1.ExperimentRun {
		run.Labels[v1alpha1.StepIndexLabel] = strconv.Itoa(slot.step)
	}
	p.change(k8s.Change{Kind: AnalysisRunKind, GenerateUpdated: func() (k8s.Object, error) { return run, nil }})
}

// tidyAnalysis ends the runs that the release has left behind, reports its own, and limits the history.
func (p *pass) tidyAnalysis() {
	runs := slices.SortedFunc(slices.Values(p.AnalysisRuns), func(a, b *v1alpha1.AnalysisRun) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	var current, successful, unsuccessful []*v1alpha1.AnalysisRun
	for _, run := range runs {
		finished := run.Status.Phase.Completed()
		if !finished && !run.Spec.Terminate && run.DecodeError == "" && !p.needsRun(run) {
			p.abandon(run)
		}
		switch {
		case p.isCurrentRun(run.Name):
			current = append(current, run)
		case run.Status.Phase == v1alpha1.AnalysisSuccessful:
			successful = append(successful, run)
		case finished:
			unsuccessful = append(unsuccessful, run)
		}
	}
	p.reportRuns(current)
	limits := ptr.Deref(p.spec.Analysis, v1alpha1.AnalysisRunStrategy{})
	p.keepNewestRuns(successful, limits.SuccessfulRunHistoryLimit)
	p.keepNewestRuns(unsuccessful, limits.UnsuccessfulRunHistoryLimit)
}

// needsRun goes by where the release stands, not by what this pass has asked about: a held release
// asks about nothing, and ending its run early would pass it on part of the evidence.
func (p *pass) needsRun(run *v1alpha1.AnalysisRun) bool {
	if !p.isCurrentRun(run.Name) || !p.releasing() || p.status.Abort {
		return false
	}
	if canary := p.spec.Strategy.Canary; run.Labels[v1alpha1.RunTypeLabel] == string(v1alpha1.BackgroundRun) {
		return canary != nil && canary.Analysis != nil
	}
	return slices.ContainsFunc(analysisSlots(p.spec), func(slot placedSlot) bool {
		return slot.step >= p.index() && p.runName(slot.analysisSlot) == run.Name
	})
}

func (p *pass) abandon(run *v1alpha1.AnalysisRun) {
	// PatchOnly, because all the rest of a run stays as it was created.
	p.change(k8s.Change{Kind: AnalysisRunKind, Existing: run, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
		updated := run.DeepCopy()
		updated.Spec.Terminate = true
		metav1.SetMetaDataAnnotation(&updated.ObjectMeta, abandonedAnnotation, "true")
		return updated, nil
	}})
}

func (p *pass) reportRuns(runs []*v1alpha1.AnalysisRun) {
	entries := p.waivedRuns()
	for _, run := range runs {
		named := func(s v1alpha1.RolloutAnalysisRunStatus) bool { return s.Name == run.Name }
		if i := slices.IndexFunc(entries, named); i >= 0 {
			entries[i].Message = run.Status.Message
			continue
		}
		entry := v1alpha1.RolloutAnalysisRunStatus{
			Name:    run.Name,
			Type:    v1alpha1.RunType(run.Labels[v1alpha1.RunTypeLabel]),
			Status:  cmp.Or(run.Status.Phase, v1alpha1.AnalysisPending),
			Message: run.Status.Message,
		}
		if step, err := strconv.ParseInt(run.Labels[v1alpha1.StepIndexLabel], 10, 32); err == nil {
			entry.StepIndex = ptr.To(int32(step))
		}
		entries = append(entries, entry)

		i := slices.IndexFunc(p.stored.AnalysisRuns, named)
		if entry.Status.Completed() && (i < 0 || p.stored.AnalysisRuns[i].Status != entry.Status) && !run.Spec.Terminate {
			if result := outcomeOf(run); result.verdict == passed {
				p.event("AnalysisRunSuccessful", "AnalysisRun %s succeeded", run.Name)
			} else {
				p.warn("AnalysisRun"+string(entry.Status), result.message)
			}
		}
	}
	p.status.AnalysisRuns = nil
	if len(entries) > 0 {
		p.status.AnalysisRuns = entries
	}
}

func (p *pass) keepNewestRuns(oldestFirst []*v1alpha1.AnalysisRun, limit *int32) {
	for _, run := range oldestFirst[:max(0, len(oldestFirst)-int(ptr.Deref(limit, defaultRunHistory)))] {
		p.change(k8s.Delete(AnalysisRunKind, run))
	}
}
