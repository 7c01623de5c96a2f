package observe

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Workload is the object that spec.workloadRef names.
type Workload struct {
	Kind                *k8s.Kind
	Object              k8s.Object
	Template            *corev1.PodTemplateSpec
	Selector            *metav1.LabelSelector
	Replicas, Available int32
	problems            field.ErrorList
}

// Usable reports whether the object exists, and its template fits the Rollout.
func (w *Workload) Usable() bool {
	return w != nil && len(w.problems) == 0
}

// workloadOf returns nil if the spec names no workload, or one that is missing.
func workloadOf(s *snapshot.Snapshot, rolloutSpec *v1alpha1.RolloutSpec) *Workload {
	if rolloutSpec.WorkloadRef == nil {
		return nil
	}
	reference, path := spec.WorkloadReference(rolloutSpec.WorkloadRef), field.NewPath("spec", "workloadRef")
	w := &Workload{Kind: reference.Kind, Object: s.Named[reference]}
	switch object := w.Object.(type) {
	case *appsv1.Deployment:
		w.Template, w.Selector, w.Replicas, w.Available = &object.Spec.Template, object.Spec.Selector, ptr.Deref(object.Spec.Replicas, 1), object.Status.AvailableReplicas
	case *appsv1.ReplicaSet:
		w.Template, w.Selector, w.Replicas, w.Available = &object.Spec.Template, object.Spec.Selector, ptr.Deref(object.Spec.Replicas, 1), object.Status.AvailableReplicas
	case *corev1.PodTemplate:
		w.Template, w.Selector = &object.Template, &metav1.LabelSelector{MatchLabels: object.Template.Labels}
	default:
		return nil
	}
	w.problems = spec.ValidateTemplate(rolloutSpec, w.Template, path)
	if owner := metav1.GetControllerOfNoCopy(w.Object); owner != nil && w.Kind == kinds.ReplicaSet {
		w.problems = append(w.problems, field.Invalid(path.Child("name"), reference.Name, "this ReplicaSet belongs to the "+owner.Kind+" "+owner.Name+": name that instead"))
	}
	return w
}
