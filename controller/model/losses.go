package model

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// LoseStatus empties the Rollout's status.
func (c *Cluster) LoseStatus() {
	c.Edit(func(r *v1alpha1.Rollout) { r.Status = v1alpha1.RolloutStatus{} })
}

// Restore leaves the objects as a backup tool does: the Rollout has a new UID and no status, and nothing has an owner.
func (c *Cluster) Restore() {
	c.LoseStatus()
	c.Edit(func(r *v1alpha1.Rollout) {
		r.UID, r.CreationTimestamp = types.UID(strconv.Itoa(c.serial)), metav1.NewTime(c.Now)
	})
	for _, r := range slices.Clone(c.records) {
		if r.current != nil && len(r.current.GetOwnerReferences()) > 0 && r.kind != kinds.EndpointSlice {
			orphan := r.current.DeepCopyObject().(k8s.Object)
			orphan.SetOwnerReferences(nil)
			c.Put(r.kind, orphan)
		}
	}
	c.restartController()
}

// FailPod ends a pod as the kubelet's eviction does: its object stays, and its ReplicaSet starts another.
func (c *Cluster) FailPod(pod *corev1.Pod) {
	failed := *pod
	failed.Status = corev1.PodStatus{Phase: corev1.PodFailed}
	delete(c.readyAt, pod.Name)
	c.Put(kinds.Pod, &failed)
}
