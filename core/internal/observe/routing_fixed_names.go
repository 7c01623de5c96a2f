package observe

import (
	"cmp"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// RouterGrace covers a router's polling where the user's delay may be shorter.
const RouterGrace = 10 * time.Second

// fixedNames gives weights to a stable and a canary destination, as every router but Skipper does.
// A name may select another revision only once it has drained. So a promotion of v2 goes like this:
//
//	stable -> v1 at 0%,   canary -> v2 at 100%   the stable name drains
//	stable -> v2 at 0%,   canary -> v2 at 100%   proxies learn its new endpoints
//	stable -> v2 at 100%, canary -> v2 at 0%     the canary name is free for v3
//
// An experiment's revisions are reached through their own Services.
type fixedNames struct{ ownServices }

func (fixedNames) SharesBackends() bool { return true }

func (m fixedNames) BackendOf(r *Revision) string {
	if r.Temporary() {
		return m.ownServices.BackendOf(r)
	}
	ownRole, name := spec.CanaryRole, ""
	if r == m.o.StableOrFirst() {
		ownRole = spec.StableRole
	}
	for _, d := range m.o.Destinations {
		usable := d.Weighted && d.Selects == r && (d.Settled || d.Weight > 0 || m.o.Demand.Pods == 0)
		if usable && (name == "" || d.Role == ownRole) && m.mayTakeWeight(d, ownRole) {
			name = d.Name
		}
	}
	return name
}

func (m fixedNames) mayTakeWeight(d *Destination, ownRole spec.Role) bool {
	// Stable takes weight through an idle canary name only if the stable name is not about to reach it.
	if d.Role == spec.CanaryRole && ownRole == spec.StableRole && d.Weight == 0 {
		return slices.ContainsFunc(m.o.Destinations, func(other *Destination) bool {
			return other.Weighted && other.Selects != nil && other.Selects != d.Selects
		})
	}
	return m.endpointsTimer(d).Over
}

// endpointsTimer keeps a revision behind the canary name until proxies have seen the stable name's new endpoints.
// Where that is slow, a new revision also waits for the canary name's, as long as stable can serve.
func (m fixedNames) endpointsTimer(d *Destination) wait.Timer {
	o := m.o
	returns := d.Role == spec.StableRole && slices.ContainsFunc(o.Destinations, func(other *Destination) bool { return other.Selects == d.Selects && other.Weight > 0 })
	arrives := d.Role == spec.CanaryRole && o.Spec.SlowEndpoints && d.Selects == o.Latest && o.Releasing() && o.Stable.Weight > 0 && !o.Dead(o.Stable)
	if d.Weight > 0 || (!returns && !arrives) {
		return wait.Timer{Over: true}
	}
	delay := o.Spec.ScaleDownDelay()
	if !o.Spec.SlowEndpoints {
		delay = min(delay, RouterGrace)
	}
	for _, idle := range o.Stored.Canary.Idle {
		if idle.Name == d.Name && idle.Selects == d.Selects.Hash {
			return o.Now.Timer(idle.Since.Time, delay)
		}
	}
	return wait.Timer{}
}

func (m fixedNames) Plan(backends []traffic.Backend, selects map[*Destination]*Revision) *traffic.Plan {
	var stable, canary traffic.Backend
	split := traffic.Plan{Backends: backends}.Split()
	for _, d := range m.o.Destinations {
		if !d.Weighted {
			continue
		}
		// A Service's selector is a write of its own. A subset's is part of the plan.
		r := d.Selects
		if d.Service == nil {
			r = cmp.Or(selects[d], r)
		}
		backend := traffic.Backend{Service: d.Name, Weight: split[d.Name]}
		if r != nil {
			backend.Hash = r.Hash
		}
		if d.Role == spec.StableRole {
			stable = backend
		} else {
			canary = backend
		}
	}
	// The first plan for subsets is what makes the stable one select a revision.
	if len(backends) == 0 && m.o.Spec.Subsets != nil && stable.Hash != "" {
		stable.Weight = traffic.Full
		backends = []traffic.Backend{stable}
	}
	plan := m.ownServices.Plan(backends, selects)
	if plan != nil {
		plan.Stable, plan.Canary = stable, canary
	}
	return plan
}

func (m fixedNames) destinations(services []*Destination) []*Destination {
	route, weighted, followers := m.o.Route, services, []*Destination(nil)
	if subsets := m.o.Spec.Subsets; subsets != nil {
		weighted, followers = nil, services
		for _, subset := range []spec.UserService{{Name: subsets.Stable, Role: spec.StableRole}, {Name: subsets.Canary, Role: spec.CanaryRole}} {
			weighted = append(weighted, &Destination{UserService: subset, Selects: m.o.Revisions.ByHash(route.Subsets[subset.Name]), Settled: true})
		}
	}
	for _, d := range weighted {
		d.Weighted, d.Weight = true, route.Split[d.Name]
	}
	return append(weighted, followers...)
}

// named returns a destination that gets weight, or nil.
func (m fixedNames) named(name string) *Destination {
	for _, d := range m.o.Destinations {
		if d.Weighted && d.Name == name {
			return d
		}
	}
	return nil
}

func (m fixedNames) shares() []share {
	shares := m.ownServices.shares()
	for _, d := range m.o.Destinations {
		shares = append(shares, share{d.Selects, d.Name, float64(d.Weight)})
	}
	for _, r := range m.o.Revisions {
		if name := r.Recorded.ServiceName; m.backendWasReset(r) {
			shares = append(shares, share{r, name, float64(m.o.Route.Split[name])})
		}
	}
	return shares
}

// backendWasReset reports whether the name that gave a revision its weight has since lost its selector, or its place
// in the spec. That weight is still the revision's: without stable's 99%, a canary's 1% would be read as 100%.
func (m fixedNames) backendWasReset(r *Revision) bool {
	name := r.Recorded.ServiceName
	if r.Recorded.Weight == 0 || name == "" || name == r.Name {
		return false
	}
	d := m.named(name)
	return d == nil || (d.Selects == nil && (d.Service != nil || d.isSubset()))
}

func (m fixedNames) trustsStatus(r *Revision) bool {
	d := m.named(r.Recorded.ServiceName)
	// Its own Service is how an experiment is reached, and any revision just after a change of router.
	ownService := r.Recorded.ServiceName == r.Name && r.Service != nil
	return r.Temporary() || ownService || (d != nil && d.Selects == r) || m.backendWasReset(r)
}

func (m fixedNames) settle() {
	o := m.o
	if o.Route.Split == nil { // the router cannot be read back
		for _, r := range o.Revisions {
			if d := m.named(r.Via); d != nil {
				d.Weight = r.Weight
			}
		}
	}
	m.restorePreviousStable()
	for _, d := range o.Destinations {
		if d.Weighted && d.Selects != nil {
			o.Followup = o.Followup.And(m.endpointsTimer(d).Followup)
		}
	}
}

// restorePreviousStable covers this: v2 dies just after its promotion, v1 takes its requests back, and v3 is applied.
// Two names cannot reach three revisions, so v1 is stable again and v3 is released against it.
func (m fixedNames) restorePreviousStable() {
	o := m.o
	previous := o.Revisions.ByHash(o.Roles.PreviousStable)
	if !o.Releasing() || o.Stable.Weight > 0 || previous == nil || previous.Weight == 0 {
		return
	}
	name := m.named(previous.Via)
	if name == nil || name.Selects != previous {
		return
	}
	unreachable := name.Role == spec.StableRole && !slices.ContainsFunc(o.Destinations, func(d *Destination) bool { return d.Selects == o.Stable })
	swap := name.Role == spec.CanaryRole && spec.PingPong(o.Spec.RolloutSpec) != nil && o.Dead(o.Stable) && previous != o.Latest
	if !unreachable && !swap {
		return
	}
	if swap {
		for _, d := range o.Destinations {
			if !d.Dropped {
				d.swapRole()
			}
		}
	}
	o.Events = append(o.Events, event.Warning("StableReplaced", "%s is stable again: it serves in place of %s, which had lost its pods", previous.Name, o.Stable.Name))
	o.Roles, o.Stable = o.Roles.WithStable(previous.Hash, swap), previous
}
