package observe

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Revisions are in the order of their numbers, with the temporary ones last.
type Revisions []*Revision

// ByHash returns a revision, or nil.
func (rs Revisions) ByHash(hash string) *Revision {
	return rs.Newest(func(r *Revision) bool { return r.Hash == hash })
}

// Newest returns the last revision that matches, or nil.
func (rs Revisions) Newest(matches func(*Revision) bool) *Revision {
	for _, r := range slices.Backward(rs) {
		if matches(r) {
			return r
		}
	}
	return nil
}

// With returns a list that also has some more revisions.
func (rs Revisions) With(more ...*Revision) Revisions {
	all := slices.Concat(rs, more)
	slices.SortFunc(all, func(a, b *Revision) int {
		return cmp.Or(cmp.Compare(a.ExperimentID, b.ExperimentID), cmp.Compare(a.Number, b.Number), cmp.Compare(a.Hash, b.Hash))
	})
	return all
}

// Last returns the list with one revision, if it is not nil, moved to the end.
func (rs Revisions) Last(last *Revision) Revisions {
	if last == nil {
		return rs
	}
	return append(slices.DeleteFunc(slices.Clone(rs), func(r *Revision) bool { return r == last }), last)
}

// Serve reports whether any revision has weight.
func (rs Revisions) Serve() bool {
	return rs.Newest(func(r *Revision) bool { return r.Weight > 0 }) != nil
}

// Split reports whether several have.
func (rs Revisions) Split() bool {
	return rs.Newest(func(r *Revision) bool { return r.Weight > 0 && r.Weight < traffic.Full }) != nil
}

// ReplicaFailure is why a ReplicaSet cannot create its pods, such as a quota or an admission rule.
func (rs Revisions) ReplicaFailure() string {
	for _, r := range rs {
		if r.ReplicaSet == nil || r.ReplicaSet.Status.Replicas >= r.Replicas {
			continue
		}
		for _, condition := range r.ReplicaSet.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && condition.Status == corev1.ConditionTrue {
				return condition.Message
			}
		}
	}
	return ""
}

// PodCounts adds up what the ReplicaSets report, those of experiments aside.
func (rs Revisions) PodCounts() (sum appsv1.ReplicaSetStatus) {
	for _, r := range rs {
		if r.ReplicaSet != nil && !r.Temporary() {
			sum.Replicas += r.ReplicaSet.Status.Replicas
			sum.ReadyReplicas += r.ReplicaSet.Status.ReadyReplicas
			sum.AvailableReplicas += r.ReplicaSet.Status.AvailableReplicas
		}
	}
	return sum
}
