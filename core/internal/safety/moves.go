package safety

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Moves is every change that can cost a request, as far as the promises allow it now. Its fields are
// private and its methods return copies, so other phases can only carry these moves out.
type Moves struct {
	revisions []Move
	plan      *traffic.Plan
	cause     string
	origin    v1alpha1.Origin
	selectors []Selector
	idle      []v1alpha1.IdleDestination
	evictions []*corev1.Pod
	oldRoute  oldRoute
	workload  workload
	trial     observe.RouteTrial
	probes    []Probe

	stableNames []StableNameMove

	confirmation observe.Confirmation
	followup     wait.Followup
}

// Move is what becomes of one revision, and why.
type Move struct {
	Revision *observe.Revision

	Weight       traffic.Weight
	WeightReason WeightReason
	Replicas     int32
	SizeReason   SizeReason
	// SizedFor is the spec.replicas in proportion to which it may shrink at once, or 0.
	SizedFor int32
	// Drain is set while it is to lose pods or its Service.
	Drain Drain
	// HasAutoscaler says that it is to have one, with this Prescaling.
	HasAutoscaler bool
	Prescaling    observe.Prescaling
	KeepService   bool
	// InUse is false for a revision that is only a record in the history, and Expired is true for one that is to be deleted.
	InUse, Expired bool
}

// WeightReason says why a revision does not get the weight that is desired. It is empty if it does.
type WeightReason string

// The reasons for a weight.
const (
	LacksPods          WeightReason = "its ready pods carry no more"
	LacksService       WeightReason = "it has no Service yet"
	LacksEndpoints     WeightReason = "Skipper may not find its endpoints yet"
	OtherProtocol      WeightReason = "it has another backend protocol than the revision that serves, and a route has only one: promote fully to switch all requests at once"
	LacksName          WeightReason = "no drained Service selects it yet"
	AwaitsRegistration WeightReason = "the load balancer gets scaleDownDelaySeconds to register its pods"
	LacksMinimum       WeightReason = "its autoscaler's minimum does not cover more yet"
	Flapping           WeightReason = "it has lost its pods more than once, and must stay ready for a while"
	AwaitsStatus       WeightReason = "status does not show the last move yet"
	AwaitsOthers       WeightReason = "the other revisions cannot take their share yet"
	TakesOverFromDead  WeightReason = "it serves in place of a revision without pods"
)

// SizeReason says why a revision does not get the size that is desired. It is empty if it does.
type SizeReason string

// The reasons for a size.
const (
	CarriesWeight    SizeReason = "its weight needs them"
	HasCallers       SizeReason = "the Service in stableName still leads to it"
	Draining         SizeReason = "waiting for its drain"
	AwaitsRouters    SizeReason = "waiting for the routers to confirm its weight"
	KeepsAvailable   SizeReason = "waiting for new pods to allow it under maxUnavailable"
	Autoscaled       SizeReason = "its autoscaler chooses its size"
	AwaitsMinimum    SizeReason = "waiting for its autoscaler's minimum to rise"
	AwaitsRoom       SizeReason = "waiting for old pods to make room under maxSurge"
	AwaitsTakeOver   SizeReason = "waiting for the routers to serve Ballast's route in place of the old one"
	AwaitsOldPodsEnd SizeReason = "its endpoints still list pods that have stopped"
)

// Selector is the revision that a Service of the user's is to select from now on. An empty Hash gives the selector back.
type Selector struct {
	Service *corev1.Service
	Hash    string
}

// Scale is a new size for the user's workload.
type Scale struct {
	Workload *observe.Workload
	Replicas int32
}

// Revisions returns the move of every revision, oldest first.
func (m *Moves) Revisions() []Move { return slices.Clone(m.revisions) }

// Of returns one revision's move.
func (m *Moves) Of(r *observe.Revision) Move {
	return m.revisions[slices.IndexFunc(m.revisions, func(move Move) bool { return move.Revision == r })]
}

// Plan is what the routers are to be given, or nil if they are to be left alone.
func (m *Moves) Plan() *traffic.Plan {
	if m.plan == nil {
		return nil
	}
	plan := *m.plan
	plan.Backends, plan.Routes, plan.Hosts = slices.Clone(plan.Backends), slices.Clone(plan.Routes), slices.Clone(plan.Hosts)
	plan.Protocols = maps.Clone(plan.Protocols)
	if retry := plan.Retry; retry != nil {
		plan.Retry = &traffic.Retry{Stable: retry.Stable, From: slices.Clone(retry.From)}
	}
	return &plan
}

// KeepsRoute says to give the Plan to the routes with the settings that they have, not those of the spec.
func (m *Moves) KeepsRoute() bool { return m.trial.Pending }

// TriesRoute says that the spec's settings are to have a twin.
func (m *Moves) TriesRoute() bool { return m.trial.Twin }

// Probes are the Services to ask the Skippers about.
func (m *Moves) Probes() []Probe { return slices.Clone(m.probes) }

// Cause says what asks for the Plan's weights.
func (m *Moves) Cause() string { return m.cause }

// Origin says who does.
func (m *Moves) Origin() v1alpha1.Origin { return m.origin }

// Selectors are those of the user's Services that change.
func (m *Moves) Selectors() []Selector { return slices.Clone(m.selectors) }

// IdleDestinations says since when each fixed name has had no weight.
func (m *Moves) IdleDestinations() []v1alpha1.IdleDestination { return m.idle }

// Evictions are the pods to evict, in order.
func (m *Moves) Evictions() []*corev1.Pod { return slices.Clone(m.evictions) }

// RemovesOldRoute says to delete the kind of route object that the spec no longer has.
func (m *Moves) RemovesOldRoute() bool { return m.oldRoute.remove }

// RouteMovedAt is when the new kind of route object was seen to serve beside the old one.
func (m *Moves) RouteMovedAt() *metav1.MicroTime { return m.oldRoute.since }

// WorkloadScale has no Workload unless that is to be resized now.
func (m *Moves) WorkloadScale() Scale { return m.workload.scale }

// WorkloadDrain is the workload's pending scale-down, and whether it has just begun.
func (m *Moves) WorkloadDrain() (drain *v1alpha1.Drain, begun bool) {
	return m.workload.drain, m.workload.begun
}

// Confirmation tells whether the routers already serve these moves.
func (m *Moves) Confirmation() observe.Confirmation { return m.confirmation }

// Followup is what the moves that are held back wait for.
func (m *Moves) Followup() wait.Followup { return m.followup }
