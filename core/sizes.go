package core

import "strconv"

// sizedForAnnotation is the spec.replicas for which a ReplicaSet got its size.
const sizedForAnnotation = "ballast.dev/sized-for"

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
