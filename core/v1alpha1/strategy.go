package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Strategy is at most one way of releasing.
// +kubebuilder:validation:MaxProperties=1
type Strategy struct {
	// Canary moves requests step by step.
	Canary *CanaryStrategy `json:"canary,omitempty"`
	// BlueGreen starts the new revision beside the old and moves all requests at once.
	BlueGreen *BlueGreenStrategy `json:"blueGreen,omitempty"`
	// Batches replaces pods in batches.
	Batches *BatchesStrategy `json:"batches,omitempty"`
}

// ScaleDown says how long pods stay after their weight has left the router.
type ScaleDown struct {
	// ScaleDownDelaySeconds is how long pods stay after their weight has left the router. The default is 30. It needs a router or blueGreen.
	// +kubebuilder:validation:Minimum=0
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
	// AbortScaleDownDelaySeconds is the same for an aborted revision. The default is 30, and 0 keeps its pods.
	// +kubebuilder:validation:Minimum=0
	AbortScaleDownDelaySeconds *int32 `json:"abortScaleDownDelaySeconds,omitempty"`
	// ScaleDownDelayRevisionLimit is how many old revisions may wait out the delay. Older ones wait at most 10 seconds.
	// +kubebuilder:validation:Minimum=0
	ScaleDownDelayRevisionLimit *int32 `json:"scaleDownDelayRevisionLimit,omitempty"`
}

// CanaryStrategy moves requests step by step.
// +kubebuilder:validation:XValidation:rule="!has(self.steps) || (has(self.trafficRouting) && has(self.trafficRouting.maxTrafficWeight)) || self.steps.all(s, !has(s.setWeight) || s.setWeight <= 100.0)",message="setWeight is a percentage: use 0 to 100",fieldPath=".steps"
type CanaryStrategy struct {
	// Steps that a new revision goes through before it gets all requests.
	// +kubebuilder:validation:MaxItems=200
	Steps []CanaryStep `json:"steps,omitempty"`
	// MaxSurge is how many pods may exist beyond replicas, as a number or percentage, rounded up. Without a
	// router the default is 25%. With one it applies if it is set along with dynamicStableScale.
	// A restart replaces this many pods at a time.
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// MaxUnavailable is how many of replicas may be missing, as a number or percentage, rounded down.
	// Without a router the default is 25%. A restart uses it only if it is set.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// DynamicStableScale shrinks the stable revision as its weight falls. By default it keeps all its pods. It needs a router.
	DynamicStableScale bool `json:"dynamicStableScale,omitempty"`
	// MinPodsPerReplicaSet is the least pods of a revision that is sized for a weight, up to replicas. It needs a router.
	// +kubebuilder:validation:Minimum=0
	MinPodsPerReplicaSet *int32 `json:"minPodsPerReplicaSet,omitempty"`
	// ReplicaProgressThreshold lets a step finish before all its pods are ready.
	ReplicaProgressThreshold *ReplicaProgressThreshold `json:"replicaProgressThreshold,omitempty"`
	ScaleDown                `json:",inline"`

	// CanaryMetadata is put on the new revision's pods during a release, without restarting them.
	CanaryMetadata *traffic.Metadata `json:"canaryMetadata,omitempty"`
	// StableMetadata is put on the stable revision's pods, without restarting them.
	StableMetadata *traffic.Metadata `json:"stableMetadata,omitempty"`
	// AntiAffinity keeps new pods off the nodes of stable pods.
	AntiAffinity *AntiAffinity `json:"antiAffinity,omitempty"`
	// Analysis runs in the background during the steps.
	Analysis *BackgroundAnalysis `json:"analysis,omitempty"`

	// StableService is a Service of yours that is kept selecting the stable revision.
	StableService string `json:"stableService,omitempty"`
	// CanaryService is a Service of yours that is kept selecting the new revision.
	CanaryService string `json:"canaryService,omitempty"`
	// PingPong names two Services of yours that swap the stable and canary roles at each promotion.
	PingPong *PingPong `json:"pingPong,omitempty"`
	// TrafficRouting chooses a router other than Skipper, and orders managed routes.
	TrafficRouting *TrafficRouting `json:"trafficRouting,omitempty"`
}

// CanaryStep is exactly one action.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type CanaryStep struct {
	// SetWeight gives the new revision this percentage of requests: 0 to 100, in steps of 0.01.
	// +kubebuilder:validation:Minimum=0
	SetWeight *float64 `json:"setWeight,omitempty"`
	// Pause waits for a time, or for a promote.
	Pause *Pause `json:"pause,omitempty"`
	// SetCanaryScale sizes the new revision apart from its weight.
	SetCanaryScale *SetCanaryScale `json:"setCanaryScale,omitempty"`
	// SetHeaderRoute sends requests with certain headers to the new revision.
	SetHeaderRoute *traffic.HeaderRoute `json:"setHeaderRoute,omitempty"`
	// SetMirrorRoute copies requests to the new revision.
	SetMirrorRoute *traffic.MirrorRoute `json:"setMirrorRoute,omitempty"`
	// Analysis waits for an AnalysisRun to succeed.
	Analysis *RolloutAnalysis `json:"analysis,omitempty"`
	// Experiment runs temporary revisions.
	Experiment *Experiment `json:"experiment,omitempty"`
}

