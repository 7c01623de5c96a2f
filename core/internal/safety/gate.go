package safety

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/traffic"
)

// gate is the one rule by which anything that a router may still be using goes (P2):
//
//	confirm         the routers are seen to serve a plan that does not need it; that time is stored
//	wait            the delay passes
//	confirm again   by a read that began after the delay, since a router may have become unreachable
//
// With a delay of 30 s and a first confirmation at 12:00:05, a read of 12:00:34 does not open it, and one of 12:00:35 does.
// Pods, Services, a fixed name's selector, a workload's pods and an old route object all pass through it.
type gate struct {
	observe.Confirmation
	now wait.Now
	// unrecorded keeps it shut: status has to show a move before anything goes because of it.
	unrecorded bool
}

func newGate(o *observe.Observed, d *desired.Desired, w weights, plan *traffic.Plan) gate {
	g := gate{Confirmation: observe.Confirmation{Asked: true}, now: o.Now, unrecorded: d.Unrecorded}
	if !w.moving() {
		g.Confirmation = o.Routing.Confirmation(plan)
	}
	return g
}

// passage is how far something has come through the gate.
type passage struct {
	// since is the time to store. It is nil before the first confirmation.
	since *metav1.MicroTime
	open  bool
	wait.Followup
}

// enter takes the first confirmation, unless its time is stored already.
func (g gate) enter(stored *metav1.MicroTime) passage {
	if stored != nil {
		return passage{since: stored}
	}
	p := passage{Followup: wait.Followup{AwaitsRouter: g.Asked}}
	if g.Served {
		p.since = ptr.To(g.now.Micro())
	}
	return p
}

// pass goes as far as it can from a stored time, or from nil.
func (g gate) pass(stored *metav1.MicroTime, delay time.Duration) passage {
	p := g.enter(stored)
	if p.since == nil {
		return p
	}
	timer := g.now.Timer(p.since.Time, delay)
	if p.Followup = p.And(timer.Followup); !timer.Over || g.unrecorded {
		return p
	}
	p.AwaitsRouter = g.Asked
	if delay > 0 { // with none, the two confirmations are one
		p.ConfirmAfter = p.since.Add(delay)
	}
	p.open = g.Served && !g.At.Before(p.ConfirmAfter)
	return p
}
