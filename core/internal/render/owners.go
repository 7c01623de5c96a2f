package render

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// A deletion in the foreground removes the children at once, finalizer or not, except those that have another owner.
// So while a workload is scaled down it is a second owner of what serves, until it has its pods back.
//
// Such a deletion then leaves the children just as one that orphans them does. One empty Service with no second
// owner, the witness, tells the two apart: only orphaning spares it.

// owners gives what serves the workload as a second owner, or takes that away once the spec has none to hand back.
func owners(o *observe.Observed) (changes []k8s.Change) {
	witness := o.Witness()
	if !spec.ScalesWorkloadDown(o.Spec.RolloutSpec) {
		if changes = unshare(o.Dependents, nil); len(changes) == 0 && witness != nil {
			changes = append(changes, k8s.Delete(kinds.Service, witness))
		}
		return changes
	}
	changes = append(changes, child(kinds.Service, witness, func() *corev1.Service {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: names.Witness(o.Rollout.Name)}, Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}
		if witness != nil {
			service.Spec = witness.Spec
		}
		return service
	}))
	if witness == nil || !o.Workload.Usable() || o.Workload.Object.GetDeletionTimestamp() != nil {
		return changes
	}
	w := o.Workload
	workload := metav1.OwnerReference{APIVersion: w.Kind.Resource.GroupVersion().String(), Kind: w.Kind.Name, Name: w.Object.GetName(), UID: w.Object.GetUID()}
	for _, d := range o.Dependents {
		set, _ := d.Object.(*appsv1.ReplicaSet)
		idle := d.Object == k8s.Object(witness) || (set != nil && *set.Spec.Replicas == 0) || d.GetLabels()[traffic.TrialLabel] != ""
		if !idle && !slices.Contains(d.GetOwnerReferences(), workload) {
			changes = append(changes, setSecondOwner(d, &workload))
		}
	}
	return changes
}

// ownersAtDeletion leaves the children to the garbage collector again, as the deletion has asked.
func ownersAtDeletion(d *observe.Deletion) []k8s.Change {
	rollout := metav1.NewControllerRef(d.Rollout, kinds.Rollout.Resource.GroupVersion().WithKind(kinds.Rollout.Name))
	if !d.Orphaning {
		return unshare(d.Dependents, rollout)
	}
	if changes := unshare(d.Dependents, nil); len(changes) > 0 || slices.Contains(d.Rollout.Finalizers, metav1.FinalizerOrphanDependents) {
		return changes
	}
	return []k8s.Change{setSecondOwner(snapshot.Dependent{Kind: kinds.Service, Object: d.Witness}, rollout)} // it has done its job
}

// unshare takes the second owner away. A child that is left without a controller gets one, unless that is nil.
func unshare(dependents []snapshot.Dependent, controller *metav1.OwnerReference) (changes []k8s.Change) {
	for _, d := range dependents {
		switch {
		case !slices.ContainsFunc(d.GetOwnerReferences(), snapshot.IsWorkload):
		case metav1.GetControllerOfNoCopy(d) == nil:
			changes = append(changes, setSecondOwner(d, controller))
		default:
			changes = append(changes, setSecondOwner(d, nil))
		}
	}
	return changes
}

func setSecondOwner(d snapshot.Dependent, owner *metav1.OwnerReference) k8s.Change {
	return k8s.Patch(d.Kind, d.Object, func(object k8s.Object) {
		owners := slices.DeleteFunc(object.GetOwnerReferences(), snapshot.IsWorkload)
		if owner != nil {
			owners = append(owners, *owner)
		}
		object.SetOwnerReferences(owners)
	})
}
