package model

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// syncReplicaSets, like the real controller, reports the counts that it found before it acted. A Deployment has its pods directly.
func (c *Cluster) syncReplicaSets() {
	for _, set := range c.ReplicaSets() {
		pods, ready := c.syncPodsOf(set.Name, *set.Spec.Replicas, &set.Spec.Template)
		if was := set.Status; was.ObservedGeneration != set.Generation || was.Replicas != pods || was.ReadyReplicas != ready {
			updated := *set
			updated.Status = appsv1.ReplicaSetStatus{ObservedGeneration: set.Generation, Replicas: pods, ReadyReplicas: ready, AvailableReplicas: ready}
			c.Put(kinds.ReplicaSet, &updated)
		}
	}
	for _, deployment := range all[*appsv1.Deployment](c, kinds.Deployment) {
		if _, ready := c.syncPodsOf(deployment.Name, *deployment.Spec.Replicas, &deployment.Spec.Template); deployment.Status.AvailableReplicas != ready {
			updated := *deployment
			updated.Status.AvailableReplicas = ready
			c.Put(kinds.Deployment, &updated)
		}
	}
}

func (c *Cluster) syncPodsOf(owner string, replicas int32, template *corev1.PodTemplateSpec) (found, ready int32) {
	var pods []*corev1.Pod
	for _, r := range c.byKind[kinds.Pod] {
		if pod, _ := r.current.(*corev1.Pod); pod != nil && pod.GenerateName == owner && pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodFailed {
			if pods = append(pods, pod); isReady(pod) {
				ready++
			}
		}
	}
	found = int32(len(pods))
	for range replicas - found {
		c.startPod(owner, template)
	}
	if found > replicas { // unready pods go first, then the newest
		slices.Reverse(pods)
		slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(len(a.Status.Conditions), len(b.Status.Conditions)) })
		for _, pod := range pods[:found-replicas] {
			c.Put(kinds.Pod, c.terminating(pod))
		}
	}
	return found, ready
}

func (c *Cluster) startPod(owner string, template *corev1.PodTemplateSpec) {
	pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: owner + "-" + strconv.Itoa(c.serial), GenerateName: owner, Labels: template.Labels, Annotations: template.Annotations,
		CreationTimestamp: metav1.NewTime(c.Now.Truncate(time.Second)),
	}}
	c.readyAt[pod.Name] = c.Now
	if c.StartDelay != nil {
		c.readyAt[pod.Name] = c.Now.Add(c.StartDelay())
	}
	c.Put(kinds.Pod, pod)
}

// terminating returns a pod that serves for its preStop sleep, and not a moment longer.
func (c *Cluster) terminating(pod *corev1.Pod) *corev1.Pod {
	updated, end := *pod, c.Now
	if lifecycle := pod.Spec.Containers[0].Lifecycle; lifecycle != nil && lifecycle.PreStop != nil && lifecycle.PreStop.Sleep != nil {
		end = end.Add(time.Duration(lifecycle.PreStop.Sleep.Seconds) * time.Second)
	}
	updated.DeletionTimestamp = &metav1.Time{Time: end}
	return &updated
}

func isReady(pod *corev1.Pod) bool {
	return len(pod.Status.Conditions) > 0
}

// SetReady makes a pod pass or fail its readiness probe.
func (c *Cluster) SetReady(pod *corev1.Pod, ready bool) {
	if pod.Status.Phase == corev1.PodFailed {
		return
	}
	updated := *pod
	if updated.Status.Conditions = nil; ready {
		updated.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(c.Now)}}
	}
	delete(c.readyAt, pod.Name)
	c.Put(kinds.Pod, &updated)
}

// podEvent is when a pod gets ready or is gone, or the zero time.
func (c *Cluster) podEvent(pod *corev1.Pod) time.Time {
	if pod.DeletionTimestamp != nil {
		return pod.DeletionTimestamp.Time
	}
	return c.readyAt[pod.Name]
}

