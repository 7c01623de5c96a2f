package core

import (
	"math"
	"slices"

	"k8s.io/utils/ptr"
)

// limitSurge lets revisions grow only into the room that maxSurge leaves, the latest first.
func (p *pass) limitSurge() {
	room := p.podLimit()
	for _, r := range p.revisions {
		if r.experimentID == "" {
			room -= p.podsThatCount(r)
		}
	}
	for _, r := range slices.Backward(p.revisions) {
		if r.size > r.replicas && r.experimentID == "" {
			r.size = r.replicas + max(0, min(room, r.size-r.replicas))
			room -= r.size - r.replicas
		}
	}
}

func (p *pass) podLimit() int32 {
	s := p.strategy
	switch {
	case s.routed() && (!s.capsPods() || p.status.Abort): // an abort does not wait for room
		return math.MaxInt32
	case !s.routed() && p.spec.Strategy.Batches != nil && !s.capsPods(): // IncreaseFirst
		return math.MaxInt32
	}
	// The limit gives way where it would be a deadlock: when the wishes alone exceed it, or when
	// rounding lets the weights of three revisions use up the surge.
	var wished, needed int32
	for _, r := range p.revisions {
		if r.experimentID == "" {
			wished += r.wish.size + r.wish.extra
			needed += min(r.replicas, max(r.wish.size+r.wish.extra, p.floor(r)))
		}
	}
	limit := max(p.demand.pods+s.surge(p.demand.pods), wished)
	if s.routed() && needed >= limit && p.stalled() {
		return needed + 1
	}
	return limit
}

// stalled reports that no pod is starting and no weight is moving, or about to.
func (p *pass) stalled() bool {
	return !p.unrecorded && p.find(func(r *revision) bool {
		return r.next != r.weight || r.weight < min(r.wish.weight, p.demand.carries(r.ready)) || r.ready < min(r.replicas, r.wish.size) || (r.replicas > 0 && !r.settled())
	}) == nil
}

// podsThatCount includes terminating pods, where they are known, until their grace period is over.
func (p *pass) podsThatCount(r *revision) int32 {
	if r.replicaSet == nil {
		return 0
	}
	var running, terminating int32
	for _, pod := range r.pods {
		if pod.DeletionTimestamp == nil {
			running++
		} else if p.strategy.capsPods() && !p.elapsed(pod.DeletionTimestamp.Time, 0) {
			terminating++
		}
	}
	return max(r.replicas, r.replicaSet.Status.Replicas, running) + terminating
}

// keepAvailable limits shrinking without a router: unready pods may always go, ready ones only
// while replicas minus maxUnavailable remain.
func (p *pass) keepAvailable() {
	spare := p.maxUnavailable() - p.demand.pods
	for _, r := range p.revisions {
		if r.settled() && r.experimentID == "" {
			spare += r.ready
		}
	}
	for _, r := range p.stableLast() {
		if r.size >= r.replicas || r.experimentID != "" {
			continue
		}
		if !r.settled() {
			r.size = r.replicas
			continue
		}
		mayBeReady := min(r.replicaSet.Status.AvailableReplicas, r.replicas)
		gone := max(0, min(spare, mayBeReady-r.size))
		r.size = max(r.size, mayBeReady-gone)
		spare -= gone
	}
}

func (p *pass) maxUnavailable() int32 {
	if p.spec.Strategy.Batches == nil {
		pods := scaled(ptr.Deref(p.strategy.maxUnavailable, quarter), p.demand.pods, false)
		if p.strategy.surge(p.demand.pods) == 0 {
			return max(1, pods)
		}
		return pods
	}
	pods := p.latest.wish.slack
	for _, step := range p.steps {
		if step.batchSize != nil && p.strategy.capsPods() { // DecreaseFirst
			pods = max(pods, step.batchSize.added+p.latest.wish.slack)
		}
	}
	return pods
}

func (p *pass) stableLast() []*revision {
	if p.stable == nil {
		return p.revisions
	}
	return append(slices.DeleteFunc(slices.Clone(p.revisions), func(r *revision) bool { return r == p.stable }), p.stable)
}
