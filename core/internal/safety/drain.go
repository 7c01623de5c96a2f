package safety

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Drain is a revision's way through the gate.
type Drain struct {
	// Replicas is its size afterwards.
	Replicas int32
	Delay    time.Duration
	// Since is nil until the routers have been seen to need no more than that.
	Since *metav1.MicroTime
	// AwaitsRouter says that it waits for the routers, not for the delay.
	AwaitsRouter bool
}

// drainFirst holds back pods and Services until they have passed the gate. Any change of the revision's weight starts the wait again.
func (s *sizes) drainFirst(m *Move, g gate) {
	r, kept := m.Revision, s.o.KeptPods(m.Revision)
	// Shrinking in proportion presumes that the routers send a revision no more than its weight. One that has stalled may send it everything.
	if kept < r.Replicas && r.Weight < traffic.Full && m.Replicas < r.Replicas && s.o.Routing.Weighted() && s.o.Demand.Pods > 0 {
		if s.followup.AwaitsRouter = s.followup.AwaitsRouter || g.Asked; !g.Served {
			m.Drain = Drain{Replicas: m.Replicas, AwaitsRouter: true}
			m.resize(r.Replicas, AwaitsRouters)
			m.KeepService = true
			return
		}
	}
	shrinks := m.Replicas < kept && s.o.Routing.Weighted()
	retires := r.Service != nil && (!m.KeepService || !s.o.HasServices())
	if !shrinks && !retires {
		return
	}
	var stored *metav1.MicroTime
	if drain := r.Recorded.Drain; drain != nil && drain.Replicas <= m.Replicas && m.Weight == r.Weight && r.Weight.Percent() == r.Recorded.Weight {
		stored = &drain.Since
	}
	m.Drain = Drain{Replicas: m.Replicas, Delay: s.delayFor(r)}
	if shrinks {
		p := g.pass(stored, m.Drain.Delay)
		m.Drain.Since, m.Drain.AwaitsRouter, s.followup = p.since, p.since == nil || (p.AwaitsRouter && !g.Served), s.followup.And(p.Followup)
		if !p.open {
			m.resize(kept, Draining)
		}
	}
	if m.KeepService = true; retires {
		// A pod that goes too early still has its preStop sleep. A Service has nothing of the kind.
		p := g.pass(stored, max(m.Drain.Delay, observe.RouterGrace))
		m.Drain.Since, m.KeepService, s.followup = p.since, !p.open, s.followup.And(p.Followup)
	}
}

// delayFor shortens the delay of old revisions past scaleDownDelayRevisionLimit: with a limit of 1 and v4 stable, v2's but not v3's.
func (s *sizes) delayFor(r *observe.Revision) time.Duration {
	o := s.o
	limits, delay := o.Spec.ScaleDown, o.Spec.ScaleDownDelay()
	if s.d.Aborted && r == o.Latest && o.Routing.Weighted() {
		return spec.Seconds(limits.AbortScaleDownDelaySeconds, 30)
	}
	if limits.ScaleDownDelayRevisionLimit == nil || r == o.Latest || r == o.Stable {
		return delay
	}
	var newer int32
	for _, other := range s.d.Revisions {
		if other.Number > r.Number && other.Replicas > 0 && other != o.Latest && other != o.Stable {
			newer++
		}
	}
	if newer >= *limits.ScaleDownDelayRevisionLimit {
		return min(delay, observe.RouterGrace)
	}
	return delay
}