func (c *Cluster) syncPods() {
	for _, pod := range c.Pods() {
		switch at := c.podEvent(pod); {
		case at.IsZero() || c.Now.Before(at):
		case pod.DeletionTimestamp != nil:
			delete(c.readyAt, pod.Name)
			c.Delete(kinds.Pod, pod.Name)
		default:
			c.SetReady(pod, true)
		}
	}
}

func (c *Cluster) nextPodEvent() (next time.Time) {
	for _, pod := range c.Pods() {
		next = earliest(next, c.podEvent(pod))
	}
	return next
}

// syncEndpoints gives each Service one EndpointSlice, of its name.
func (c *Cluster) syncEndpoints() {
	pods := slices.DeleteFunc(c.Pods(), func(pod *corev1.Pod) bool { return !isReady(pod) || pod.DeletionTimestamp != nil })
	for _, service := range all[*corev1.Service](c, kinds.Service) {
		var ready []string
		selector := labels.ValidatedSetSelector(service.Spec.Selector)
		for _, pod := range pods {
			if selector.Matches(labels.Set(pod.Labels)) {
				ready = append(ready, pod.Name)
			}
		}
		old, before := get[*discoveryv1.EndpointSlice](c, kinds.EndpointSlice, service.Name), c.Endpoints(service.Name)
		samePort := func(a discoveryv1.EndpointPort, b corev1.ServicePort) bool {
			return *a.Name == b.Name && *a.Port == b.TargetPort.IntVal
		}
		if slices.Equal(ready, before) && (old == nil || (metav1.IsControlledBy(old, service) && slices.EqualFunc(old.Ports, service.Spec.Ports, samePort))) {
			continue
		}
		if len(before) == 0 && c.ListingDelay != nil {
			c.listedAt[service.Name] = c.Now.Add(c.ListingDelay())
		}
		slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{
			Name: service.Name, Labels: labels.Merge(service.Labels, labels.Set{discoveryv1.LabelServiceName: service.Name}),
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(service, corev1.SchemeGroupVersion.WithKind("Service"))},
		}}
		for _, port := range service.Spec.Ports {
			slice.Ports = append(slice.Ports, discoveryv1.EndpointPort{Name: &port.Name, Port: &port.TargetPort.IntVal})
		}
		for _, pod := range ready {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{TargetRef: &corev1.ObjectReference{Name: pod}})
		}
		c.Put(kinds.EndpointSlice, slice)
	}
	for _, slice := range all[*discoveryv1.EndpointSlice](c, kinds.EndpointSlice) {
		if c.Get(kinds.Service, slice.Name) == nil {
			c.Delete(kinds.EndpointSlice, slice.Name)
		}
	}
}

// Endpoints names the ready pods behind a Service.
func (c *Cluster) Endpoints(service string) (pods []string) {
	if slice := get[*discoveryv1.EndpointSlice](c, kinds.EndpointSlice, service); slice != nil {
		pods = make([]string, len(slice.Endpoints))
		for i, endpoint := range slice.Endpoints {
			pods[i] = endpoint.TargetRef.Name
		}
	}
	return pods
}

// SetLoad says how many pods all requests keep busy. Autoscalers then size each revision for its weight.
// Without it they only keep their revisions within their bounds.
func (c *Cluster) SetLoad(pods int32) {
	c.load = pods
}

func (c *Cluster) syncAutoscalers() {
	for _, autoscaler := range all[*autoscalingv2.HorizontalPodAutoscaler](c, kinds.Autoscaler) {
		set := get[*appsv1.ReplicaSet](c, kinds.ReplicaSet, autoscaler.Name)
		if set == nil || *set.Spec.Replicas == 0 {
			continue
		}
		pods := *set.Spec.Replicas
		if c.load > 0 {
			weight := c.served.weights[autoscaler.Labels[v1alpha1.HashLabel]]
			pods = (c.load*int32(weight) + int32(traffic.Full) - 1) / int32(traffic.Full)
		}
		if pods = min(max(pods, *autoscaler.Spec.MinReplicas), autoscaler.Spec.MaxReplicas); pods != *set.Spec.Replicas {
			updated := *set
			updated.Spec.Replicas, updated.Generation = &pods, set.Generation+1
			c.Put(kinds.ReplicaSet, &updated)
		}
	}
}
