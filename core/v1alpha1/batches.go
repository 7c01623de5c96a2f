package v1alpha1

import "k8s.io/apimachinery/pkg/util/intstr"

// BatchesStrategy replaces pods in batches. With a router, the weights follow the batches.
// +kubebuilder:validation:XValidation:rule="has(self.rolloutBatches) != has(self.numBatches)",message="set either rolloutBatches or numBatches"
type BatchesStrategy struct {
	// RolloutStrategy is IncreaseFirst (the default: a batch's new pods are ready before old ones go) or
	// DecreaseFirst (old pods go first; only without a router).
	// +kubebuilder:validation:Enum=IncreaseFirst;DecreaseFirst
	RolloutStrategy string `json:"rolloutStrategy,omitempty"`
	// RolloutBatches lists the batches. The last one always reaches replicas.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	RolloutBatches []Batch `json:"rolloutBatches,omitempty"`
	// NumBatches splits replicas evenly, with the larger batches last.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	NumBatches *int32 `json:"numBatches,omitempty"`
	// BatchPartition is the last batch that may run, counted from 0. Raise it to approve more. By default all run.
	// +kubebuilder:validation:Minimum=0
	BatchPartition *int32 `json:"batchPartition,omitempty"`
	// RolloutWebhooks are called before the first batch, and after a promotion or an abort.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:XValidation:rule="self.all(h, h.type in ['initialize-rollout', 'finalize-rollout'])",message="use type initialize-rollout or finalize-rollout here; the others belong to a batch"
	RolloutWebhooks []Webhook `json:"rolloutWebhooks,omitempty"`
	ScaleDown       `json:",inline"`
}

// DecreaseFirst is the RolloutStrategy that removes old pods before it starts new ones.
const DecreaseFirst = "DecreaseFirst"

// Batch is one increment of the new revision.
type Batch struct {
	// Replicas is how many pods this batch adds, as a number or a percentage of replicas, rounded up.
	// The last batch may leave it out.
	Replicas *intstr.IntOrString `json:"replicas,omitempty"`
	// MaxUnavailable is how many of the new revision's pods may be unready when the batch ends, as a number or a percentage of replicas, rounded down. The default is 0.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	// BatchRolloutWebhooks are called before and after the batch.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:XValidation:rule="self.all(h, h.type in ['pre-batch-rollout', 'post-batch-rollout'])",message="use type pre-batch-rollout or post-batch-rollout here; the others belong to rolloutWebhooks"
	BatchRolloutWebhooks []Webhook `json:"batchRolloutWebhooks,omitempty"`
}

// HookType says when a Webhook is called.
// +kubebuilder:validation:Enum=initialize-rollout;finalize-rollout;pre-batch-rollout;post-batch-rollout
type HookType string

// The moments at which hooks are called.
const (
	InitializeRollout HookType = "initialize-rollout"
	FinalizeRollout   HookType = "finalize-rollout"
	PreBatchRollout   HookType = "pre-batch-rollout"
	PostBatchRollout  HookType = "post-batch-rollout"
)

// Webhook is an HTTP call that must succeed before the release goes on. It is repeated every 5 seconds until it does.
type Webhook struct {
	// Type says when it is called.
	Type HookType `json:"type"`
	// Name identifies it in status.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// URL to call.
	// +kubebuilder:validation:Pattern=`^https?://`
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`
	// Method is POST by default.
	// +kubebuilder:validation:Enum=GET;POST;PUT;PATCH;DELETE
	Method string `json:"method,omitempty"`
	// ExpectedStatus lists the status codes that mean success. By default any up to 202 does.
	// +kubebuilder:validation:MaxItems=20
	ExpectedStatus []int32 `json:"expectedStatus,omitempty"`
	// Metadata is passed on in the request body.
	Metadata map[string]string `json:"metadata,omitempty"`
	// TimeoutSeconds limits one call. The default is 10.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
}
