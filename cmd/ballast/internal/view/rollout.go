package view

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Strategy returns canary, blueGreen or batches. No strategy is a canary without steps.
func Strategy(r *v1alpha1.Rollout) string {
	switch {
	case r.Spec.Strategy.BlueGreen != nil:
		return "blueGreen"
	case r.Spec.Strategy.Batches != nil:
		return "batches"
	}
	return "canary"
}

// WeightsByHand reports whether spec.traffic is there, and no rollback has set it aside.
func WeightsByHand(r *v1alpha1.Rollout) bool {
	return len(r.Spec.Traffic) > 0 && r.Status.RolledBackFrom == ""
}

// Images lists those of a template's containers. A Rollout with a workloadRef has no template, and so none.
func Images(template *corev1.PodTemplateSpec) []string {
	if template == nil {
		return nil
	}
	var images []string
	for _, container := range template.Spec.Containers {
		images = append(images, container.Image)
	}
	return images
}
