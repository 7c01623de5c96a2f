package core

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// RolloutContainer is everything that is known about one Rollout. Decide changes none of it.
//
// Any object in it may be out of date, but none is older than the controller's own last write to it.
type RolloutContainer struct {
	Rollout *v1alpha1.Rollout
	Options Options
	// Invalid is what Validate finds in this generation of the spec.
	Invalid field.ErrorList
	// Live says that the objects were read from the API server just now.
	Live bool

	// The Rollout's children. Pods are only there if NeedsPods says so.
	ReplicaSets    []*appsv1.ReplicaSet
	Services       []*corev1.Service
	Autoscalers    []*autoscalingv2.HorizontalPodAutoscaler
	Pods           []*corev1.Pod
	ConfigMaps     []k8s.Object
	CredentialSets []k8s.Object
	AnalysisRuns   []*v1alpha1.AnalysisRun
	// AnalysisTemplates holds those that AnalysisTemplateRefs names, and those that they include.
	AnalysisTemplates analysis.Templates
	// Endpoints lists the names of the ready pods behind each Service, the user's included.
	Endpoints map[string][]string
	// Named holds those of the References that exist.
	Named map[Reference]k8s.Object

	Route RouteState
	// Hook is the latest answer to Decision.Hook.
	Hook *HookResult
	// Guard is the evidence for Decision.Guard, or nil if there is none yet.
	Guard *GuardReport

	// Problems are things that the spec asks for and the cluster refuses or lacks. They hold the release.
	Problems field.ErrorList
	// Failure is why a write has just failed, or has not taken effect.
	Failure string
	// TakenNames are names of ReplicaSets that turned out to be someone else's.
	TakenNames []string
}

// RouteState is what is known about the routers.
type RouteState struct {
	traffic.Observed
	// Leftover is true while a kind of route object exists that the spec no longer has.
	Leftover bool
	// LeftoverSplit is the weights in that object, by the revisions' own Services.
	LeftoverSplit traffic.Split
	// Confirmed is a plan that has been written and that every known router serves.
	Confirmed *traffic.Plan
	// Unconfirmed says why the last plan is not confirmed.
	Unconfirmed string
	// Caution is a doubt about the routes that holds nothing up. It ends the status message.
	Caution string
	// Cause is the Decision.Cause of the write that brought the observed weights about, if it is known.
	Cause string
}

// Decision is what to do about a Rollout now.
//
// It rests on observed state alone. Each write is safe whether or not the others succeed, and
// Status is true without them, so a pass may stop at any point.
type Decision struct {
	// Services are written before the Plan, which may name them.
	Services []k8s.Change
	// Plan is nil if the routers are to be left alone.
	Plan *traffic.Plan
	// Cause says what asked for the Plan's weights.
	Cause string
	// RemoveLeftover deletes the kind of route object that the spec no longer has.
	RemoveLeftover bool
	// Changes are all other writes, in order.
	Changes   []k8s.Change
	Evictions []*corev1.Pod
	// Hook is a call whose success is being waited for.
	Hook *HookCall
	// Guard is nil unless Skipper's metrics are to be read.
	Guard *GuardWatch

	Status v1alpha1.RolloutStatus
	// Events are to be recorded once Status is stored.
	Events []Event

	// AwaitsRouter asks for the Plan to be confirmed.
	AwaitsRouter bool
	// NeedsLiveView asks for another decision, on a Live container.
	NeedsLiveView bool
	// WakeAt is when a timer is due, or zero.
	WakeAt time.Time
}

// Event is a Kubernetes event about the Rollout.
type Event struct {
	Warning bool
	Reason  string
	Message string
}

// Event reasons that other packages act on.
const (
	ReasonTrafficSwitched    = "TrafficSwitched"
	ReasonTrafficNotSwitched = "TrafficNotSwitched"
)
