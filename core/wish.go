package core

import (
	"fmt"
	"slices"

	"github.com/ballast-rollouts/ballast/traffic"
)

// wish is what a strategy wants for one revision, whether or not that is safe yet.
type wish struct {
	weight traffic.Weight
	size   int32
	// explicit marks a size that the user chose: the revision carries its weight once all of it is ready.
	explicit bool
	// prepare asks for a size that can take all requests, before it has any.
	prepare bool
	// idle marks a revision that merely keeps the pods it has.
	idle bool
	// slack is how many of the pods need not be ready.
	slack int32
	// extra is pods beyond size, for a restart.
	extra int32
}

// wish fills in the wish of every revision. The wished weights sum to 100%.
func (p *pass) wish() {
	switch {
	case p.status.Abort:
		p.out.Cause = "abort"
		p.wishAllFor(p.stable)
		if p.keepsAbortedPods() {
			p.latest.wish = wish{size: p.latest.replicas, explicit: true, idle: true}
		}
	case p.spec.Traffic != nil:
		p.out.Cause = "spec.traffic"
		p.wishManualTraffic()
	case p.stable == nil:
		p.out.Cause = "first revision"
		p.wishAllFor(p.latest)
	case p.stable == p.latest:
		p.out.Cause = "return to stable"
		p.wishAllFor(p.latest)
	default:
		p.wishSteps()
	}
	p.wishAutoscaling()
	p.wishRestart()
}

func (p *pass) wishAllFor(r *revision) {
	r.wish = wish{weight: traffic.Full, size: p.demand.sizeFor(traffic.Full)}
}

func (p *pass) keepsAbortedPods() bool {
	delay := p.strategy.scaleDown.AbortScaleDownDelaySeconds
	return delay != nil && *delay == 0
}

// wishSteps adds up the steps as far as the current one.
func (p *pass) wishSteps() {
	var (
		weight traffic.Weight
		size   scale
		batch  *batchSize
	)
	p.out.Cause = "new revision"
	lastWeight := -1
	for i, step := range p.steps[:min(p.index()+1, len(p.steps))] {
		if step.weight != nil {
			weight, batch, lastWeight = *step.weight, step.batchSize, i
		}
		if step.scale != nil {
			size = *step.scale
		}
		if step.route != nil {
			p.wishRoute(*step.route)
		}
	}
	if lastWeight >= 0 {
		p.out.Cause = p.describeStep(lastWeight)
	}
	finishing := p.index() == len(p.steps)
	if finishing {
		weight, size, p.routes, p.out.Cause = traffic.Full, scale{}, nil, "promotion"
	}
	asked := weight
	weight = max(weight, min(traffic.FromPercent(p.status.HandoverWeight), traffic.Full))
	if limit := p.status.PausedWeight; limit != nil {
		weight = min(weight, max(traffic.FromPercent(*limit), 0))
	}

	canary, stable := &p.latest.wish, &p.stable.wish
	canary.weight = weight
	stable.weight = traffic.Full - weight - p.wishExperiment(traffic.Full-weight)
	switch {
	case p.strategy.routed():
		p.sizeRouted(size, weight > asked)
	case batch != nil && weight == asked && !finishing:
		canary.size, stable.size = batch.total, p.demand.pods-batch.total
	default:
		canary.size, stable.size = p.demand.splitPods(weight, p.strategy.surge(p.demand.pods) > 0)
	}

	if batch != nil {
		canary.slack = batch.mayBeUnready
	} else if !finishing {
		canary.slack = p.thresholdSlack(canary.size)
	}
	canary.slack = max(0, min(canary.slack, canary.size-1))
}

func (p *pass) sizeRouted(size scale, handedOver bool) {
	canary := &p.latest.wish
	switch {
	case size.replicas != nil:
		canary.size, canary.explicit = *size.replicas, true
	case size.share != nil:
		canary.size, canary.explicit = p.atLeastMinPods(p.demand.sizeFor(*size.share)), true
	case size.prepare:
		canary.size, canary.prepare = p.demand.sizeFor(traffic.Full), true
	default:
		canary.size = p.atLeastMinPods(p.demand.sizeFor(canary.weight))
	}
	// The user chose a size for the step's weight, not for a higher one that spec.traffic has left behind.
	tooSmall := handedOver && canary.size < p.demand.sizeFor(canary.weight)
	if tooSmall || (canary.size == 0 && p.demand.pods > 0 && (len(p.routes) > 0 || canary.weight > 0)) {
		*canary = wish{weight: canary.weight, size: p.atLeastMinPods(max(1, p.demand.sizeFor(canary.weight)))}
	}
	p.sizeStable()
	// With two fixed names, only stable can free the name that a replaced canary is behind.
	if p.strategy.routing == byFixedNames && p.find(p.isSuperseded) != nil {
		p.stable.wish.size, p.stable.wish.prepare = p.demand.sizeFor(traffic.Full), true
		if p.strategy.capsPods() {
			*canary = wish{weight: canary.weight} // it cannot have weight yet, so the room is stable's
		}
	}
}

// sizeStable keeps stable able to take everything back, unless the user or an autoscaler shrinks it.
func (p *pass) sizeStable() {
	stable := &p.stable.wish
	switch {
	case p.strategy.shrinkStable:
		stable.size = p.atLeastMinPods(p.demand.needs(stable.weight))
	case p.spec.Autoscaler != nil:
		stable.size = max(1, p.demand.needs(stable.weight))
	default:
		stable.size = p.demand.pods
	}
}

func (p *pass) atLeastMinPods(size int32) int32 {
	if size == 0 {
		return 0
	}
	return max(size, min(p.strategy.minPods, p.demand.pods))
}

func (p *pass) thresholdSlack(size int32) int32 {
	switch threshold := p.strategy.threshold; {
	case threshold == nil:
		return 0
	case threshold.Type == "Percent":
		return size - ceilDiv(size*threshold.Value, 100)
	default:
		return size - threshold.Value
	}
}

// wishRoute adds a managed route, replaces the one of that name, or removes it if it matches nothing.
func (p *pass) wishRoute(route traffic.ManagedRoute) {
	p.routes = slices.DeleteFunc(p.routes, func(earlier traffic.ManagedRoute) bool { return earlier.Name() == route.Name() })
	if (route.Header != nil && len(route.Header.Match) > 0) || (route.Mirror != nil && len(route.Mirror.Match) > 0) {
		p.routes = append(p.routes, route)
	}
}

// describeStep names a step as its strategy's user knows it.
func (p *pass) describeStep(index int) string {
	switch {
	case p.spec.Strategy.BlueGreen != nil:
		return "blue-green"
	case p.spec.Strategy.Batches != nil:
		return fmt.Sprintf("batch %d/%d", p.steps[index].batch+1, p.steps[len(p.steps)-1].batch+1)
	}
	return fmt.Sprintf("step %d/%d", index+1, len(p.steps))
}
