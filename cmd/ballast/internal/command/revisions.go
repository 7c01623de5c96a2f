package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Revision is one of a Rollout's ReplicaSets.
type Revision struct {
	names.Revision
	ReplicaSet *appsv1.ReplicaSet
}

// Revisions lists the revisions that a Rollout still has, newest first. Those of experiments are left out.
func (c *Cluster) Revisions(ctx context.Context, r *v1alpha1.Rollout) ([]Revision, error) {
	sets, err := c.replicaSets(r.Namespace).List(ctx, childrenOf(r))
	if err != nil {
		return nil, err
	}
	var revisions []Revision
	for i := range sets.Items {
		set := &sets.Items[i]
		if !metav1.IsControlledBy(set, r) || set.Labels[v1alpha1.ExperimentLabel] != "" {
			continue
		}
		revision := Revision{names.RevisionOf(set), set}
		revision.Hash, revision.Version = set.Labels[v1alpha1.HashLabel], set.Spec.Template.Labels[v1alpha1.VersionLabel]
		revisions = append(revisions, revision)
	}
	slices.SortStableFunc(revisions, func(a, b Revision) int { return cmp.Compare(b.Number, a.Number) })
	return revisions, nil
}

// withOldPods adds those behind spec.takeOver, while requests can go to them. They have no ReplicaSet.
func withOldPods(r *v1alpha1.Rollout, revisions []Revision) []Revision {
	if r.Status.StableRS != v1alpha1.TakenOver && r.Status.PreviousStableRS != v1alpha1.TakenOver {
		return revisions
	}
	return append(revisions, Revision{Revision: names.Revision{Name: names.Child(r.Name, v1alpha1.TakenOver), Hash: v1alpha1.TakenOver}})
}

// Pods lists the pods of a Rollout's revisions, experiments included.
func (c *Cluster) Pods(ctx context.Context, r *v1alpha1.Rollout) ([]corev1.Pod, error) {
	pods, err := c.pods(r.Namespace).List(ctx, childrenOf(r))
	if err != nil {
		return nil, err
	}
	return pods.Items, nil
}

func childrenOf(r *v1alpha1.Rollout) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: v1alpha1.RolloutLabel + "=" + names.LabelValue(r.Name)}
}

// find returns the revision that a name means in spec.traffic.
func find(r *v1alpha1.Rollout, revisions []Revision, name string) (Revision, error) {
	if found, ok := names.Lookup(revisions, name, r.Status.StableRS, r.Status.CurrentPodHash); ok {
		return found, nil
	}
	var known []string
	for _, rev := range revisions {
		known = append(known, rev.String())
	}
	return Revision{}, fmt.Errorf("rollout %s has no revision %q; it has %s", r.Name, name, cmp.Or(strings.Join(known, ", "), "none yet"))
}

// Standing says how its last release ended.
func (r Revision) Standing() names.Standing {
	return names.Standing(r.ReplicaSet.Annotations[names.StandingAnnotation])
}

// String gives the number, and the version or else the hash.
func (r Revision) String() string {
	if r.Hash == v1alpha1.TakenOver {
		return r.Hash
	}
	return fmt.Sprintf("%d (%s)", r.Number, cmp.Or(r.Version, r.Hash))
}
