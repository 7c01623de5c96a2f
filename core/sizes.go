package core

import (
	"math"
	"slices"
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	// sizedForAnnotation is the spec.replicas for which a ReplicaSet got its size.
	sizedForAnnotation = "ballast.dev/sized-for"
	// routerGrace covers a router's polling where the user's delay may be shorter.
	routerGrace = 10 * time.Second
)

// resize decides every revision's size, once the next weights are known.
func (p *pass) resize() {
	for _, r := range p.revisions {
		r.size = max(r.wish.size+r.wish.extra, p.floor(r))
		p.autoscale(r)
		r.keepService = r.size > 0 || r.weight > 0 || r.next > 0 || r.wish.weight > 0
	}
	if !p.strategy.routed() {
		p.keepAvailable()
	}
	for _, r := range p.revisions {
		p.drainFirst(r)
		p.awaitEmptyEndpoints(r)
	}
	p.limitSurge()
}

// floor is the pods that a revision's place in the routes needs, whatever is wished for it.
func (p *pass) floor(r *revision) int32 {
	if !p.strategy.routed() || p.demand.pods == 0 {
		return 0
	}
	weight := max(r.weight, r.next)
	if r.wish.explicit && weight <= r.wish.weight {
		return 0
	}
	pods := p.demand.needs(weight)
	// A revision that only waits to give its weight up does not grow for it, unless it stands in for a dead one.
	if r != p.stable && p.find(func(other *revision) bool { return other.wish.weight > 0 && p.isDead(other) }) == nil {
		pods = min(pods, max(1, r.replicas))
	}
	if p.isFollowed(r) {
		pods = max(pods, min(1, r.replicas))
	}
	return pods
}

// keptPods is a revision's size, reduced in proportion if spec.replicas has been lowered since.
// Scaling a Rollout down takes no weight from anyone, so it need not wait for a drain.
func (p *pass) keptPods(r *revision) int32 {
	if sizedFor := r.sizedFor(); sizedFor > p.demand.pods && p.spec.Autoscaler == nil {
		return ceilDiv(min(r.replicas, maxReplicas)*p.demand.pods, sizedFor)
	}
	return r.replicas
}

func (r *revision) sizedFor() int32 {
	if r.replicaSet == nil {
		return 0
	}
	sizedFor, _ := strconv.ParseInt(r.replicaSet.Annotations[sizedForAnnotation], 10, 16)
	return int32(sizedFor)
}

// drainFirst holds back pods and Services until the router has been seen not to need them, and the
// delay has passed since (P2). Any change of the revision's weight starts the wait again.
func (p *pass) drainFirst(r *revision) {
	kept := p.keptPods(r)
	shrinks := r.size < kept && p.strategy.routed()
	retires := r.service != nil && (!r.keepService || !p.hasServices())
	if !shrinks && !retires {
		return
	}

	target := r.size
	r.drain = r.recorded.Drain
	if r.drain != nil && (r.drain.Replicas > target || r.next != r.weight || r.weight.Percent() != r.recorded.Weight) {
		r.drain = nil
	}
	if r.drain == nil && p.confirmed() {
		r.drain = &v1alpha1.Drain{Replicas: target, Since: p.timestamp()}
	}
	// The router is asked again at the end: it may have become unreachable.
	over := func(delay time.Duration) bool {
		return r.drain != nil && p.elapsed(r.drain.Since.Time, delay) && !p.unrecorded && p.confirmed()
	}
	delay := p.delayFor(r)
	if shrinks && !over(delay) {
		r.size = kept
	}
	// A pod that goes too early still has its preStop sleep. A Service has nothing of the kind.
	r.keepService = !retires || !over(max(delay, routerGrace))
	if r.drain != nil && r.drain.Replicas < target {
		r.drain = &v1alpha1.Drain{Replicas: target, Since: r.drain.Since}
	}
}

// awaitEmptyEndpoints keeps a revision at zero while its endpoints still list pods that are stopping.
// Ready pods are counted, not matched by name, so those would vouch for new ones that no router knows yet.
func (p *pass) awaitEmptyEndpoints(r *revision) {
	if r.size > 0 && r.replicaSet != nil && r.replicas == 0 && r.weight == 0 && len(p.Endpoints[r.name]) > 0 {
		r.size = 0
		p.waitFor(somePods, "waiting for the stopped pods of %s to leave its endpoints", r.name)
	}
}

func (p *pass) delayFor(r *revision) time.Duration {
	limits := p.strategy.scaleDown
	if p.status.Abort && r == p.latest && p.strategy.routed() {
		return seconds(limits.AbortScaleDownDelaySeconds, 30)
	}
	delay := p.strategy.drainDelay()
	if limits.ScaleDownDelayRevisionLimit == nil || r == p.latest || r == p.stable {
		return delay
	}
	var newer int32
	for _, other := range p.revisions {
		if other.number > r.number && other.replicas > 0 && other != p.latest && other != p.stable {
			newer++
		}
	}
	if newer >= *limits.ScaleDownDelayRevisionLimit {
		return min(delay, routerGrace)
	}
	return delay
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
	case s.routing == byFixedNames && p.stable != nil && p.stable.wish.prepare: // nor does stable, to free a name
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

func (p *pass) stableLast() []*revision {
	if p.stable == nil {
		return p.revisions
	}
	return append(slices.DeleteFunc(slices.Clone(p.revisions), func(r *revision) bool { return r == p.stable }), p.stable)
}
