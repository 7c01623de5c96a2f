package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Phase sums up a Rollout in one word.
type Phase string

// The phases of a Rollout.
const (
	Healthy     Phase = "Healthy"
	Progressing Phase = "Progressing"
	Paused      Phase = "Paused"
	Degraded    Phase = "Degraded"
)

// Condition types. The last three follow kstatus.
const (
	ConditionInvalidSpec    = "InvalidSpec"
	ConditionAvailable      = "Available"
	ConditionProgressing    = "Progressing"
	ConditionReplicaFailure = "ReplicaFailure"
	ConditionPaused         = "Paused"
	ConditionCompleted      = "Completed"
	ConditionHealthy        = "Healthy"
	ConditionReady          = "Ready"
	ConditionReconciling    = "Reconciling"
	ConditionStalled        = "Stalled"
)

// Reasons of the conditions that follow from the phase.
const (
	// ReasonHeldByTraffic says that spec.traffic keeps requests from the latest revision.
	ReasonHeldByTraffic = "HeldByTraffic"
	// ReasonFrozen says that a Freeze holds the release.
	ReasonFrozen = "Frozen"
	// ReasonBehindLeader says that it waits for a Rollout in spec.follows, and ReasonCannotFollow that one is missing or in a cycle.
	ReasonBehindLeader = "BehindLeader"
	ReasonCannotFollow = "CannotFollow"
	// ReasonTryingRoute lasts until a change of the route has been shown to work.
	ReasonTryingRoute = "TryingRoute"
	// ReasonInvalidSpec lasts until an edit.
	ReasonInvalidSpec = "InvalidSpec"
)