// Pause waits for a time, or for a promote.
type Pause struct {
	// Duration is seconds (30 or "30") or has units (500ms, 1h30m). Without it the step waits for a promote.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^([0-9]{1,9}|([0-9]{1,9}(\.[0-9]{1,9})?(ms|s|m|h)){1,4})$`
	// +kubebuilder:validation:XValidation:rule="type(self) == string || self >= 0",message="a duration cannot be negative"
	Duration *intstr.IntOrString `json:"duration,omitempty"`
}

// SetCanaryScale sizes the new revision in exactly one way.
// +kubebuilder:validation:XValidation:rule="[has(self.weight), has(self.replicas), has(self.matchTrafficWeight) && self.matchTrafficWeight].exists_one(set, set)",message="set exactly one of weight, replicas and matchTrafficWeight: true"
type SetCanaryScale struct {
	// Weight sizes it for this percentage of requests.
	// +kubebuilder:validation:Minimum=0
	Weight *float64 `json:"weight,omitempty"`
	// Replicas gives it this many pods.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	Replicas *int32 `json:"replicas,omitempty"`
	// MatchTrafficWeight sizes it by its weight again.
	MatchTrafficWeight bool `json:"matchTrafficWeight,omitempty"`
}

// ReplicaProgressThreshold lets a step finish before all its pods are ready.
// +kubebuilder:validation:XValidation:rule="self.type != 'Percent' || self.value <= 100",message="a percentage is at most 100",fieldPath=".value"
type ReplicaProgressThreshold struct {
	// Type is the unit of value.
	// +kubebuilder:validation:Enum=Percent;Pods
	Type string `json:"type"`
	// Value is how much of the step's size must be ready.
	// +kubebuilder:validation:Minimum=1
	Value int32 `json:"value"`
}

// PingPong names two Services that swap the stable and canary roles at each promotion.
type PingPong struct {
	// PingService is the first stable Service.
	// +kubebuilder:validation:MinLength=1
	PingService string `json:"pingService"`
	// PongService is the first canary Service.
	// +kubebuilder:validation:MinLength=1
	PongService string `json:"pongService"`
}

// AntiAffinity keeps new pods off the nodes of stable pods, in exactly one way.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type AntiAffinity struct {
	// Preferred keeps them apart where the scheduler can.
	Preferred *PreferredAntiAffinity `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
	// Required leaves a new pod pending until a node without stable pods has room.
	Required *RequiredAntiAffinity `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// PreferredAntiAffinity is a scheduling preference.
type PreferredAntiAffinity struct {
	// Weight of the preference.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	Weight int32 `json:"weight"`
}

// RequiredAntiAffinity is a scheduling rule.
type RequiredAntiAffinity struct{}

// BlueGreenStrategy starts the new revision beside the old and moves all requests at once.
type BlueGreenStrategy struct {
	// ActiveService is a Service of yours that selects the serving revision. With ingress, routegroup or
	// externalIngress it is optional.
	ActiveService string `json:"activeService,omitempty"`
	// PreviewService is a Service of yours that selects the new revision.
	PreviewService string `json:"previewService,omitempty"`
	// PreviewReplicaCount is the new revision's size until it is promoted. By default it has its full size.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	PreviewReplicaCount *int32 `json:"previewReplicaCount,omitempty"`
	// AutoPromotionEnabled is true by default. If false, the switch waits for a promote.
	AutoPromotionEnabled *bool `json:"autoPromotionEnabled,omitempty"`
	// AutoPromotionSeconds delays an automatic promotion, counted from when the preview is ready. It is ignored while autoPromotionEnabled is false.
	// +kubebuilder:validation:Minimum=0
	AutoPromotionSeconds int32 `json:"autoPromotionSeconds,omitempty"`
	// MaxUnavailable is how many pods a restart may take down before their replacements are ready. The default is 0.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	ScaleDown      `json:",inline"`

	// PrePromotionAnalysis must succeed before the switch.
	PrePromotionAnalysis *RolloutAnalysis `json:"prePromotionAnalysis,omitempty"`
	// PostPromotionAnalysis must succeed after the switch, or requests go back.
	PostPromotionAnalysis *RolloutAnalysis `json:"postPromotionAnalysis,omitempty"`
	// ActiveMetadata is put on the serving revision's pods, without restarting them.
	ActiveMetadata *traffic.Metadata `json:"activeMetadata,omitempty"`
	// PreviewMetadata is put on the new revision's pods until the switch.
	PreviewMetadata *traffic.Metadata `json:"previewMetadata,omitempty"`
	// AntiAffinity keeps new pods off the nodes of stable pods.
	AntiAffinity *AntiAffinity `json:"antiAffinity,omitempty"`
}
