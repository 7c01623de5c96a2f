package observe

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// rejection returns the last accepted spec, if one is on record and it is not the one that has the problems.
func rejection(s *snapshot.Snapshot, stored *v1alpha1.RolloutStatus, problems field.ErrorList) *snapshot.Rejection {
	if s.Rollout.DecodeError != "" {
		return nil // not even replicas can be trusted
	}
	for _, hash := range []string{stored.CurrentPodHash, stored.StableRS} {
		for _, set := range s.ReplicaSets {
			record := set.Annotations[names.AcceptedSpecAnnotation]
			anyWillDo := stored.CurrentPodHash == "" || hash == v1alpha1.TakenOver // there is no such ReplicaSet
			if record == "" || (names.HashOf(set.Name) != hash && !anyWillDo) {
				continue
			}
			// A wrong template or configuration is not in the record, and must be left out as well.
			if len(s.Invalid) == 0 && names.Hash(record) == s.Digests.Record {
				return nil
			}
			accepted := spec.UnderRecord(s.Rollout, record, s.Options)
			if accepted == nil {
				continue
			}
			// Beside an autoscaler, replicas is usually left out. Its default of 1 is no order to shrink.
			if s.Rollout.Spec.Autoscaler != nil && accepted.Spec.Autoscaler == nil {
				accepted.Spec.Replicas = new(currentSize(s.ReplicaSets))
			}
			return &snapshot.Rejection{Applied: s.Rollout, Accepted: accepted, Problems: problems}
		}
	}
	return nil
}

// currentSize is the replicas for which the largest ReplicaSet got its size, or else that size.
func currentSize(sets []*appsv1.ReplicaSet) int32 {
	largest := slices.MaxFunc(sets, func(a, b *appsv1.ReplicaSet) int { return cmp.Compare(*a.Spec.Replicas, *b.Spec.Replicas) })
	return cmp.Or((&Revision{ReplicaSet: largest}).SizedFor(), *largest.Spec.Replicas)
}

// rejectionForTrial holds all the rest of an edit back with its route change: a new image may rely on the new filter.
// The user's own spec stands in if the route fits no accepted one, or the latest revision has yet to be made from it.
func (o *Observed) rejectionForTrial(problems field.ErrorList) *snapshot.Rejection {
	trial := &snapshot.Rejection{Applied: o.Rollout, Accepted: o.Rollout, Problems: problems, ForTrial: true}
	if last := rejection(o.Snapshot, o.Stored, nil); last != nil && (o.Latest.ReplicaSet != nil || o.Latest.Service != nil) {
		trial.Accepted = cmp.Or(spec.WithRouteOf(last.Applied, last.Accepted, o.Options), o.Rollout)
	}
	return trial
}

// WasRejected reports whether a status was written under another spec than the user's.
func WasRejected(stored *v1alpha1.RolloutStatus) bool {
	reason := StoredReason(stored)
	return reason == v1alpha1.ReasonInvalidSpec || reason == v1alpha1.ReasonTryingRoute
}
