package observe

import (
	"encoding/json"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Revision is one version of the application: a ReplicaSet and its own Service.
type Revision struct {
	names.Revision
	// ExperimentID ties a temporary revision to one template of one run of an experiment step.
	ExperimentID string
	// SourceJSON is what it was made from.
	SourceJSON string
	source     *v1alpha1.RevisionSource
	settings   *Settings
	ports      []ports.Port
	// base has the settings of the revision that an experiment's is made from.
	base *Settings

	// Any child may be missing.
	ReplicaSet *appsv1.ReplicaSet
	Service    *corev1.Service
	Autoscaler *autoscalingv2.HorizontalPodAutoscaler
	Pods       []*corev1.Pod
	// Recorded is its entry in the stored status.
	Recorded v1alpha1.RevisionTraffic

	Replicas  int32 // asked of the ReplicaSet
	Endpoints int32 // listed by its Service
	Serving   int32 // pods that a router can reach
	Ready     int32 // of those, the ones that are available and staying

	// Weight is what the route gives it, through the Service or subset Via.
	Weight traffic.Weight
	Via    string
	// Unproven says that status has no record of the Skippers knowing its pods, and Unseen that no probe has just shown it either.
	Unproven, Unseen bool
	// Flapping says that it has not been ready for long enough since its last Failovers.
	Flapping  bool
	Failovers *v1alpha1.Failovers
}

// Source returns what the revision was made from, or nil if that record has been damaged.
// It is decoded on first use, since most revisions are only history.
func (r *Revision) Source() *v1alpha1.RevisionSource {
	if r.source == nil {
		var source v1alpha1.RevisionSource
		if json.Unmarshal([]byte(r.SourceJSON), &source) == nil {
			r.source = &source
		}
	}
	return r.source
}

// Asked is the weight that the stored status desires for the revision.
func (r *Revision) Asked() traffic.Weight {
	return traffic.FromPercent(r.Recorded.DesiredWeight)
}

// Standing says how the revision's last release ended.
func (r *Revision) Standing() names.Standing {
	if r.TakenOver() {
		return names.Proven
	}
	if r.ReplicaSet == nil {
		return names.Untried
	}
	return names.Standing(r.ReplicaSet.Annotations[names.StandingAnnotation])
}

// Temporary reports whether the revision is part of an experiment.
func (r *Revision) Temporary() bool {
	return r.ExperimentID != ""
}

// Settled reports whether the ReplicaSet's counts are about its current spec.
func (r *Revision) Settled() bool {
	return r.TakenOver() || r.ReplicaSet != nil && r.ReplicaSet.Status.ObservedGeneration >= r.ReplicaSet.Generation
}

// SizedFor is the spec.replicas for which the ReplicaSet got its size, or 0.
func (r *Revision) SizedFor() int32 {
	if r.ReplicaSet == nil {
		return 0
	}
	sizedFor, _ := strconv.ParseInt(r.ReplicaSet.Annotations[names.SizedForAnnotation], 10, 16)
	return int32(sizedFor)
}

// Running counts the pods that are not terminating, where pods are known.
func (r *Revision) Running() (count int32) {
	for _, pod := range r.Pods {
		if pod.DeletionTimestamp == nil {
			count++
		}
	}
	return count
}

// ReadySince returns when a pod became ready, or nil if it is not.
func ReadySince(pod *corev1.Pod) *metav1.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			return &condition.LastTransitionTime
		}
	}
	return nil
}
