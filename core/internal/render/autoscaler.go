package render

import (
	"cmp"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func autoscalerChange(o *observe.Observed, m safety.Move) []k8s.Change {
	switch r := m.Revision; {
	// It never stands alone: it would pass for another revision with this hash, or scale someone else's ReplicaSet.
	case m.HasAutoscaler && m.Replicas > 0 && (r.ReplicaSet != nil || r.Service != nil):
		return []k8s.Change{child(kinds.Autoscaler, r.Autoscaler, func() *autoscalingv2.HorizontalPodAutoscaler { return autoscaler(o, m) })}
	case r.Autoscaler != nil:
		return []k8s.Change{k8s.Delete(kinds.Autoscaler, r.Autoscaler)}
	}
	return nil
}

func autoscaler(o *observe.Observed, m safety.Move) *autoscalingv2.HorizontalPodAutoscaler {
	r := m.Revision
	settings := spec.AutoscalerFor(o.Spec.Autoscaler, r.Revision, r.Weight)
	meta := metav1.ObjectMeta{Name: r.Name}
	settings.Metadata.AddTo(&meta)
	metav1.SetMetaDataLabel(&meta, v1alpha1.HashLabel, r.Hash)
	if m.Prescaling.Replicas > 0 {
		metav1.SetMetaDataAnnotation(&meta, names.PrescalingAnnotation, k8s.JSON(m.Prescaling))
	}
	bounds := o.Settings(r).Bounds
	least := max(bounds.Min, m.Prescaling.Replicas)
	existing := cmp.Or(r.Autoscaler, &autoscalingv2.HorizontalPodAutoscaler{})
	content := keepDefaults(&meta, existing, &existing.Spec, &autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: kinds.ReplicaSet.Name, Name: r.Name},
		MinReplicas:    &least,
		MaxReplicas:    max(least, bounds.Max),
		Metrics:        settings.Metrics,
		Behavior:       settings.Behavior,
	})
	return &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: meta, Spec: content}
}
