package model

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func (p *promises) checkRollout(before, after *v1alpha1.Rollout) {
	if len(after.Finalizers) < len(before.Finalizers) && after.DeletionTimestamp != nil {
		p.checkHandBack(after)
	}
	old, updated := before.Status, after.Status
	p.checkVerdict(&old, &updated)
	p.checkEvidence(&old, &updated)
	p.checkCommand(&old, &updated)
	p.checkRollbackLasts(&old, &updated)
	p.checkRecords(&old, &updated)
	if updated.Abort && !old.Abort && strings.HasPrefix(updated.AbortMessage, "no progress") {
		require(!strings.Contains(updated.AbortMessage, "restarting") && (len(old.PauseConditions) == 0 || old.WithoutWeightSince != nil), "P6: aborted for %s", updated.AbortMessage)
	}
	if updated.Guard != nil && updated.Guard.Verdict == v1alpha1.GuardFailed && (old.Guard == nil || old.Guard.Verdict != v1alpha1.GuardFailed) {
		require(updated.Abort, "P6: the guard has failed, and the release goes on")
	}
	if old.Attempt != updated.Attempt || old.PromoteFull || old.Abort || updated.Abort || updated.RolledBackFrom != "" || old.ManualTraffic || updated.ManualTraffic ||
		old.StableRS == "" || old.StableRS == old.CurrentPodHash || old.CurrentStepIndex == nil {
		return
	}
	if lostItsOldPods(p.seen, &updated) {
		return
	}
	from, to := int(*old.CurrentStepIndex), int(*updated.CurrentStepIndex)
	require(to >= from, "P6: the release goes back from step %d to %d", from, to)
	promoted := old.ControllerPause && len(old.PauseConditions) == 0
	for i, step := range spec.Steps(p.spec(), 1) {
		if from <= i && i < to {
			p.checkPassed(i, step, promoted && i == from, &updated)
		}
	}
	if promoted && (old.PauseReason == v1alpha1.CanaryPauseStep || old.PauseReason == v1alpha1.BlueGreenPause) && (!updated.ControllerPause || updated.PauseReason == old.PauseReason) {
		require(to > from || (updated.ControllerPause && len(updated.PauseConditions) == 0), "P6: the promote at step %d is lost", from)
	}
	if to > from || updated.StableRS == updated.CurrentPodHash {
		require(!isHeld(&updated), "P6: the release goes on while it is held: %s", updated.Message)
		for _, run := range p.seen.AnalysisRuns {
			current := strings.HasPrefix(run.Name, fmt.Sprintf("shop-%s-%d-background", updated.CurrentPodHash, updated.Attempt))
			require(!current || run.Spec.Terminate || run.Status.Phase != v1alpha1.AnalysisFailed, "P6: the release goes on after %s has failed", run.Name)
		}
	}
}

// checkVerdict expects a status that is made anew to have the verdict of the last one that the controller wrote or decided on (P10).
// That holds as long as no write fails, and no command is taken up at once: checkCommand judges that write.
func (p *promises) checkVerdict(old, updated *v1alpha1.RolloutStatus) {
	if old.CurrentPodHash == "" && p.reliable && p.written != nil && p.decided != nil && p.decided.CurrentPodHash == updated.CurrentPodHash && !old.PromoteFull && updated.Command == nil {
		// With no steps to take again, or with spec.traffic, the same decision may finish the release.
		hasAll := func(r v1alpha1.RevisionTraffic) bool {
			return r.PodTemplateHash == updated.StableRS && r.DesiredWeight == 100 && r.Weight == 100
		}
		byHand := p.spec().Traffic != nil && (updated.StableRS == updated.CurrentPodHash || slices.ContainsFunc(updated.Traffic, hasAll))
		promoted := (byHand || (updated.StableRS == updated.CurrentPodHash && len(spec.Steps(p.spec(), 1)) == 0)) && !p.decided.Abort
		require(promoted || updated.StableRS == p.written.StableRS || updated.StableRS == p.decided.StableRS || p.written.StableRS == "",
			"P10: stable was %s, and is %q after status was lost", p.written.StableRS, updated.StableRS)
		require(updated.Abort || !p.written.Abort || !p.decided.Abort, "P10: the abort is lost with status")
	}
	// A command that is lost before the controller has acted on it fails.
	if p.written = updated; updated.Command != nil {
		p.written = nil
	}
}

