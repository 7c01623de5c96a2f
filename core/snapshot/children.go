package snapshot

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/nginx"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Children returns those of the objects with a Rollout's label that are its own, or that it is to adopt.
func Children[T k8s.Object](rollout *v1alpha1.Rollout, labelled []T) []T {
	foreign := func(object T) bool {
		return !metav1.IsControlledBy(object, rollout) && !Adoptable(rollout.Name, object)
	}
	if !slices.ContainsFunc(labelled, foreign) {
		return labelled
	}
	return slices.DeleteFunc(slices.Clone(labelled), foreign)
}

// Adoptable picks what a restore or an orphaning deletion leaves: no controller, and a name that the Rollout would
// have given. An object of the user's that merely has the label stays theirs.
func Adoptable(rollout string, object k8s.Object) bool {
	if metav1.GetControllerOfNoCopy(object) != nil || object.GetDeletionTimestamp() != nil {
		return false
	}
	ownName := names.Child(rollout, object.GetLabels()[v1alpha1.HashLabel])
	switch object := object.(type) {
	case *appsv1.ReplicaSet:
		return object.Name == ownName && object.Annotations[v1alpha1.SourceAnnotation] != ""
	case *corev1.Service:
		return (object.Name == ownName && object.Annotations[v1alpha1.RevisionAnnotation] != "") || object.Name == names.Witness(rollout) || HasStableName(object)
	case *autoscalingv2.HorizontalPodAutoscaler:
		return object.Name == ownName
	case *corev1.ConfigMap:
		return strings.HasSuffix(object.Name, names.ConfigMap(rollout, v1alpha1.InlineConfigMap{Data: object.Data}))
	case *v1alpha1.AnalysisRun:
		return object.Labels[v1alpha1.RunTypeLabel] != "" && strings.HasPrefix(object.Name, ownName)
	case *unstructured.Unstructured:
		return object.GetLabels()[names.ApplicationLabel] != "" // a credential set has the name that the spec gives it
	}
	return skipper.IsRouteName(rollout, object.GetName()) || nginx.IsCanaryOf(rollout, object)
}

// HasStableName reports whether a Service has been made for spec.service.stableName. A copy under another name has not.
func HasStableName(service *corev1.Service) bool {
	return service.Annotations[names.StableNameAnnotation] == service.Name
}

// Dependent is a child, as Kubernetes' garbage collector sees it.
type Dependent struct {
	Kind *k8s.Kind
	k8s.Object
}

// NeedsDependents reports whether the children may have, or may need, the workload as a second owner.
func (s *Snapshot) NeedsDependents() bool {
	return spec.ScalesWorkloadDown(&s.Rollout.Spec) || slices.ContainsFunc(s.Services, s.IsWitness) ||
		slices.ContainsFunc(s.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return slices.ContainsFunc(set.OwnerReferences, IsWorkload) })
}

// IsWitness reports whether a Service is the one that shows in which way the Rollout is deleted.
func (s *Snapshot) IsWitness(service *corev1.Service) bool {
	return service.Name == names.Witness(s.Rollout.Name)
}

// Witness returns that Service, or nil.
func (s *Snapshot) Witness() *corev1.Service {
	for _, d := range s.Dependents {
		if service, ok := d.Object.(*corev1.Service); ok && s.IsWitness(service) {
			return service
		}
	}
	return nil
}

// IsWorkload reports whether one of a child's owners is the object in workloadRef.
func IsWorkload(owner metav1.OwnerReference) bool {
	return owner.Controller == nil && owner.APIVersion == appsv1.SchemeGroupVersion.String()
}
