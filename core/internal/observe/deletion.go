package observe

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Deletion is what a Rollout that is being deleted still holds of the user's.
type Deletion struct {
	Rollout *v1alpha1.Rollout
	Now     wait.Now
	// Workload is nil unless the Rollout has replaced its pods, and it stays.
	Workload *Workload
	// Services are those that select one of its revisions.
	Services []*corev1.Service
}

// Deleted observes a Rollout that is being deleted. Its spec need not be valid.
func Deleted(s *snapshot.Snapshot, now time.Time) *Deletion {
	rolloutSpec := &s.Rollout.Spec
	d := &Deletion{Rollout: s.Rollout, Now: wait.Now{Time: now}}
	if w := workloadOf(s, rolloutSpec); w != nil && spec.ScalesWorkloadDown(rolloutSpec) && w.Object.GetDeletionTimestamp() == nil {
		d.Workload = w
	}
	for _, named := range spec.UserServices(rolloutSpec) {
		if service := userService(s, named.Name); service != nil && service.Spec.Selector[v1alpha1.HashLabel] != "" && otherRollout(service, s.Rollout) == "" {
			d.Services = append(d.Services, service)
		}
	}
	return d
}
