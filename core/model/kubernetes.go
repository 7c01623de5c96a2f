package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func (c *Cluster) syncAll() {
	c.syncAutoscalers()
	c.syncReplicaSets()
	c.syncPods()
	if !c.HoldEndpoints {
		c.syncEndpoints()
	}
}

// syncReplicaSets, like the real controller, reports the counts that it found before it acted.
func (c *Cluster) syncReplicaSets() {
	all := c.Pods()
	for _, replicaSet := range c.ReplicaSets() {
		status := appsv1.ReplicaSetStatus{ObservedGeneration: replicaSet.Generation}
		var pods []*corev1.Pod
		for _, pod := range all {
			if pod.DeletionTimestamp != nil || pod.Labels[v1alpha1.HashLabel] != replicaSet.Spec.Template.Labels[v1alpha1.HashLabel] {
				continue
			}
			pods = append(pods, pod)
			status.Replicas++
			if isReady(pod) {
				status.ReadyReplicas++
				status.AvailableReplicas++
			}
		}
		for range *replicaSet.Spec.Replicas - status.Replicas {
			c.startPod(replicaSet)
		}
		// Unready pods go first, then the newest.
		slices.Reverse(pods)
		slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(len(a.Status.Conditions), len(b.Status.Conditions)) })
		for i := range status.Replicas - *replicaSet.Spec.Replicas {
			c.terminate(pods[i])
		}
		if was := replicaSet.Status; was.ObservedGeneration != status.ObservedGeneration || was.Replicas != status.Replicas || was.ReadyReplicas != status.ReadyReplicas {
			updated := *replicaSet
			updated.Status = status
			c.Put(kinds.ReplicaSet, &updated)
		}
	}
}

func (c *Cluster) startPod(replicaSet *appsv1.ReplicaSet) {
	template := &replicaSet.Spec.Template
	pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: fmt.Sprintf("%s-%d", replicaSet.Name, c.serial), Labels: template.Labels, Annotations: template.Annotations,
		CreationTimestamp: metav1.NewTime(c.Now.Truncate(time.Second)),
	}}
	c.readyAt[pod.Name] = c.Now
	if c.StartDelay != nil {
		c.readyAt[pod.Name] = c.Now.Add(c.StartDelay())
	}
	c.Put(kinds.Pod, pod)
}

// terminate lets a pod serve for its preStop sleep, and not a moment longer.
func (c *Cluster) terminate(pod *corev1.Pod) {
	updated, end := *pod, c.Now
	if lifecycle := pod.Spec.Containers[0].Lifecycle; lifecycle != nil && lifecycle.PreStop != nil && lifecycle.PreStop.Sleep != nil {
		end = end.Add(time.Duration(lifecycle.PreStop.Sleep.Seconds) * time.Second)
	}
	updated.DeletionTimestamp = &metav1.Time{Time: end}
	delete(c.readyAt, pod.Name)
	c.Put(kinds.Pod, &updated)
}

func isReady(pod *corev1.Pod) bool {
	return len(pod.Status.Conditions) > 0
}

// SetReady makes a pod pass or fail its readiness probe.
func (c *Cluster) SetReady(pod *corev1.Pod, ready bool) {
	updated := *pod
	if updated.Status.Conditions = nil; ready {
		updated.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(c.Now)}}
	}
	delete(c.readyAt, pod.Name)
	c.Put(kinds.Pod, &updated)
}

func (c *Cluster) syncPods() {
	for _, pod := range c.Pods() {
		if at, starting := c.readyAt[pod.Name]; starting && !c.Now.Before(at) {
			c.SetReady(pod, true)
		} else if pod.DeletionTimestamp != nil && !c.Now.Before(pod.DeletionTimestamp.Time) {
			c.set(kinds.Pod, pod.Name, nil)
		}
	}
}

func (c *Cluster) nextPodEvent() (next time.Time) {
	for _, pod := range c.Pods() {
		next = earliest(earliest(next, c.readyAt[pod.Name]), ptr.Deref(pod.DeletionTimestamp, metav1.Time{}).Time)
	}
	return next
}

func (c *Cluster) syncEndpoints() {
	pods := c.Pods()
	for _, service := range all[*corev1.Service](c, kinds.Service) {
		var ready []string
		selector := labels.ValidatedSetSelector(service.Spec.Selector)
		for _, pod := range pods {
			if isReady(pod) && pod.DeletionTimestamp == nil && selector.Matches(labels.Set(pod.Labels)) {
				ready = append(ready, pod.Name)
			}
		}
		if !slices.Equal(ready, c.endpoints(service.Name)) {
			c.set(endpointsKind, service.Name, &ready)
		}
	}
	for _, r := range c.records {
		if r.kind == endpointsKind && r.current != nil && c.Get(kinds.Service, r.name) == nil {
			c.set(endpointsKind, r.name, nil)
		}
	}
}

func (c *Cluster) endpoints(service string) []string {
	return ptr.Deref(get[*[]string](c, endpointsKind, service), nil)
}

// SetLoad says how many pods all requests keep busy. Autoscalers then size each revision for its weight.
// Without it they only keep their revisions within their bounds.
func (c *Cluster) SetLoad(pods int32) {
	c.load = pods
}

func (c *Cluster) syncAutoscalers() {
	for _, autoscaler := range all[*autoscalingv2.HorizontalPodAutoscaler](c, kinds.Autoscaler) {
		replicaSet := get[*appsv1.ReplicaSet](c, kinds.ReplicaSet, autoscaler.Name)
		if replicaSet == nil || *replicaSet.Spec.Replicas == 0 {
			continue
		}
		pods := *replicaSet.Spec.Replicas
		if c.load > 0 {
			weight := c.served.weights[autoscaler.Labels[v1alpha1.HashLabel]]
			pods = (c.load*int32(weight) + int32(traffic.Full) - 1) / int32(traffic.Full)
		}
		if pods = min(max(pods, *autoscaler.Spec.MinReplicas), autoscaler.Spec.MaxReplicas); pods != *replicaSet.Spec.Replicas {
			updated := *replicaSet
			updated.Spec.Replicas, updated.Generation = &pods, replicaSet.Generation+1
			c.Put(kinds.ReplicaSet, &updated)
		}
	}
}
