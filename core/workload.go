package core

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// handBackFinalizer keeps a deleted Rollout, and so its pods, until the user's objects work without it.
const handBackFinalizer = "ballast.dev/hand-back"

var workloadKinds = map[string]*k8s.Kind{"Deployment": DeploymentKind, "ReplicaSet": ReplicaSetKind, "PodTemplate": PodTemplateKind}

// workload is the object that spec.workloadRef names.
type workload struct {
	kind                *k8s.Kind
	object              k8s.Object
	template            *corev1.PodTemplateSpec
	selector            *metav1.LabelSelector
	replicas, available int32
}

func (p *pass) namedWorkload() *workload {
	ref := p.spec.WorkloadRef
	if ref == nil {
		return nil
	}
	kind := workloadKinds[ref.Kind]
	switch object := p.Named[Reference{kind, ref.Name}].(type) {
	case *appsv1.Deployment:
		return &workload{kind, object, &object.Spec.Template, object.Spec.Selector, ptr.Deref(object.Spec.Replicas, 1), object.Status.AvailableReplicas}
	case *appsv1.ReplicaSet:
		return &workload{kind, object, &object.Spec.Template, object.Spec.Selector, ptr.Deref(object.Spec.Replicas, 1), object.Status.AvailableReplicas}
	case *corev1.PodTemplate:
		return &workload{kind: kind, object: object, template: &object.Template, selector: &metav1.LabelSelector{MatchLabels: object.Template.Labels}}
	}
	return nil
}

// readWorkload returns nil if the object is missing or its template does not fit the Rollout.
func (p *pass) readWorkload() *workload {
	w := p.namedWorkload()
	if w == nil {
		return nil
	}
	p.status.WorkloadObservedGeneration = w.object.GetGeneration()
	problems := validateTemplate(p.spec, w.template, specPath.Child("workloadRef"))
	if owner := metav1.GetControllerOfNoCopy(w.object); owner != nil && w.kind == ReplicaSetKind {
		problems = append(problems, field.Invalid(specPath.Child("workloadRef", "name"), w.object.GetName(),
			"this ReplicaSet belongs to the "+owner.Kind+" "+owner.Name+": name that instead"))
	}
	if p.problems = append(p.problems, problems...); len(problems) > 0 {
		return nil
	}
	return w
}

func (p *pass) scalesWorkloadDown() bool {
	ref := p.spec.WorkloadRef
	return ref != nil && ref.ScaleDown != "" && ref.ScaleDown != v1alpha1.ScaleDownNever
}

// workloadTarget is how many of its own pods the workload still needs.
func (p *pass) workloadTarget() int32 {
	var ready int32
	for _, r := range p.revisions {
		if r.weight > 0 && r.experimentID == "" {
			ready += r.ready
		}
	}
	missing := max(0, p.demand.pods-ready)
	if p.spec.WorkloadRef.ScaleDown == v1alpha1.ScaleDownOnSuccess && (missing > 0 || p.stable == nil) {
		return p.workload.replicas
	}
	return min(missing, p.workload.replicas)
}

// writeWorkload drains the workload's pods like a revision's, also if someone scales it up again.
func (p *pass) writeWorkload() {
	drain := p.status.WorkloadDrain
	p.status.WorkloadDrain = nil
	if p.workload == nil || !p.scalesWorkloadDown() || !slices.Contains(p.Rollout.Finalizers, handBackFinalizer) {
		return
	}
	target := p.workloadTarget()
	if target == p.workload.replicas {
		return
	}
	if drain == nil || drain.Replicas != target {
		if !p.confirmed() {
			return
		}
		// Even with no delay, the scaling waits until this is stored. Otherwise it would leave no event.
		p.status.WorkloadDrain = &v1alpha1.Drain{Replicas: target, Since: p.timestamp()}
		p.event("ScalingWorkload", "Scaling the %s %s from %d to %d pods", p.workload.kind.Name, p.workload.object.GetName(), p.workload.replicas, target)
		return
	}
	p.status.WorkloadDrain = drain
	if p.elapsed(drain.Since.Time, p.strategy.drainDelay()) && p.confirmed() {
		p.change(p.workload.scale(target))
	}
}

func (w *workload) scale(replicas int32) k8s.Change {
	return k8s.Change{Kind: w.kind, Existing: w.object, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
		updated := w.object.DeepCopyObject().(k8s.Object)
		switch object := updated.(type) {
		case *appsv1.Deployment:
			object.Spec.Replicas = &replicas
		case *appsv1.ReplicaSet:
			object.Spec.Replicas = &replicas
		}
		return updated, nil
	}}
}

func (p *pass) writeFinalizer() {
	p.setFinalizer(p.scalesWorkloadDown() || len(userServices(p.spec)) > 0)
}

func (p *pass) setFinalizer(wanted bool) {
	if slices.Contains(p.Rollout.Finalizers, handBackFinalizer) == wanted {
		return
	}
	p.change(k8s.Change{Kind: RolloutKind, Existing: p.Rollout, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
		updated := *p.Rollout
		updated.Finalizers = slices.DeleteFunc(slices.Clone(updated.Finalizers), func(name string) bool { return name == handBackFinalizer })
		if wanted {
			updated.Finalizers = append(updated.Finalizers, handBackFinalizer)
		}
		return &updated, nil
	}})
}

// finalize gives the workload its pods back, then lets the user's Services select them, then lets the Rollout go.
func (p *pass) finalize() {
	if !slices.Contains(p.Rollout.Finalizers, handBackFinalizer) {
		return
	}
	if w := p.namedWorkload(); w != nil && p.scalesWorkloadDown() && w.object.GetDeletionTimestamp() == nil {
		pods := max(ptr.Deref(p.spec.Replicas, 1), p.stored.HPAReplicas)
		overdue := p.elapsed(p.Rollout.DeletionTimestamp.Time, progressDeadline(p.spec))
		if w.replicas < pods {
			p.change(w.scale(pods))
		}
		if (w.replicas < pods || w.available < pods) && !overdue {
			p.waitFor(somePods, "deleting: waiting for the %s %s: %d of %d pods are available", w.kind.Name, w.object.GetName(), w.available, pods)
			p.setPhase(v1alpha1.Progressing, "Deleting", p.wait.message)
			return
		}
	}
	for _, name := range userServices(p.spec) {
		service, _ := p.Named[Reference{ServiceKind, name.name}].(*corev1.Service)
		if service != nil && service.Spec.Selector[v1alpha1.HashLabel] != "" && p.otherRollout(service) == "" {
			p.change(p.selectHash(service, ""))
		}
	}
	if len(p.out.Changes) == 0 || p.elapsed(p.Rollout.DeletionTimestamp.Time, progressDeadline(p.spec)) {
		p.setFinalizer(false)
	}
}
