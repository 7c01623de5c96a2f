package safety

import (
	"math"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
)

// limitSurge lets revisions grow only into the room that maxSurge leaves, the latest first.
func (s *sizes) limitSurge() {
	room := s.podLimit()
	for _, r := range s.d.Revisions {
		if !r.Temporary() && !r.TakenOver() {
			pods, timers := podsThatCount(s.o, r)
			room, s.followup = room-pods, s.followup.And(timers)
		}
	}
	for i, r := range slices.Backward(s.d.Revisions) {
		if m := &s.moves[i]; m.Replicas > r.Replicas && !r.Temporary() && !r.TakenOver() {
			m.resize(r.Replicas+max(0, min(room, m.Replicas-r.Replicas)), AwaitsRoom)
			room -= m.Replicas - r.Replicas
		}
	}
}

func (s *sizes) podLimit() int32 {
	o, weighted := s.o, s.o.Routing.Weighted()
	switch {
	case weighted && (!o.Spec.CapsPods() || s.d.Aborted || switchesProtocol(o, s.d)): // an abort does not wait for room, and a switch all at once cannot
		return math.MaxInt32
	case !weighted && o.Spec.Strategy.Batches != nil && !o.Spec.CapsPods(): // IncreaseFirst
		return math.MaxInt32
	}
	// The limit gives way where it would be a deadlock: when the desired sizes alone exceed it, or when rounding uses
	// it up. With 2 replicas and a surge of 1, weights of 50, 25 and 25% need 3 pods, and none could grow.
	var wanted, needed int32
	for m, target := range s.each {
		if !m.Revision.Temporary() && !m.Revision.TakenOver() {
			wanted += target.Replicas + target.Extra
			needed += min(m.Revision.Replicas, max(target.Replicas+target.Extra, s.floor(m), podsForCallers(s.o, m.Revision)))
		}
	}
	limit := max(o.Demand.Pods+o.Spec.Surge(o.Demand.Pods), wanted)
	if weighted && needed >= limit && s.stalled() {
		return needed + 1
	}
	return limit
}

// stalled reports that no pod is starting and no weight is moving, or about to.
func (s *sizes) stalled() bool {
	// A split over two protocols waits for a person. It frees no room for a restart, or for stable to take a replaced canary's weight.
	othersNeedRoom := s.d.Restart.Revision != nil || (s.o.Stable != nil && s.d.Of(s.o.Stable).Weight > s.o.Stable.Weight)
	noWeightMoves := othersNeedRoom && desiresTwoProtocols(s.o, s.d)
	for m, target := range s.each {
		r := m.Revision
		aboutToGain := r.Weight < min(target.Weight, s.o.Demand.Carries(r.Ready)) && !noWeightMoves
		if m.Weight != r.Weight || aboutToGain || r.Ready < min(r.Replicas, target.Replicas) || (r.Replicas > 0 && !r.Settled()) {
			return false
		}
	}
	return !s.d.Unrecorded
}

// podsThatCount includes terminating pods, where the user has set a limit, until their grace period is over.
func podsThatCount(o *observe.Observed, r *observe.Revision) (pods int32, timers wait.Followup) {
	if r.ReplicaSet == nil {
		return 0, timers
	}
	for _, pod := range r.Pods {
		if pod.DeletionTimestamp == nil || !o.Spec.CapsPods() {
			continue
		}
		if grace := o.Now.Timer(pod.DeletionTimestamp.Time, 0); !grace.Over {
			pods, timers = pods+1, timers.And(grace.Followup)
		}
	}
	return pods + max(r.Replicas, r.ReplicaSet.Status.Replicas, r.Running()), timers
}

// keepAvailable limits shrinking without a router: unready pods may always go, ready ones only while replicas
// minus maxUnavailable remain. With 10 replicas, 2 that may be missing and 11 ready, 3 can go. Stable's go last.
func (s *sizes) keepAvailable() {
	spare := MaxUnavailable(s.o, s.d) - s.o.Demand.Pods
	for _, r := range s.d.Revisions {
		if r.Settled() && !r.Temporary() {
			spare += r.Ready
		}
	}
	for _, r := range s.d.Revisions.Last(s.o.Stable) {
		switch m := s.of(r); {
		case m.Replicas >= r.Replicas || r.Temporary():
		case !r.Settled():
			m.resize(r.Replicas, KeepsAvailable)
		default:
			mayBeReady := min(r.ReplicaSet.Status.AvailableReplicas, r.Replicas)
			gone := max(0, min(spare, mayBeReady-m.Replicas))
			m.resize(max(m.Replicas, mayBeReady-gone), KeepsAvailable)
			spare -= gone
		}
	}
}

// MaxUnavailable is how many pods a Rollout without a router may lack.
func MaxUnavailable(o *observe.Observed, d *desired.Desired) int32 {
	if o.Spec.Strategy.Batches == nil {
		pods := o.Spec.Unavailable(o.Demand.Pods)
		if o.Spec.Surge(o.Demand.Pods) == 0 {
			return max(1, pods)
		}
		return pods
	}
	var largestBatch int32
	for _, step := range o.Steps {
		if step.BatchSize != nil && o.Spec.CapsPods() { // DecreaseFirst
			largestBatch = max(largestBatch, step.BatchSize.Added)
		}
	}
	return largestBatch + d.Of(o.Latest).MayBeUnready
}
