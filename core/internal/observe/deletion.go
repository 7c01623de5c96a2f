package observe

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Deletion is what a Rollout that is being deleted still holds of the user's.
type Deletion struct {
	Rollout *v1alpha1.Rollout
	Now     wait.Now
	// Rejects names the last accepted spec if the user's is wrong, since that may name another workload than the one that was scaled down.
	Rejects *snapshot.Rejection
	// Workload is nil unless the Rollout has replaced its pods, and it stays.
	Workload *Workload
	// WorkloadAborted says that the workload still has the template whose release was aborted.
	WorkloadAborted bool
	// Services are those that select one of its revisions.
	Services []*corev1.Service
	// FixedNames are the stable and the canary name in a route of the user's that still leads to single revisions: by the
	// label of a subset while a workload will be there to serve, or to an experiment's Service. They are nil otherwise.
	FixedNames []string

	// Dependents may have the workload as a second owner. Live says that they were read just now.
	Dependents []snapshot.Dependent
	Live       bool
	// Witness shows how it is being deleted. If neither Foreground nor Orphaning is set, it is in the background.
	Witness               *corev1.Service
	Foreground, Orphaning bool
}

// Shared reports whether a child has the workload as a second owner.
func (d *Deletion) Shared() bool {
	return slices.ContainsFunc(d.Dependents, func(child snapshot.Dependent) bool {
		return slices.ContainsFunc(child.GetOwnerReferences(), snapshot.IsWorkload)
	})
}

// Deleted observes a Rollout that is being deleted. Its spec need not be valid.
func Deleted(s *snapshot.Snapshot, now time.Time) *Deletion {
	rolloutSpec := &s.Rollout.Spec
	d := &Deletion{Rollout: s.Applied(), Now: wait.Now{Time: now}, Dependents: s.Dependents, Live: s.Live, Witness: s.Witness()}
	d.Orphaning = d.Witness != nil && (metav1.GetControllerOfNoCopy(d.Witness) == nil || slices.Contains(d.Rollout.Finalizers, metav1.FinalizerOrphanDependents))
	d.Foreground = d.Witness == nil || slices.Contains(d.Rollout.Finalizers, metav1.FinalizerDeleteDependents)
	if problems := slices.Concat(s.Invalid, missingReferences(s)); len(problems) > 0 && s.Rejection == nil {
		d.Rejects = rejection(ownChildren(s), &s.Rollout.Status, problems)
	}
	if w := workloadOf(s, rolloutSpec); w != nil && spec.ScalesWorkloadDown(rolloutSpec) && w.Object.GetDeletionTimestamp() == nil {
		d.Workload = w
	}
	for _, reference := range s.References() {
		if service, _ := s.Named[reference.Value].(*corev1.Service); steers(s.Rollout, service) {
			d.Services = append(d.Services, service)
		}
	}
	if len(s.Invalid) == 0 {
		d.FixedNames = steeredNames(s)
	}
	if status := &s.Rollout.Status; d.Workload != nil && status.Abort {
		for _, set := range s.ReplicaSets {
			r := Revision{SourceJSON: set.Annotations[v1alpha1.SourceAnnotation]}
			if names.HashOf(set.Name) == status.CurrentPodHash && r.Source() != nil {
				d.WorkloadAborted = equality.Semantic.DeepEqual(&r.Source().Template, d.Workload.Template)
			}
		}
	}
	return d
}

func steeredNames(s *snapshot.Snapshot) (fixed []string) {
	rules := spec.RulesOf(s.Rollout, s.Options)
	if rules.Routing != spec.ByFixedNames || s.Route.Split == nil {
		return nil
	}
	if rules.Subsets != nil {
		fixed = []string{rules.Subsets.Stable, rules.Subsets.Canary}
	} else {
		for _, service := range spec.UserServices(&s.Rollout.Spec) {
			fixed = append(fixed, service.Name)
		}
	}
	for name := range s.Route.Split {
		if names.IsChild(s.Rollout.Name, name) {
			return fixed
		}
	}
	if s.Rollout.Spec.WorkloadRef == nil || s.Route.Subsets[fixed[0]]+s.Route.Subsets[fixed[1]] == "" {
		return nil
	}
	return fixed
}
