package observe

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Routing is all that differs between the ways in which requests find a revision. Each has a file routing_*.go.
type Routing interface {
	// Weighted is false where a revision's share of the requests is just its share of the pods.
	Weighted() bool
	// UsesServices reports whether a router is given a plan, and finds pods through the Services' endpoints.
	UsesServices() bool
	// SharesBackends reports whether revisions take turns behind a few names, so that one may have to wait for another to leave.
	SharesBackends() bool
	// BackendOf names the Service or subset through which a revision can get weight now, or is "".
	BackendOf(r *Revision) string
	// Plan returns the plan for some weights and for what each destination is to select, or nil if there is nothing to route.
	Plan(backends []traffic.Backend, selects map[*Destination]*Revision) *traffic.Plan
	// Confirmation tells whether requests go where such a plan says.
	Confirmation(plan *traffic.Plan) Confirmation

	// destinations marks those of the user's Services that get weight, and adds any others.
	destinations(services []*Destination) []*Destination
	// shares reads the weights from the router's objects.
	shares() []share
	// trustsStatus reports whether a revision still has its recorded weight, when there are no shares to read.
	trustsStatus(r *Revision) bool
	// settle completes the observation, once weights and demand are known.
	settle()
}

// Confirmation is what is known of where requests really go.
type Confirmation struct {
	// Served says that they went as planned at the time At, or later.
	Served bool
	At     time.Time
	// Asked is true if the answer has to come from the routers.
	Asked bool
}

// share is part of the requests, on any scale, that a revision gets through a Service or subset.
type share struct {
	revision *Revision
	via      string
	amount   float64
}

func newRouting(o *Observed) Routing {
	switch o.Spec.Routing {
	case spec.ByPodCount:
		return podCount{o}
	case spec.ByOwnServices:
		return ownServices{o}
	case spec.ByFixedNames:
		return fixedNames{ownServices{o}}
	case spec.ByActiveService:
		return activeService{podCount{o}}
	}
	panic(fmt.Sprint("unknown routing mode ", o.Spec.Routing))
}

// readWeights finds each revision's weight now. The route object is the truth. Status takes its place
// while that is missing or unreadable, and for a router that cannot be read back.
func (o *Observed) readWeights() {
	amounts := map[string]float64{}
	for _, s := range o.Routing.shares() {
		if r := s.revision; r != nil && s.amount > 0 {
			if s.amount > amounts[r.Hash] {
				r.Via = s.via
			}
			amounts[r.Hash] += s.amount
		}
	}
	if len(amounts) == 0 {
		for _, r := range o.Revisions {
			if r.Recorded.Weight > 0 && o.Routing.trustsStatus(r) {
				amounts[r.Hash], r.Via = r.Recorded.Weight, r.Recorded.ServiceName
			}
		}
	}
	if leftover := o.leftoverAmounts(); len(leftover) > 0 {
		amounts = leftover
	}
	weights := traffic.Normalize(amounts)
	for _, r := range o.Revisions {
		r.Weight = weights[r.Hash]
		// The router may be one move ahead of status, never two: a weight that went from 0 to 20% and
		// back between two status writes would leave no trace to drain by.
		if o.Routing.Weighted() && (r.Weight.Percent() != r.Recorded.Weight || (r.Weight > 0 && r.Via != r.Recorded.ServiceName)) {
			o.Unrecorded = true
		}
	}
}

// leftoverAmounts are the truth while the router changes: the old object has been serving, and a new one
// of the user's says what its manifest does until it is first written.
func (o *Observed) leftoverAmounts() map[string]float64 {
	amounts := map[string]float64{}
	for _, r := range o.Revisions {
		if weight := o.Route.LeftoverSplit[r.Name]; weight > 0 && o.Routing.UsesServices() {
			amounts[r.Hash], r.Via = float64(weight), cmp.Or(r.Via, r.Name)
		}
	}
	return amounts
}
