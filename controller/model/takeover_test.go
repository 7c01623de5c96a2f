package model

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var takeOverCaution = regexp.MustCompile(`(; )?spec\.takeOver: [^;]*(remove this field|if they are too few)`)

func liveService() *v1alpha1.TakeOver {
	return &v1alpha1.TakeOver{ServiceName: "live", ServicePort: intstr.FromInt32(80)}
}

// disturbTakeOver merges a part of the second change too early, or reverts that.
func (s *simulation) disturbTakeOver() {
	switch {
	case !s.takesOver:
	case s.chance(0.3):
		s.say("someone deletes the old Service")
		s.Delete(kinds.Service, "live")
	case s.Rollout().Spec.TakeOver != nil:
		s.edit("remove takeOver", func(r *v1alpha1.Rollout) { r.Spec.TakeOver = nil })
	default:
		s.edit("add takeOver", func(r *v1alpha1.Rollout) { r.Spec.TakeOver = liveService() })
	}
}

// finishTakeOver is the second merge. The old pods have no preStop sleep, so any request that still goes to them is lost.
func (s *simulation) finishTakeOver() {
	if s.Weights()[v1alpha1.TakenOver] > 0 {
		return // by spec.traffic
	}
	s.edit("delete the old objects", func(r *v1alpha1.Rollout) { r.Spec.TakeOver = nil })
	s.Delete(kinds.Deployment, "old")
	s.Delete(kinds.Service, "live")
	for _, pod := range s.Pods() {
		if pod.GenerateName == "old" {
			s.Delete(kinds.Pod, pod.Name)
		}
	}
	s.checkMoment()
	s.converge()
	require(s.Get(kinds.Service, "shop-"+v1alpha1.TakenOver) == nil, "P2: the Service for the old pods is never removed")
}

// lostItsOldPods reports whether a decision has made the revision with all requests stable, since takeOver is gone and so are its pods.
func lostItsOldPods(seen *snapshot.Snapshot, status *v1alpha1.RolloutStatus) bool {
	return seen.Rollout.Status.StableRS == v1alpha1.TakenOver && status.StableRS != v1alpha1.TakenOver && seen.Rollout.Spec.TakeOver == nil &&
		entryOf(status, v1alpha1.TakenOver).ReadyReplicas == 0 && entryOf(status, status.StableRS).Weight == 100
}
