package core

import (
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// routerGrace covers a router's polling where the user's delay may be shorter.
const routerGrace = 10 * time.Second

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

// awaitEmptyEndpoints keeps a revision at zero while its endpoints still list pods that are stopping.
// Ready pods are counted, not matched by name, so those would vouch for new ones that no router knows yet.
func (p *pass) awaitEmptyEndpoints(r *revision) {
	if r.size > 0 && r.replicaSet != nil && r.replicas == 0 && r.weight == 0 && len(p.Endpoints[r.name]) > 0 {
		r.size = 0
		p.waitFor(somePods, "waiting for the stopped pods of %s to leave its endpoints", r.name)
	}
}
