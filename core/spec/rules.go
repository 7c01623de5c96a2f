package spec

import (
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Routing is how requests find a revision.
type Routing int

// The routing modes.
const (
	// ByPodCount has no router: a revision's share is its share of the pods.
	ByPodCount Routing = iota
	// ByOwnServices gives weights to the revisions' own Services.
	ByOwnServices
	// ByFixedNames gives weights to a stable and a canary destination that select revisions in turn.
	ByFixedNames
	// ByActiveService gives everything to the revision that one Service selects.
	ByActiveService
)

// MaxReplicas is the most pods of one revision. It keeps one pod worth at least one unit of weight.
const MaxReplicas = 10000

// Rules is what the three strategies have in common, apart from their steps.
type Rules struct {
	Routing Routing
	// Subsets is nil unless the fixed names are Istio subsets.
	Subsets *Subsets
	// Quirks are those of the router that splits between fixed names.
	traffic.Quirks
	// AllOrNothing moves all of a desired weight or none of it.
	AllOrNothing bool
	ShrinkStable bool
	MinPods      int32
	// MaxSurge and MaxUnavailable are nil unless the user set them.
	MaxSurge, MaxUnavailable *intstr.IntOrString
	ScaleDown                v1alpha1.ScaleDown
	Threshold                *v1alpha1.ReplicaProgressThreshold

	StableMetadata, CanaryMetadata *traffic.Metadata
	AntiAffinity                   *v1alpha1.AntiAffinity
}

// RulesOf returns the rules of a Rollout's strategy.
func RulesOf(rollout *v1alpha1.Rollout, options Options) Rules {
	spec := &rollout.Spec
	var r Rules
	if len(BackendPorts(spec)) > 0 {
		r.Routing = ByOwnServices
	} else if router, path, subsets := trafficRouter(rollout, options); path != nil {
		r.Routing, r.Subsets = ByFixedNames, subsets
		if quirky, ok := router.(interface{ Quirks() traffic.Quirks }); ok {
			r.Quirks = quirky.Quirks()
		}
	}
	if canary := spec.Strategy.Canary; canary != nil {
		r.ShrinkStable = canary.DynamicStableScale
		r.MinPods = ptr.Deref(canary.MinPodsPerReplicaSet, 0)
		r.MaxSurge, r.MaxUnavailable = canary.MaxSurge, canary.MaxUnavailable
		r.ScaleDown, r.Threshold = canary.ScaleDown, canary.ReplicaProgressThreshold
		r.StableMetadata, r.CanaryMetadata, r.AntiAffinity = canary.StableMetadata, canary.CanaryMetadata, canary.AntiAffinity
	}
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		if r.Routing == ByPodCount {
			r.Routing = ByActiveService
		}
		r.AllOrNothing = true
		r.MaxUnavailable, r.ScaleDown = blueGreen.MaxUnavailable, blueGreen.ScaleDown
		r.StableMetadata, r.CanaryMetadata, r.AntiAffinity = blueGreen.ActiveMetadata, blueGreen.PreviewMetadata, blueGreen.AntiAffinity
	}
	if batches := spec.Strategy.Batches; batches != nil {
		r.ShrinkStable, r.ScaleDown = true, batches.ScaleDown
		if batches.RolloutStrategy == v1alpha1.DecreaseFirst {
			r.MaxSurge = ptr.To(intstr.FromInt32(0))
		}
	}
	return r
}

func (r Rules) weighted() bool {
	return r.Routing != ByPodCount
}

// CapsPods reports whether the user has limited the total number of pods during a release.
func (r Rules) CapsPods() bool {
	return r.MaxSurge != nil && (!r.weighted() || r.ShrinkStable)
}

// ScaleDownDelay is how long something stays after the router has stopped needing it.
func (r Rules) ScaleDownDelay() time.Duration {
	if !r.weighted() {
		return 0
	}
	return Seconds(r.ScaleDown.ScaleDownDelaySeconds, 30)
}

// KeepsAbortedPods reports whether an aborted revision's pods stay until the next release.
func (r Rules) KeepsAbortedPods() bool {
	return ptr.Equal(r.ScaleDown.AbortScaleDownDelaySeconds, ptr.To[int32](0))
}

var quarter = intstr.FromString("25%")

// Surge is how many pods may be added to a number of replicas: by default 3 to 10.
func (r Rules) Surge(replicas int32) int32 {
	return scaled(ptr.Deref(r.MaxSurge, quarter), replicas, true)
}

// Unavailable is how many of a number of replicas may be missing: by default 2 of 10.
func (r Rules) Unavailable(replicas int32) int32 {
	return scaled(ptr.Deref(r.MaxUnavailable, quarter), replicas, false)
}

// HasRoleMetadata reports whether pods are labelled or annotated by their revision's role.
func (r Rules) HasRoleMetadata() bool {
	return r.StableMetadata != nil || r.CanaryMetadata != nil
}

// RoleMetadata returns what pods in a role get, or nil.
func (r Rules) RoleMetadata(role Role) *traffic.Metadata {
	if role == CanaryRole {
		return r.CanaryMetadata
	}
	return r.StableMetadata
}

// scaled turns a count or percentage, which Validate has checked, into pods.
func scaled(value intstr.IntOrString, total int32, roundUp bool) int32 {
	pods, _ := intstr.GetScaledValueFromIntOrPercent(&value, int(total), roundUp)
	return int32(min(pods, MaxReplicas))
}

// Seconds returns an optional field of seconds as a duration.
func Seconds(value *int32, byDefault int32) time.Duration {
	return time.Duration(ptr.Deref(value, byDefault)) * time.Second
}

// ProgressDeadline is how long a release may wait for pods with none getting ready.
func ProgressDeadline(spec *v1alpha1.RolloutSpec) time.Duration {
	return Seconds(spec.ProgressDeadlineSeconds, 600)
}
