// Package render is the sixth phase of a decision. It turns the moves into changes to objects. It does
// not know what is desired, so it cannot write a size that safety has not allowed.
package render

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Writes are a decision's changes. Each is safe whether or not the others succeed.
type Writes struct {
	// Services are written before the plan, which may name them.
	Services []k8s.Change
	// Changes are all the others, in order.
	Changes []k8s.Change
}

// Children returns the writes that make every child, and the user's objects, what has been decided.
func Children(o *observe.Observed, moves *safety.Moves, position *release.Position) Writes {
	var w Writes
	revisions := moves.Revisions()
	roles, verdict := podRoles(o, moves), verdictOf(o, position)
	w.Changes = slices.Concat(
		startRuns(o, position),
		selectors(o.Rollout, o.Workload, moves),
		finalizer(o.Applied(), handsBack(o)),
		configuration(o, revisions),
	)
	for _, m := range revisions {
		switch r := m.Revision; {
		case r.Service != nil && !m.KeepService:
			w.Changes = append(w.Changes, k8s.Delete(kinds.Service, r.Service))
		case !m.KeepService || !o.HasServices():
		case r.TakenOver() && o.OldPods.Known:
			w.Services = append(w.Services, child(kinds.Service, r.Service, func() *corev1.Service { return service(o, r) }))
		case r.Source() == nil:
		case r.Service != nil || r.ReplicaSet != nil: // the ReplicaSet goes first, to find out whether the name is free
			w.Services = append(w.Services, child(kinds.Service, r.Service, func() *corev1.Service { return service(o, r) }))
		}
		w.Changes = slices.Concat(w.Changes, autoscalerChange(o, m), replicaSetChange(o, m, roles[m.Revision], verdict))
	}
	w.Changes = slices.Concat(w.Changes, stableNames(o, moves), workload(moves))
	// Pods are many, so they come last, and those of the newest revision first.
	for _, m := range slices.Backward(revisions) {
		w.Changes = append(w.Changes, podMetadata(m.Revision, roles[m.Revision])...)
	}
	w.Changes = append(w.Changes, tidyRuns(o, position)...)
	w.Changes = append(w.Changes, adoptions(o, w)...)
	w.Changes = append(w.Changes, owners(o)...)
	return w
}

// handsBack reports whether a deletion would have anything to do before the children go.
func handsBack(o *observe.Observed) bool {
	s := o.Spec.RolloutSpec
	return spec.ScalesWorkloadDown(s) || (s.WorkloadRef != nil && o.Routing.SharesBackends()) || len(o.Dependents)+len(spec.UserServices(s))+len(o.SteeredServices()) > 0
}

// HandBack returns the writes for a Rollout that is being deleted.
func HandBack(d *observe.Deletion, handBack safety.HandBack) Writes {
	changes := slices.Concat(workload(handBack.Moves), selectors(d.Rollout, d.Workload, handBack.Moves))
	if handBack.Unshares() {
		changes = append(changes, ownersAtDeletion(d)...)
	}
	if handBack.Done() {
		changes = append(changes, finalizer(d.Rollout, false)...)
	}
	return Writes{Changes: changes}
}

// child is the change that makes an object what generate returns. existing may be a nil pointer.
func child[T any, P interface {
	*T
	k8s.Object
}](kind *k8s.Kind, existing P, generate func() P) k8s.Change {
	change := k8s.Change{Kind: kind, GenerateUpdated: func() (k8s.Object, error) { return generate(), nil }}
	if existing != nil {
		change.Existing = existing
	}
	return change
}

// revisionMeta is the metadata by which a revision is known again.
func revisionMeta(r *observe.Revision) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name:        r.Name,
		Labels:      map[string]string{v1alpha1.HashLabel: r.Hash},
		Annotations: map[string]string{v1alpha1.RevisionAnnotation: strconv.FormatInt(r.Number, 10)},
	}
	if r.Version != "" {
		meta.Labels[v1alpha1.VersionLabel] = r.Version
	}
	if len(r.EarlierNumbers) > 0 {
		meta.Annotations[names.EarlierNumbersAnnotation] = strings.Join(r.EarlierNumbers, " ")
	}
	if r.Temporary() {
		meta.Labels[v1alpha1.ExperimentLabel], meta.Annotations[names.ExperimentIDAnnotation] = r.Experiment, r.ExperimentID
	}
	return meta
}
