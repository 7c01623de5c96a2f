package observe

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// groupRevisions groups the children by revision.
func (o *Observed) groupRevisions() {
	for _, replicaSet := range o.ReplicaSets {
		r := o.revisionOf(replicaSet)
		r.ReplicaSet, r.Replicas = replicaSet, ptr.Deref(replicaSet.Spec.Replicas, 1)
	}
	for _, service := range o.Services {
		if !snapshot.HasStableName(service) {
			o.revisionOf(service).Service = service
		}
	}
	for _, autoscaler := range o.Autoscalers {
		o.revisionOf(autoscaler).Autoscaler = autoscaler
	}
	o.recoverSources()
	o.addTakenOver()
	for _, pod := range o.Pods {
		if r := o.Revisions.ByHash(pod.Labels[v1alpha1.HashLabel]); r != nil {
			r.Pods = append(r.Pods, pod)
		}
	}
	for _, recorded := range o.Stored.Traffic {
		if r := o.Revisions.ByHash(recorded.PodTemplateHash); r != nil {
			r.Recorded = recorded
		}
	}
	for _, r := range o.Revisions {
		o.countPods(r)
	}
	o.Revisions = o.Revisions.With()
}

func (o *Observed) revisionOf(child metav1.Object) *Revision {
	r := o.Revisions.ByHash(names.HashOf(child.GetName()))
	if r == nil {
		r = &Revision{}
		o.Revisions = append(o.Revisions, r)
	}
	if annotations := child.GetAnnotations(); r.Name == "" || (r.SourceJSON == "" && annotations[v1alpha1.SourceAnnotation] != "") {
		r.Revision, r.SourceJSON, r.ExperimentID = names.RevisionOf(child), annotations[v1alpha1.SourceAnnotation], annotations[names.ExperimentIDAnnotation]
	}
	return r
}

func (o *Observed) countPods(r *Revision) {
	if r.TakenOver() && r.Service != nil {
		r.Endpoints = int32(len(o.Endpoints(r.Name)))
		r.Replicas, r.Serving, r.Ready = r.Endpoints, r.Endpoints, r.Endpoints
	}
	if r.ReplicaSet == nil {
		return
	}
	endpoints := o.Endpoints(r.Name)
	r.Endpoints = int32(len(endpoints))
	switch {
	case !o.Routing.UsesServices():
		r.Serving = r.ReplicaSet.Status.ReadyReplicas
	case r.Service != nil:
		r.Serving = r.Endpoints
	}
	r.Ready = min(r.Serving, r.ReplicaSet.Status.AvailableReplicas, r.Replicas)
	if !o.RestartPending() {
		return
	}
	// The counts above take a moment to show an eviction, and the evicted pod's endpoint must not vouch for its successor.
	var available int32
	for _, pod := range r.Pods {
		reachable := !o.Routing.UsesServices() || slices.Contains(endpoints, pod.Name)
		if since := ReadySince(pod); since != nil && pod.DeletionTimestamp == nil && reachable {
			if timer := o.Now.Timer(since.Time, spec.Seconds(nil, o.Spec.MinReadySeconds)); timer.Over || o.Spec.MinReadySeconds == 0 {
				available++
			} else {
				o.Followup = o.Followup.And(timer.Followup)
			}
		}
	}
	r.Ready = min(r.Ready, available)
}

// KeptPods is a revision's size, reduced in proportion if spec.replicas has been lowered since: 3 pods that
// were sized for 10 become 2 at 5. Scaling a Rollout down takes no weight from anyone, so it need not wait for a drain.
func (o *Observed) KeptPods(r *Revision) int32 {
	if sizedFor := r.SizedFor(); sizedFor > o.Demand.Pods && o.Spec.Autoscaler == nil {
		return CeilDiv(min(r.Replicas, spec.MaxReplicas)*o.Demand.Pods, sizedFor)
	}
	return r.Replicas
}
