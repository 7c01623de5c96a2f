package safety

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
)

// evictions are the oldest pods that a restarting revision can spare: at a size of 8 with 10 ready, 2.
func (s *sizes) evictions() (pods []*corev1.Pod, followup wait.Followup) {
	restart := s.d.Restart
	r := restart.Revision
	if r == nil || !r.Settled() || s.d.Unrecorded {
		return nil, followup
	}
	m, target := s.of(r), s.d.Of(r)
	// A revision that gains weight is about to need them. A ReplicaSet that shrinks picks pods of its own.
	if m.Weight > r.Weight || m.Replicas < r.Replicas || r.Running() > r.Replicas {
		return nil, followup
	}
	// Pods that a weight still needs stay, even if the desired size is already smaller.
	needed := max(target.Replicas, min(s.floor(m), r.Replicas-target.Extra))
	spare := r.Ready - (needed - restart.Unavailable)
	// An autoscaler may shrink the revision at any moment, so only the pods that its minimum keeps can be spared.
	if r.Autoscaler != nil && target.Extra > 0 {
		spare = min(spare, r.AutoscalerMinimum()-(target.Replicas-restart.Unavailable))
	}
	// The cached pods may lag behind a scale-down while the ReplicaSet's counts lag behind an eviction, and both count one too many.
	if spare > 0 && !s.o.Live {
		return nil, wait.Followup{NeedsLiveView: true}
	}
	for _, pod := range restart.Old {
		if observe.ReadySince(pod) != nil {
			if spare--; spare < 0 {
				continue
			}
		}
		pods = append(pods, pod)
	}
	return pods, followup
}
