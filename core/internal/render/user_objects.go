package render

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// selectors narrow Services of the user's to one revision, or widen them again. One that came without a selector
// is left with the Rollout's, since it would otherwise lose its endpoints.
func selectors(rollout *v1alpha1.Rollout, workload *observe.Workload, moves *safety.Moves) (changes []k8s.Change) {
	for _, selector := range moves.Selectors() {
		changes = append(changes, k8s.Patch(kinds.Service, selector.Service, func(service *corev1.Service) {
			if selector.Hash == "" {
				delete(service.Annotations, names.SteeredByAnnotation)
				if delete(service.Spec.Selector, v1alpha1.HashLabel); len(service.Spec.Selector) == 0 {
					service.Spec.Selector = allPods(rollout, workload)
				}
				return
			}
			service.Spec.Selector = labels.Merge(service.Spec.Selector, labels.Set{v1alpha1.HashLabel: selector.Hash})
			metav1.SetMetaDataAnnotation(&service.ObjectMeta, names.SteeredByAnnotation, rollout.Name)
		}))
	}
	return changes
}

func allPods(rollout *v1alpha1.Rollout, workload *observe.Workload) map[string]string {
	selector := rollout.Spec.Selector
	if selector == nil && workload != nil {
		selector = workload.Selector
	}
	if selector == nil || len(selector.MatchLabels) == 0 {
		return names.Owner(rollout).Labels
	}
	return selector.MatchLabels
}

func workload(moves *safety.Moves) []k8s.Change {
	scale := moves.WorkloadScale()
	if scale.Workload == nil {
		return nil
	}
	return []k8s.Change{k8s.Patch(scale.Workload.Kind, scale.Workload.Object, func(object k8s.Object) {
		switch object := object.(type) {
		case *appsv1.Deployment:
			object.Spec.Replicas = &scale.Replicas
		case *appsv1.ReplicaSet:
			object.Spec.Replicas = &scale.Replicas
		}
	})}
}

// finalizer is on the Rollout while it has something of the user's to hand back.
func finalizer(rollout *v1alpha1.Rollout, wanted bool) []k8s.Change {
	if slices.Contains(rollout.Finalizers, names.HandBackFinalizer) == wanted {
		return nil
	}
	return []k8s.Change{k8s.Patch(kinds.Rollout, rollout, func(rollout *v1alpha1.Rollout) {
		rollout.Finalizers = slices.DeleteFunc(rollout.Finalizers, func(name string) bool { return name == names.HandBackFinalizer })
		if wanted {
			rollout.Finalizers = append(rollout.Finalizers, names.HandBackFinalizer)
		}
	})}
}