// RolloutStatus is where the release stands.
type RolloutStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// WorkloadObservedGeneration is the same for the object in workloadRef.
	WorkloadObservedGeneration int64 `json:"workloadObservedGeneration,omitempty"`
	// Phase is Healthy, Progressing, Paused or Degraded.
	Phase Phase `json:"phase,omitempty"`
	// Message says what is being waited for, or what is wrong.
	Message string `json:"message,omitempty"`
	// Conditions give the phase in detail. Ready, Reconciling and Stalled follow kstatus.
	// +listType=atomic
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// CurrentPodHash is the latest revision.
	CurrentPodHash string `json:"currentPodHash,omitempty"`
	// StableRS is the hash of the revision that an abort returns to.
	StableRS string `json:"stableRS,omitempty"`
	// PreviousStableRS is the hash of the stable revision before that.
	PreviousStableRS string `json:"previousStableRS,omitempty"`
	// CollisionCount goes into new hashes, to get past a name that is taken.
	CollisionCount int32 `json:"collisionCount,omitempty"`
	// CurrentStepHash identifies the steps. When they change, a release starts again at the first.
	CurrentStepHash string `json:"currentStepHash,omitempty"`
	// CurrentStepIndex is the step under way, from 0. After the last it equals the number of steps.
	// +kubebuilder:validation:Minimum=0
	CurrentStepIndex *int32 `json:"currentStepIndex,omitempty"`
	// Attempt counts starts of the steps: each new template, change of steps and retry.
	Attempt int32 `json:"attempt,omitempty"`

	// PauseConditions say why the controller has paused. Clearing them promotes one step.
	PauseConditions []PauseCondition `json:"pauseConditions,omitempty"`
	// ControllerPause is true from when the controller pauses until it has seen the promote.
	ControllerPause bool `json:"controllerPause,omitempty"`
	// PauseReason is the pause that a promote passes, while controllerPause is true.
	PauseReason PauseReason `json:"pauseReason,omitempty"`
	// LastWaitedAt is the revision, attempt, step and pause at which a release last waited for a person, so that receivers are told once.
	LastWaitedAt string `json:"lastWaitedAt,omitempty"`
	// Abort returns all requests to stable when set, and retries when cleared.
	Abort bool `json:"abort,omitempty"`
	// AbortedAt is when the controller saw the abort.
	AbortedAt *metav1.Time `json:"abortedAt,omitempty"`
	// AbortMessage says why the release was aborted.
	AbortMessage string `json:"abortMessage,omitempty"`
	// PromoteFull skips the remaining steps when set.
	PromoteFull bool `json:"promoteFull,omitempty"`
	// RolledBackFrom is the hash of the revision that a rollback has left, until another template is released.
	RolledBackFrom string `json:"rolledBackFrom,omitempty"`
	// Command is one that waits for the controller, which carries it out or refuses it, and moves it to commands.
	Command *Command `json:"command,omitempty"`
	// Origin says who or what has asked for the desired weights.
	Origin Origin `json:"origin,omitempty,omitzero"`
	// Freeze is the one that holds the release.
	Freeze *RolloutFreeze `json:"freeze,omitempty"`
	// FreezePass is there from a pass-freeze until its release is over.
	FreezePass *FreezePass `json:"freezePass,omitempty"`

	// DesiredReplicas is how many pods all requests need: spec.replicas, or what the autoscalers have chosen.
	DesiredReplicas *int32 `json:"desiredReplicas,omitempty"`
	// Replicas counts the pods of all revisions.
	Replicas int32 `json:"replicas,omitempty"`
	// UpdatedReplicas counts the pods of the latest revision.
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// ReadyReplicas counts the ready pods of all revisions.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// AvailableReplicas counts those that have been ready for minReadySeconds.
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// HPAReplicas is the size that the scale subresource reports. It leaves out the extra pods of a release.
	HPAReplicas int32 `json:"HPAReplicas,omitempty"`
	// Selector is the label selector that the scale subresource reports.
	Selector string `json:"selector,omitempty"`

	// Traffic lists the live revisions, oldest first.
	Traffic []RevisionTraffic `json:"traffic,omitempty"`
	// RevisionHosts lists the hosts that reach one revision alone. There are some if the controller runs with --cluster-domain.
	// +listType=atomic
	RevisionHosts []RevisionHosts `json:"revisionHosts,omitempty"`
	// Sources holds, by hash, the templates of serving revisions that only their ReplicaSets would have otherwise.
	Sources map[string]string `json:"sources,omitempty"`
	// History holds the latest 20 traffic switches, oldest first.
	History []TrafficSwitch `json:"history,omitempty"`
	// Releases holds the latest 50 releases and rollbacks, oldest first.
	// +listType=atomic
	Releases []Release `json:"releases,omitempty"`
	// Commands holds the latest 20 uses of a steering verb, oldest first.
	// +listType=atomic
	Commands []Command `json:"commands,omitempty"`

	// ManualTraffic is true while spec.traffic sets the weights.
	ManualTraffic bool `json:"manualTraffic,omitempty"`
	// TrafficNames says which revisions the names in spec.traffic stand for.
	TrafficNames *TrafficNames `json:"trafficNames,omitempty"`
	// TrafficPredatesRetry is true from a retry until spec.traffic is edited. The latest revision then gets no more than at its first step.
	TrafficPredatesRetry bool `json:"trafficPredatesRetry,omitempty"`
	// HandoverWeight is what the latest revision had when spec.traffic was removed. The steps give it no less.
	HandoverWeight float64 `json:"handoverWeight,omitempty"`
	// PausedWeight is what the latest revision had when the release was held. It gets no more until that ends.
	PausedWeight *float64 `json:"pausedWeight,omitempty"`
	// BatchReplicas is the size that an autoscaled Rollout had when its release in batches began. Their weights are shares of it.
	BatchReplicas int32 `json:"batchReplicas,omitempty"`
	// WaitingForPodsSince starts the progress deadline. Progress resets it.
	WaitingForPodsSince *metav1.MicroTime `json:"waitingForPodsSince,omitempty"`
	// WithoutWeightSince is since when the new code has lacked the weight or pods that the release asks for. Timed pauses,
	// experiments and the guard's wait for data stand still meanwhile.
	WithoutWeightSince *metav1.MicroTime `json:"withoutWeightSince,omitempty"`
	// RouteMovedAt is when a new kind of route object began to serve beside the old one.
	RouteMovedAt *metav1.MicroTime `json:"routeMovedAt,omitempty"`
	// WorkloadDrain is the pending scale-down of the object in workloadRef.
	WorkloadDrain *Drain `json:"workloadDrain,omitempty"`
	// ExperimentStartedAt is when all revisions of the current experiment were serving.
	ExperimentStartedAt *metav1.MicroTime `json:"experimentStartedAt,omitempty"`
	// SteeredServices are the Services of yours whose selector Ballast sets, or has yet to give back.
	// +kubebuilder:validation:items:MaxLength=253
	SteeredServices []string `json:"steeredServices,omitempty"`
	// RestartedAt is the last spec.restartAt that has been carried out.
	RestartedAt *metav1.Time `json:"restartedAt,omitempty"`

	// Canary holds what only the canary strategy has.
	Canary CanaryStatus `json:"canary,omitempty,omitzero"`
	// Batches holds what only the batches strategy has.
	Batches *BatchesStatus `json:"batches,omitempty"`
	// AnalysisRuns lists the runs of the current release.
	AnalysisRuns []RolloutAnalysisRunStatus `json:"analysisRuns,omitempty"`
	// Guard is the guard's evidence about the current release.
	Guard *GuardStatus `json:"guard,omitempty"`
}

// PauseReason says why the controller has paused.
type PauseReason string

// The reasons for a pause.
const (
	CanaryPauseStep         PauseReason = "CanaryPauseStep"
	BlueGreenPause          PauseReason = "BlueGreenPause"
	InconclusiveAnalysisRun PauseReason = "InconclusiveAnalysisRun"
	InconclusiveExperiment  PauseReason = "InconclusiveExperiment"
	GuardHasNoData          PauseReason = "GuardHasNoData"
)

