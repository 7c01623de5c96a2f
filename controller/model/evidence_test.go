package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// exposure is what the statuses of one attempt have shown of the latest revision.
type exposure struct {
	attempt string
	// byPerson is set once a person has chosen its weight or skipped its steps, and waived once one, or onNoData, has passed the guard.
	byPerson, waived bool
	// served is how long it has had a pod and its weight at the current step, until at.
	served time.Duration
	at     time.Time
}

func entryOf(status *v1alpha1.RolloutStatus, hash string) v1alpha1.RevisionTraffic {
	if i := slices.IndexFunc(status.Traffic, func(r v1alpha1.RevisionTraffic) bool { return r.PodTemplateHash == hash }); i >= 0 {
		return status.Traffic[i]
	}
	return v1alpha1.RevisionTraffic{}
}

// checkEvidence holds each status to P12.
func (p *promises) checkEvidence(old, updated *v1alpha1.RolloutStatus) {
	e, hash := &p.exposure, updated.CurrentPodHash
	was, is := entryOf(old, hash), entryOf(updated, hash)
	attempt := fmt.Sprint(hash, "-", updated.Attempt)
	if attempt != e.attempt || old.CurrentPodHash == "" {
		*e, was = exposure{attempt: attempt, at: p.c.Now}, v1alpha1.RevisionTraffic{}
	}
	if !p.hasRouter() || was.Weight >= was.DesiredWeight {
		e.served += p.c.Now.Sub(e.at)
	}
	e.at = p.c.Now
	e.byPerson = e.byPerson || old.PromoteFull || updated.PromoteFull || old.ManualTraffic || updated.ManualTraffic || updated.RolledBackFrom != ""
	if guard := p.spec().Guard; guard != nil && updated.Guard != nil && updated.Guard.Verdict == v1alpha1.GuardNoData {
		e.waived = e.waived || updated.Guard.Stage.Waived || guard.OnNoData == v1alpha1.OnNoDataContinue
	}
	if updated.CurrentStepIndex == nil || updated.AbortedAt != nil || old.StableRS == "" || old.StableRS == hash {
		return
	}

	for _, run := range p.seen.AnalysisRuns {
		failed := strings.HasPrefix(run.Name, "shop-"+attempt+"-background") && !run.Spec.Terminate && run.Status.Phase == v1alpha1.AnalysisFailed
		require(!failed || updated.PromoteFull || old.PromoteFull || spec.BackgroundSlot(p.spec()) == nil, "P12: %s has failed, and the revision is not withdrawn", run.Name)
	}
	if old.CurrentStepIndex == nil || *old.CurrentStepIndex != *updated.CurrentStepIndex {
		p.checkPauseServed(old, updated)
		e.served = 0
	}
	promoted := updated.StableRS == hash
	if e.byPerson || lostItsOldPods(p.seen, updated) || (!promoted && (is.DesiredWeight < 100 || was.DesiredWeight == 100)) {
		return
	}
	if guard := p.spec().Guard; guard != nil && was.DesiredWeight < 100 {
		require(updated.Guard != nil && (updated.Guard.Canary.Requests-updated.Guard.ByHeader.Requests >= int64(*guard.MinRequests) || e.waived),
			"P12: %s gets all requests, and the guard has not measured it", hash)
	}
	canSplit := p.hasRouter() || p.replicas > 1
	if canary := p.spec().Strategy.Canary; canary != nil && canary.Analysis != nil && (promoted || (canSplit && startedBefore(canary, *updated.CurrentStepIndex))) {
		require(p.backgroundSucceeded(attempt) || slices.ContainsFunc(updated.AnalysisRuns, func(run v1alpha1.RolloutAnalysisRunStatus) bool { return run.Waived }),
			"P12: %s gets all requests before the first success of its background analysis", hash)
	}
}

// startedBefore reports whether the background analysis was due when the weight that status has at a step was asked for.
// That may have been by the step before, which can begin and end in one pass.
func startedBefore(canary *v1alpha1.CanaryStrategy, step int32) bool {
	if step > 0 && int(step) <= len(canary.Steps) && ptr.Deref(canary.Steps[step-1].SetWeight, 0) == 100 {
		step--
	}
	return canary.Analysis.StartingStep <= step
}

// checkPauseServed lets a timed pause end only once the revision has had its weight for that long, as far as status has shown it.
func (p *promises) checkPauseServed(old, updated *v1alpha1.RolloutStatus) {
	steps := spec.Steps(p.spec(), 1)
	if old.Attempt != updated.Attempt || p.exposure.byPerson || len(old.PauseConditions) == 0 || int(*old.CurrentStepIndex) >= len(steps) {
		return
	}
	if duration := steps[*old.CurrentStepIndex].Pause.Duration; duration != nil {
		require(p.exposure.served >= *duration, "P12: a pause of %s ends after %s with its weight", *duration, p.exposure.served)
	}
}

func (p *promises) backgroundSucceeded(attempt string) bool {
	return slices.ContainsFunc(p.c.AnalysisRuns(), func(run *v1alpha1.AnalysisRun) bool {
		return strings.HasPrefix(run.Name, "shop-"+attempt+"-background") && len(run.Status.MetricResults) > 0 && run.Status.MetricResults[0].Successful > 0
	})
}