// checkPassed needs the evidence for which a step waits.
func (p *promises) checkPassed(index int, step spec.Step, promoted bool, status *v1alpha1.RolloutStatus) {
	switch step.Kind {
	case spec.PauseStep:
		require(step.Pause.Duration != nil || promoted, "P6: step %d is passed without a promote", index)
	case spec.AnalysisStep:
		suffix := map[v1alpha1.RunType]string{v1alpha1.StepRun: fmt.Sprint("step-", index), v1alpha1.PrePromotionRun: "pre", v1alpha1.PostPromotionRun: "post"}
		run := get[*v1alpha1.AnalysisRun](p.c, kinds.AnalysisRun, fmt.Sprintf("shop-%s-%d-%s", status.CurrentPodHash, status.Attempt, suffix[step.Analysis.Kind]))
		// A step that is taken again after spec.traffic keeps the promote that has waived its run.
		waived := run != nil && (promoted || slices.ContainsFunc(p.seen.Rollout.Status.AnalysisRuns, func(r v1alpha1.RolloutAnalysisRunStatus) bool { return r.Name == run.Name && r.Waived }))
		require(run != nil && !run.Spec.Terminate && (run.Status.Phase == v1alpha1.AnalysisSuccessful || (run.Status.Phase == v1alpha1.AnalysisInconclusive && waived)),
			"P6: step %d is passed without a successful run", index)
	case spec.HookStep:
		result := p.seen.Hook
		require(result != nil && result.Error == "" && strings.HasSuffix(result.ID, fmt.Sprint("/", index)), "P6: step %d is passed without its hook", index)
	case spec.PartitionStep:
		require(step.Batch <= ptr.Deref(p.spec().Strategy.Batches.BatchPartition, step.Batch), "P6: batch %d begins beyond the partition", step.Batch)
	case spec.WeightStep:
		if guard := p.spec().Guard; guard != nil && p.weights[status.CurrentPodHash] > 0 && p.weights[status.StableRS] > 0 {
			excused := status.Guard.Verdict == v1alpha1.GuardNoData && (status.Guard.Stage.Waived || guard.OnNoData == v1alpha1.OnNoDataContinue)
			require(status.Guard.Verdict == v1alpha1.GuardPassing || excused, "P6: step %d is passed while the guard is %s", index, status.Guard.Verdict)
		}
	}
}

func isHeld(status *v1alpha1.RolloutStatus) bool {
	return strings.HasPrefix(status.Message, "invalid spec") || strings.HasPrefix(status.Message, "paused by spec.paused") ||
		strings.HasPrefix(status.Message, "trying the change") || strings.HasPrefix(status.Message, "the guard cannot work") ||
		strings.HasPrefix(status.Message, "the release's checks have no pod") || strings.HasPrefix(status.Message, "frozen") || strings.HasPrefix(status.Message, "the release is held")
}

// checkHold expects a held release to give the new code nothing: no weight, experiment or route that it had not been granted.
// After a failover, weight goes wherever there are pods, and comes back.
func (p *promises) checkHold(seen *snapshot.Snapshot, decision *core.Decision) {
	plan, stored := decision.Moves.Plan(), &seen.Rollout.Status
	if !isHeld(&decision.Status) || plan == nil || stored.StableRS == "" || p.excused() || decision.Moves.Cause() == "failover" {
		return
	}
	weights := p.c.Weights()
	for _, backend := range plan.Backends {
		granted := weights[backend.Hash]
		if route := seen.Route; route.Leftover { // the other kind of route object may be giving it that already
			granted = max(granted, route.Split[backend.Service], route.LeftoverSplit[backend.Service])
		}
		switch backend.Hash {
		case decision.Status.StableRS, stored.StableRS:
			continue
		case stored.CurrentPodHash:
			granted = max(granted, traffic.FromPercent(ptr.Deref(stored.PausedWeight, 0)))
		}
		for _, recorded := range stored.Traffic {
			started, heldByHand := recorded.Experiment != "" && stored.ExperimentStartedAt != nil && !stored.ManualTraffic, stored.ManualTraffic && stored.PausedWeight != nil
			if recorded.PodTemplateHash == backend.Hash && (started || heldByHand) {
				granted = max(granted, traffic.FromPercent(recorded.DesiredWeight))
			}
		}
		require(backend.Weight <= granted, "P9: %s rises from %s to %s during a hold", backend.Hash, weights[backend.Hash], backend.Weight)
	}
	if len(plan.Routes) > 0 {
		finished := seen.Rollout.Spec.Strategy.Canary.Steps[:*decision.Status.CurrentStepIndex]
		require(!stored.ManualTraffic && slices.ContainsFunc(finished, func(step v1alpha1.CanaryStep) bool { return step.SetHeaderRoute != nil }), "P9: a header route is added during a hold")
	}
}

func (p *promises) checkHandBack(rollout *v1alpha1.Rollout) {
	if workload := p.c.workload(); workload != nil && rollout.Spec.WorkloadRef.ScaleDown != v1alpha1.ScaleDownNever {
		require(workload.Status.AvailableReplicas >= *rollout.Spec.Replicas, "P2: the Rollout goes while the Deployment has %d pods", workload.Status.AvailableReplicas)
	}
	for subset, hash := range p.c.Routes().Subsets {
		require(hash == "" || p.c.workload() == nil, "P3: the Rollout goes while the subset %s selects one of its revisions", subset)
	}
	for _, r := range p.c.records {
		require(r.current == nil || !slices.ContainsFunc(r.current.GetOwnerReferences(), snapshot.IsWorkload), "P5: the %s %s would outlive the Rollout", r.kind.Name, r.name)
	}
	for _, service := range all[*corev1.Service](p.c, kinds.Service) {
		require(isChild(service) || service.Spec.Selector[v1alpha1.HashLabel] == "", "P3: the Rollout goes while %s selects one of its revisions", service.Name)
	}
}
