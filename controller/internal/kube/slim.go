package kube

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Slim drops what no decision reads, which is safe because updates are patches. Cached objects are never changed, so equal labels become one map.
func Slim(object k8s.Object) {
	object.SetManagedFields(nil)
	switch object := object.(type) {
	case *metav1.PartialObjectMetadata:
		object.Annotations = nil // kubectl keeps a copy of a Secret's data there
	case *corev1.Pod:
		conditions := slices.DeleteFunc(object.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type != corev1.PodReady })
		object.Spec, object.Status = corev1.PodSpec{}, corev1.PodStatus{Phase: object.Status.Phase, Conditions: slices.Clone(conditions)}
	case *v1alpha1.AnalysisRun:
		if object.Status.Phase.Completed() {
			object.Spec.Metrics, object.Spec.Args, object.Status.MetricResults = nil, nil, nil
		}
	case *discoveryv1.EndpointSlice:
		object.Annotations = nil
	case *appsv1.ReplicaSet:
		share(&object.Spec.Template.Labels, object.Labels)
	case *corev1.Service:
		share(&object.Spec.Selector, object.Labels)
	}
}

// share saves the 400 bytes that even a small map takes.
func share(set *map[string]string, other map[string]string) {
	if len(other) > 0 && maps.Equal(*set, other) {
		*set = other
	}
}