// PauseCondition is one reason for a pause.
type PauseCondition struct {
	// Reason is CanaryPauseStep, BlueGreenPause, InconclusiveAnalysisRun, InconclusiveExperiment or GuardHasNoData.
	Reason PauseReason `json:"reason"`
	// StartTime is when it began.
	StartTime metav1.MicroTime `json:"startTime"`
}

// TrafficNames keeps the names in spec.traffic from moving to a new image.
type TrafficNames struct {
	// Hash identifies spec.traffic.
	Hash string `json:"hash"`
	// Revisions has the hash of a revision for each name.
	Revisions map[string]string `json:"revisions,omitempty"`
}

// RevisionHosts are one revision's own.
type RevisionHosts struct {
	// Revision is its number.
	Revision int64 `json:"revision"`
	// PodTemplateHash is its hash.
	PodTemplateHash string `json:"podTemplateHash"`
	// Version is its pods' app.kubernetes.io/version label.
	Version string `json:"version,omitempty"`
	// Hosts reach it whatever its weight.
	// +listType=atomic
	Hosts []string `json:"hosts"`
}

// RevisionTraffic is one live revision.
type RevisionTraffic struct {
	// Revision is its number.
	Revision int64 `json:"revision"`
	// PodTemplateHash is its hash.
	PodTemplateHash string `json:"podTemplateHash"`
	// Version is its pods' app.kubernetes.io/version label.
	Version string `json:"version,omitempty"`
	// Experiment is the experiment template that it runs, if it is temporary.
	Experiment string `json:"experiment,omitempty"`
	// ServiceName is the Service through which it gets its weight.
	ServiceName string `json:"serviceName,omitempty"`
	// ServicePort is that Service's port.
	ServicePort intstr.IntOrString `json:"servicePort,omitempty,omitzero"`
	// DesiredWeight is the percentage of requests that it should get.
	DesiredWeight float64 `json:"desiredWeight"`
	// Weight is the percentage that the route gives it. Without a router, it is its share of the ready pods.
	Weight float64 `json:"weight"`
	// Replicas is how many pods it should have.
	Replicas int32 `json:"replicas,omitempty"`
	// ReadyReplicas is how many can take requests.
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// AwaitsEndpoints says that not every Skipper has shown its pods yet. Until then it gets no weight or route.
	AwaitsEndpoints bool `json:"awaitsEndpoints,omitempty"`
	// NoTrafficSince is when spec.traffic stopped giving it weight.
	NoTrafficSince *metav1.MicroTime `json:"noTrafficSince,omitempty"`
	// Drain is its pending scale-down.
	Drain *Drain `json:"drain,omitempty"`
	// Failovers is set for a new revision that has lately lost all its ready pods.
	Failovers *Failovers `json:"failovers,omitempty"`
}

// Failovers is how often a revision has lost its weight for want of pods. From the second time on, it must stay ready for a while to get it back.
type Failovers struct {
	// Count starts again after ten minutes with a ready pod.
	// +kubebuilder:validation:Minimum=0
	Count int32 `json:"count"`
	// ReadySince is since when it has had a ready pod again.
	ReadySince *metav1.MicroTime `json:"readySince,omitempty"`
}

// Drain is a scale-down that waits out its delay.
type Drain struct {
	// Replicas is the size after it.
	Replicas int32 `json:"replicas"`
	// Since is when the router was seen to need no more than that.
	Since metav1.MicroTime `json:"since"`
}

// CanaryStatus holds what only the canary strategy has.
type CanaryStatus struct {
	// StablePingPong is ping or pong: the Service that is stable now.
	StablePingPong string `json:"stablePingPong,omitempty"`
	// Idle lists the router's fixed destinations that have no weight. One selects another revision only once it has drained.
	Idle []IdleDestination `json:"idle,omitempty"`
}

// IdleDestination is a Service or subset that gets no requests.
type IdleDestination struct {
	// Name of the Service or subset.
	Name string `json:"name"`
	// Selects is the hash of the revision that it selects.
	Selects string `json:"selects,omitempty"`
	// Since is when the router was seen to give it no weight. For the stable one it restarts with a new revision.
	Since metav1.MicroTime `json:"since"`
}

// BatchesStatus holds what only the batches strategy has.
type BatchesStatus struct {
	// CurrentBatch is the batch under way, from 0.
	CurrentBatch int32 `json:"currentBatch"`
	// FinalizeHooksDone counts the finalize-rollout hooks that have succeeded.
	// +kubebuilder:validation:Minimum=0
	FinalizeHooksDone int32 `json:"finalizeHooksDone,omitempty"`
}
