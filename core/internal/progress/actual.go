package progress

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
)

// actual compares what there is with what is desired. Each method returns what has yet to happen, or nil,
// in the words of the reason that safety has given.
type actual struct {
	o     *observe.Observed
	d     *desired.Desired
	moves *safety.Moves
}

// allInPlace waits for every revision's weight and pods.
func (a actual) allInPlace() *wait.Wait {
	if w := a.everyWeight(); w != nil {
		return w
	}
	for _, r := range a.d.Revisions {
		if a.d.Of(r).Weight > 0 || (r == a.o.Latest && !a.d.Aborted) {
			if w := a.hasPods(r); w != nil {
				return w
			}
		}
	}
	return cmp.Or(a.surplusPodsGone(), a.servicesFollow())
}

// canaryInPlace waits for the latest revision to have the size, weight and routes of its step.
func (a actual) canaryInPlace() *wait.Wait {
	r, target := a.o.Latest, a.d.Of(a.o.Latest)
	if w := cmp.Or(a.hasWeight(r), a.hasPods(r), a.isKnown(r)); w != nil {
		return w
	}
	if a.canaryHasTooMuch() {
		return a.everyWeight()
	}
	var surplus *wait.Wait
	if target.MayBeUnready == 0 {
		surplus = a.surplusPodsGone()
	}
	return cmp.Or(surplus, a.servicesFollow(), a.routesInPlace())
}

// canaryHasTooMuch excuses it if stable has no pods left to take the rest.
func (a actual) canaryHasTooMuch() bool {
	return a.o.Routing.Weighted() && a.o.Latest.Weight > a.d.Of(a.o.Latest).Weight && !a.o.Dead(a.o.Stable)
}

// everyWeight names a revision that lacks pods before one that only waits for it, and a wait for a person before one for room.
func (a actual) everyWeight() (first *wait.Wait) {
	for _, r := range a.d.Revisions {
		w := a.hasWeight(r)
		if first = cmp.Or(first, w); w != nil && w.On == wait.Pods {
			return w
		}
		if w != nil && w.On == wait.Person && first.On == wait.Drain {
			first = w
		}
	}
	return first
}

func (a actual) hasPods(r *observe.Revision) *wait.Wait {
	target := a.d.Of(r)
	needed := min(a.o.Demand.Enough(target.Replicas), target.Replicas-target.MayBeUnready)
	if r.Ready >= needed {
		return nil
	}
	w := wait.For(wait.Pods, "waiting for %s: %d of %d pods are ready", r.Name, r.Ready, needed)
	if m := a.moves.Of(r); m.SizeReason == safety.AwaitsOldPodsEnd {
		w = stoppedPodsWait(m)
	} else if m.Replicas < needed && r.Ready >= m.Replicas { // it has all that it may have
		w = wait.For(wait.Drain, "%s has %d of %d pods; %s", r.Name, r.Ready, needed, m.SizeReason)
	}
	w.Revision = r.Hash
	return w
}

// isKnown waits until the Skippers show a revision's pods, so that a check through its own host meets them.
func (a actual) isKnown(r *observe.Revision) *wait.Wait {
	if !r.Unseen || r.Ready == 0 || r == a.d.WayBack {
		return nil
	}
	return wait.For(wait.Router, "%s", wait.Join("waiting for every Skipper to show the endpoints of "+r.Name, a.o.Route.Probes[r.Name].Reason))
}

func (a actual) hasWeight(r *observe.Revision) *wait.Wait {
	want := a.d.Of(r).Weight
	if !a.o.Routing.Weighted() || r.Weight >= want {
		return nil
	}
	m := a.moves.Of(r)
	if m.Weight >= want || m.WeightReason == safety.AwaitsStatus && a.hasPods(r) == nil {
		return wait.For(wait.Router, "moving %s from %s to %s", r.Name, r.Weight, want)
	}
	on := wait.Router
	if m.WeightReason == safety.OtherProtocol {
		on = wait.Person
	}
	// No room comes free while the weight waits for a person.
	if w := a.hasPods(r); w != nil && (on != wait.Person || w.On != wait.Drain) {
		w.Message += fmt.Sprintf(", so it has %s of %s", r.Weight, want)
		return w
	}
	w := wait.For(on, "%s has %s of %s: %s", r.Name, r.Weight, want, m.WeightReason)
	if r.Flapping { // the deadline runs on through its ready moments
		w.On, w.Revision = wait.Pods, r.Hash
		return w
	}
	return cmp.Or(a.isKnown(r), w)
}

// stoppedPodsGone waits for any revision that cannot start its pods yet, also one that is to get no weight.
func (a actual) stoppedPodsGone() *wait.Wait {
	for _, m := range a.moves.Revisions() {
		if m.SizeReason == safety.AwaitsOldPodsEnd {
			return stoppedPodsWait(m)
		}
	}
	return nil
}

func stoppedPodsWait(m safety.Move) *wait.Wait {
	return wait.For(wait.Pods, "waiting for the stopped pods of %s to leave its endpoints", m.Revision.Name)
}

// surplusPodsGone matters without a router, where every pod takes requests.
func (a actual) surplusPodsGone() *wait.Wait {
	for _, r := range a.d.Revisions {
		if a.o.Routing.Weighted() || r.ReplicaSet == nil {
			continue
		}
		if pods, want := max(r.Replicas, r.ReplicaSet.Status.Replicas), a.d.Of(r).Replicas+a.d.Of(r).Extra; pods > want {
			w := wait.For(wait.Pods, "waiting for %s to shrink from %d to %d pods", r.Name, pods, want)
			w.Revision = r.Hash
			return w
		}
	}
	return nil
}

// servicesFollow waits until the user's Services select what they should, so that a check through one meets the right pods.
func (a actual) servicesFollow() *wait.Wait {
	for _, selector := range a.moves.Selectors() {
		follows := func(d *observe.Destination) bool { return d.Service == selector.Service && !d.Weighted && !d.Dropped }
		if slices.ContainsFunc(a.o.Destinations, follows) {
			return wait.For(wait.Router, "pointing the Service %s at %s", selector.Service.Name, a.d.Revisions.ByHash(selector.Hash).Name)
		}
	}
	return nil
}

func (a actual) routesInPlace() *wait.Wait {
	if plan := a.moves.Plan(); len(a.d.Routes) == 0 || a.o.Demand.Pods == 0 || (plan != nil && plan.Routes != nil) {
		return nil
	}
	if a.o.Stable != nil && a.o.Settings(a.o.Latest).Protocol != a.o.Settings(a.o.Stable).Protocol {
		return wait.For(wait.Person, "%s gets no route: %s", a.o.Latest.Name, safety.OtherProtocol)
	}
	if safety.Registers(a.o, a.o.Latest) {
		return wait.For(wait.Router, "%s gets no route yet: %s", a.o.Latest.Name, safety.AwaitsRegistration)
	}
	return wait.For(wait.Router, "waiting for a Service to select %s before routing to it", a.o.Latest.Name)
}
