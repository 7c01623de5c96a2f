package v1alpha1

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
)

// TrafficTarget asks for a share of requests for one revision.
type TrafficTarget struct {
	// Revision is a hash, a revision number, the pods' app.kubernetes.io/version label, stable or latest.
	// It stays with the revision that it first meant, so a new image gets nothing until it is named.
	Revision intstr.IntOrString `json:"revision"`
	// Weight is relative to the others in the list; the result is rounded to 0.01%.
	// +kubebuilder:validation:Minimum=0
	Weight float64 `json:"weight"`
}

// TakeOver names a live Service that is not Ballast's. Ballast changes neither it nor its pods.
type TakeOver struct {
	// ServiceName is its name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	ServiceName string `json:"serviceName"`
	// ServicePort is the number or name of its port that requests go to.
	ServicePort intstr.IntOrString `json:"servicePort"`
}

// TakenOver stands in the place of a hash for the pods behind spec.takeOver. It is as long as one.
const TakenOver = "oldservice"

// ExternalIngress leaves routing to another controller.
type ExternalIngress struct {
	// BackendPort is the number or name of the Service port that status.traffic gives.
	BackendPort intstr.IntOrString `json:"backendPort"`
}

// ServiceSpec shapes the Service that each revision gets.
type ServiceSpec struct {
	// StableName is the name of one more Service, for callers inside the cluster. Ballast owns it, and points it at the
	// stable revision. It needs ports.
	// +kubebuilder:validation:MaxLength=63
	StableName string `json:"stableName,omitempty"`
	// Ports of the Service. By default they are the containers' ports.
	// +kubebuilder:validation:MaxItems=100
	Ports []corev1.ServicePort `json:"ports,omitempty"`
	// Metadata of the Service.
	Metadata traffic.Metadata `json:"metadata,omitempty,omitzero"`
}

// Lifecycle says what becomes of revisions that spec.traffic gives nothing.
type Lifecycle struct {
	// ScaledownTTLSeconds is how long such a revision keeps its pods. The default is 300.
	// +kubebuilder:validation:Minimum=0
	ScaledownTTLSeconds *int32 `json:"scaledownTTLSeconds,omitempty"`
}

// Autoscaler gives each revision its own HorizontalPodAutoscaler.
// +kubebuilder:validation:XValidation:rule="!has(self.minReplicas) || self.minReplicas <= self.maxReplicas",message="minReplicas must not exceed maxReplicas",fieldPath=".minReplicas"
type Autoscaler struct {
	// MinReplicas is the least pods of each revision. The default is 1.
	// +kubebuilder:validation:Minimum=1
	MinReplicas *int32 `json:"minReplicas,omitempty"`
	// MaxReplicas is the most pods of each revision.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	MaxReplicas int32 `json:"maxReplicas"`
	// Metrics as in autoscaling/v2. In their text, $(REVISION_NAME), $(REVISION_HASH) and
	// $(REVISION_WEIGHT) stand for the revision's Service name, hash and weight in percent.
	// +kubebuilder:validation:MaxItems=20
	Metrics []autoscalingv2.MetricSpec `json:"metrics,omitempty"`
	// Behavior as in autoscaling/v2.
	Behavior *autoscalingv2.HorizontalPodAutoscalerBehavior `json:"behavior,omitempty"`
	// Metadata of the autoscalers, such as annotations for a metrics adapter. Annotations may use the
	// same variables as metrics.
	Metadata traffic.Metadata `json:"metadata,omitempty,omitzero"`
	// Prescaling grows a revision before its weight rises.
	Prescaling *Prescaling `json:"prescaling,omitempty"`
}

// Prescaling raises a revision's autoscaler minimum to what its coming weight needs.
type Prescaling struct {
	// Enabled is true by default. Without prescaling, a revision gets its weight once the pods it has are ready.
	Enabled *bool `json:"enabled,omitempty"`
	// ResetDelaySeconds is how long the raised minimum stays after the weight has arrived. The default is 600.
	// +kubebuilder:validation:Minimum=0
	ResetDelaySeconds *int32 `json:"resetDelaySeconds,omitempty"`
}

// ConfigurationResource is exactly one object that belongs to a revision.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type ConfigurationResource struct {
	// ConfigMapRef adopts a ConfigMap, which is deleted with the last revision that uses it.
	ConfigMapRef *NameRef `json:"configMapRef,omitempty"`
	// SecretRef adopts a Secret, which is deleted with the last revision that uses it.
	SecretRef *NameRef `json:"secretRef,omitempty"`
	// ConfigMap is versioned with the revision: changing it starts a release.
	ConfigMap *InlineConfigMap `json:"configMap,omitempty"`
	// PlatformCredentialsSet creates that resource, for the application in the Rollout's application label.
	PlatformCredentialsSet *PlatformCredentialsSet `json:"platformCredentialsSet,omitempty"`
}

// NameRef names an object in the Rollout's namespace.
type NameRef struct {
	// Name of the object.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// InlineConfigMap is a ConfigMap that is versioned with the revision.
type InlineConfigMap struct {
	// Name is what the pod template calls it. The ConfigMap gets a suffix, and the pods' references follow.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=200
	Name string `json:"name"`
	// Data of the ConfigMap.
	Data map[string]string `json:"data,omitempty"`
}

// PlatformCredentialsSet asks for a zalando.org/v1 PlatformCredentialsSet.
type PlatformCredentialsSet struct {
	// Name of the resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Tokens by name.
	Tokens map[string]Token `json:"tokens,omitempty"`
}

// Token is one token of a PlatformCredentialsSet.
type Token struct {
	// Privileges that the token grants.
	Privileges []string `json:"privileges,omitempty"`
}
