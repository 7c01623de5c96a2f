package safety

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// sizes are the revisions' moves while their sizes are being chosen. Each rule that changes a size leaves its reason.
type sizes struct {
	o        *observe.Observed
	d        *desired.Desired
	moves    []Move
	followup wait.Followup
}

func (m *Move) resize(replicas int32, reason SizeReason) {
	if replicas != m.Replicas {
		m.Replicas, m.SizeReason = replicas, reason
	}
}

// each yields every move with what is desired for its revision, oldest first.
func (s *sizes) each(yield func(*Move, desired.Target) bool) {
	for i := range s.moves {
		if !yield(&s.moves[i], s.d.Of(s.moves[i].Revision)) {
			return
		}
	}
}

func (s *sizes) of(r *observe.Revision) *Move {
	return &s.moves[slices.Index(s.d.Revisions, r)]
}

func nextSizes(o *observe.Observed, d *desired.Desired, w weights, g gate) *sizes {
	s := &sizes{o: o, d: d, moves: make([]Move, len(d.Revisions))}
	for i, r := range d.Revisions {
		s.moves[i] = Move{Revision: r, Weight: w.next[r], WeightReason: w.reasons[r], Replicas: d.Of(r).Replicas + d.Of(r).Extra}
	}
	for m, target := range s.each {
		m.resize(max(m.Replicas, podsForCallers(o, m.Revision)), HasCallers)
		m.resize(max(m.Replicas, s.floor(m)), CarriesWeight)
		s.autoscale(m, target)
		m.KeepService = m.Replicas > 0 || m.Revision.Weight > 0 || m.Weight > 0 || target.Weight > 0
	}
	if !o.Routing.Weighted() {
		s.keepAvailable()
	}
	for m := range s.each {
		s.drainFirst(m, g)
		awaitEmptyEndpoints(m)
	}
	s.limitSurge()
	for m, target := range s.each {
		s.awaitTakeOver(m, g)
		m.SizedFor = s.sizedFor(m, target)
	}
	s.expireHistory()
	return s
}

// floor is the pods that a revision's place in the routes needs, whatever is desired for it.
func (s *sizes) floor(m *Move) int32 {
	o, r, target := s.o, m.Revision, s.d.Of(m.Revision)
	weight := max(r.Weight, m.Weight)
	if !o.Routing.Weighted() || o.Demand.Pods == 0 || (target.Explicit() && weight <= target.Weight) {
		return 0
	}
	pods := o.DemandOn(r).Needs(weight)
	if r.TakenOver() {
		return min(pods, max(1, r.Replicas))
	}
	// A revision that only waits to give its weight up does not grow for it, unless it serves for a dead one.
	if r != o.Stable && pods > max(1, r.Replicas) && !coversForDead(o, s.d) {
		pods = max(1, r.Replicas)
	}
	// A Service of the user's that selects it may have clients of its own, or be one that the router cannot do without.
	if slices.ContainsFunc(o.Destinations, func(d *observe.Destination) bool {
		return d.Selects == r && (!d.Weighted || (o.Spec.NeedsStablePod && d.Role == spec.StableRole))
	}) {
		pods = max(pods, min(1, r.Replicas))
	}
	return pods
}

// awaitEmptyEndpoints keeps a revision at zero while its endpoints still list pods that are stopping.
// Ready pods are counted, not matched by name, so those would vouch for new ones that no router knows yet.
func awaitEmptyEndpoints(m *Move) {
	if r := m.Revision; r.ReplicaSet != nil && r.Replicas == 0 && r.Weight == 0 && r.Endpoints > 0 {
		m.resize(0, AwaitsOldPodsEnd)
	}
}

// awaitTakeOver starts no pod before Ballast's route has replaced the old one, whose Service may select it.
func (s *sizes) awaitTakeOver(m *Move, g gate) {
	if r := m.Revision; s.o.TakingOver() && !r.TakenOver() && r.Replicas == 0 && m.Replicas > 0 && (!g.Served || !s.o.Revisions.Serve()) {
		m.resize(0, AwaitsTakeOver)
		s.followup.AwaitsRouter = s.followup.AwaitsRouter || g.Asked
	}
}

// sizedFor follows spec.replicas, except upwards for a revision that does not grow with it: scaling from 4 to 8
// and back would otherwise halve pods that are still draining. A revision that is short of pods for its weight
// has none to give up in proportion, until it has drained.
func (s *sizes) sizedFor(m *Move, target desired.Target) int32 {
	r, pods := m.Revision, s.o.Demand.Pods
	short := m.Replicas < s.floor(m) || (r.SizedFor() == 0 && m.Replicas > target.Replicas+target.Extra)
	switch {
	case m.SizeReason == AwaitsRouters:
		return r.SizedFor()
	case s.o.Spec.Autoscaler != nil || short:
		return 0
	case r.SizedFor() > 0 && r.SizedFor() < pods && m.Replicas <= r.Replicas:
		return r.SizedFor()
	}
	return pods
}

// expireHistory marks the revisions past the history limit, and finished experiments. Each has long been drained.
func (s *sizes) expireHistory() {
	o, room := s.o, ptr.Deref(s.o.Spec.RevisionHistoryLimit, 10)
	// The previous stable revision comes first, so that aborted releases do not push the way back out.
	for _, r := range slices.Backward(s.d.Revisions.Last(s.d.Revisions.ByHash(o.Roles.PreviousStable))) {
		m := s.of(r)
		m.InUse = r == o.Latest || r == o.Stable || m.Replicas > 0 || r.Replicas > 0 || r.Service != nil || r.Weight > 0 || s.d.Of(r).Weight > 0
		// The one that status has as the latest stays until status has another: its successor may yet be held back.
		if r.ReplicaSet == nil || m.InUse || r.ReplicaSet.Status.Replicas > 0 || !r.Settled() || r.Hash == o.Stored.CurrentPodHash {
			continue
		}
		named := func(target v1alpha1.TrafficTarget) bool { return o.Lookup(target.Revision.String()) == r }
		if m.Expired = r.Temporary() || (room <= 0 && !slices.ContainsFunc(o.Spec.Traffic, named)); !m.Expired {
			room--
		}
	}
}
