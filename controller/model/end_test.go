package model

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// checkNoDeadEnd expects a settled route to send nothing to a revision without pods while another on it has some.
func (p *promises) checkNoDeadEnd() {
	var dead, alive []string
	table := p.c.table()
	for service := range table.Split {
		if len(table.endpoints[service]) == 0 {
			dead = append(dead, service)
		} else {
			alive = append(alive, service)
		}
	}
	require(len(dead) == 0 || len(alive) == 0 || *p.spec().Replicas == 0, "P3: %v keep their weight without a pod, beside %v", dead, alive)
}

// checkEnd expects a cluster at rest to be what the spec and the last command ask for, and no more.
func (p *promises) checkEnd() {
	rollout := p.c.Rollout()
	named, status := rollout.Spec, rollout.Status
	if workload := p.c.workload(); workload != nil {
		named.Template = &workload.Spec.Template
		require(named.WorkloadRef.ScaleDown == v1alpha1.ScaleDownNever || *workload.Spec.Replicas == 0 || named.Autoscaler != nil,
			"P6: the Deployment keeps %d pods", *workload.Spec.Replicas)
	}
	for _, warning := range slices.Backward(spec.Warnings(&named, spec.RulesOf(rollout, p.c.Options), named.Template)) {
		status.Message = strings.TrimSuffix(strings.TrimSuffix(status.Message, warning), "; ")
	}
	status.Message = strings.TrimPrefix(takeOverCaution.ReplaceAllString(status.Message, ""), "; ")
	serving := status.CurrentPodHash
	if status.RolledBackFrom != "" {
		named.Traffic, status.Message = nil, strings.TrimPrefix(status.Message, "spec.traffic: the return to stable has set it aside until you edit it")
	}
	switch {
	case status.Abort && status.RolledBackFrom != "":
		serving = status.StableRS
		require(status.Phase == v1alpha1.Degraded && status.Message == "rolled back to shop-"+serving+" "+status.AbortMessage+"; that lasts until another template is released",
			"P6: a rollback ends as %s: %s", status.Phase, status.Message)
	case status.Abort:
		serving = status.StableRS
		require(status.Phase == v1alpha1.Degraded && status.Message == "aborted: "+status.AbortMessage, "P6: an abort ends as %s: %s", status.Phase, status.Message)
	case named.Traffic != nil && entryOf(&status, serving).DesiredWeight < 100:
		status.Message, _, _ = strings.Cut(status.Message, "; spec.traffic: it gives requests to")
		require(status.Phase == v1alpha1.Paused && strings.HasPrefix(status.Message, "spec.traffic holds") && !strings.Contains(status.Message, ";"),
			"P6: a release that is held by hand ends as %s: %s", status.Phase, status.Message)
	default:
		require(status.Phase == v1alpha1.Healthy && status.Message == "", "P6: it ends as %s: %s", status.Phase, status.Message)
		require(status.StableRS == serving, "P6: the latest revision is not stable")
	}
	require(status.Command == nil, "P11: a command is never answered")
	if last := len(status.Releases) - 1; last >= 0 && status.Phase != v1alpha1.Paused {
		require(status.Releases[last].EndedAt != nil, "P10: the last release never ends")
	}
	require(status.ObservedGeneration == rollout.Generation, "P6: generation %d is not observed", rollout.Generation)
	require(named.RestartAt.Equal(status.RestartedAt), "P6: the restart is not finished")

	weights := p.c.Weights()
	for _, revision := range status.Traffic {
		require(!p.routed() || (revision.Weight == revision.DesiredWeight && traffic.FromPercent(revision.Weight) == weights[revision.PodTemplateHash]) ||
			*named.Replicas == 0, "P6: %s ends at %v%% of %v%%, and at %s on the route", revision.PodTemplateHash, revision.Weight, revision.DesiredWeight, weights[revision.PodTemplateHash])
	}
	p.checkStableNameAtEnd()
	history := 0
	for _, replicaSet := range p.c.ReplicaSets() {
		hash, pods := replicaSet.Spec.Template.Labels[v1alpha1.HashLabel], *replicaSet.Spec.Replicas
		switch {
		case hash == serving && named.Traffic == nil:
			require(pods == *named.Replicas || named.Autoscaler != nil, "P6: %s ends with %d of %d pods", hash, pods, *named.Replicas)
			require(hash != status.CurrentPodHash || imageOf(replicaSet) == named.Template.Spec.Containers[0].Image, "P7: the wrong image serves")
		case weights[hash] > 0 || hash == status.CurrentPodHash || hash == status.StableRS:
			require(pods >= p.needed(replicaSet, weights[hash]), "P1: %s ends with %d pods for %s", hash, pods, weights[hash])
		default:
			history++
			require(pods == 0 && p.c.Get(kinds.Service, replicaSet.Name) == nil && p.c.Get(kinds.Autoscaler, replicaSet.Name) == nil, "P2: %s is never removed", hash)
		}
	}
	require(history <= int(*named.RevisionHistoryLimit) || rollout.Spec.Traffic != nil, "P2: %d old revisions are kept", history)
	for _, run := range p.c.AnalysisRuns() {
		require(run.Status.Phase.Completed() || (named.Traffic != nil && status.StableRS != status.CurrentPodHash), "P6: the run %s never ends", run.Name)
	}
	require(len(p.c.byKind[ingress.Kind]) == 0 || len(p.c.byKind[routegroup.Kind]) == 0, "P6: the old kind of route object is never removed")
	for _, object := range slices.Concat(all[k8s.Object](p.c, ingress.Kind), all[k8s.Object](p.c, routegroup.Kind)) {
		require(!isTrial(object), "P6: the %s %s is never removed", object.GetLabels()[traffic.TrialLabel], object.GetName())
	}
	for _, pod := range p.c.Pods() {
		require(pod.Labels["role"] == "" || pod.Status.Phase == corev1.PodFailed || status.StableRS != status.CurrentPodHash, "P6: %s keeps its role", pod.Name)
	}
}
