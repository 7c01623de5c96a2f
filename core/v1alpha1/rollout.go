package v1alpha1

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Rollout runs an application and releases each new version of it by shifting request weights.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=bro,categories=ballast
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.HPAReplicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name=Desired,type=integer,JSONPath=`.status.desiredReplicas`
// +kubebuilder:printcolumn:name=Up-to-date,type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name=Available,type=integer,JSONPath=`.status.availableReplicas`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what the user wants. The controller never writes it.
	Spec RolloutSpec `json:"spec"`
	// Status is where the release stands, and where commands such as promote and abort are written.
	// +kubebuilder:default={observedGeneration: 0}
	Status RolloutStatus `json:"status,omitempty,omitzero"`

	// DecodeError says why the spec or status could not be read in full. Such a Rollout must not be written back.
	DecodeError string `json:"-"`
}

// UnmarshalJSON keeps a value that does not decode from failing a whole list or watch: it sets DecodeError instead.
func (r *Rollout) UnmarshalJSON(data []byte) error {
	type plain Rollout
	*r = Rollout{}
	err := json.Unmarshal(data, (*plain)(r))
	if err == nil {
		if canary := r.Spec.Strategy.Canary; canary != nil {
			canary.Steps = slices.Clone(canary.Steps) // decoding leaves spare room, and steps are much of a cached Rollout
		}
		return nil
	}
	*r = Rollout{DecodeError: err.Error()}
	head := struct {
		*metav1.TypeMeta
		Metadata *metav1.ObjectMeta `json:"metadata"`
	}{&r.TypeMeta, &r.ObjectMeta}
	if headErr := json.Unmarshal(data, &head); headErr != nil {
		return errors.Join(err, headErr)
	}
	// The status may be the part at fault; then whatever decodes of it is the best there is.
	_ = json.Unmarshal(data, &struct {
		Status *RolloutStatus `json:"status"`
	}{&r.Status})
	return nil
}

// RolloutList is a list of Rollouts.
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Rollout `json:"items"`
}

// RolloutSpec is what the user wants.
//
// +kubebuilder:validation:XValidation:rule="has(self.template) != has(self.workloadRef)",message="set either template or workloadRef"
// +kubebuilder:validation:XValidation:rule="has(self.selector) || has(self.workloadRef)",message="set selector to labels that the template has",fieldPath=".selector"
// +kubebuilder:validation:XValidation:rule="!has(self.externalIngress) || !(has(self.ingress) || has(self.routegroup))",message="externalIngress leaves routing to another controller: remove it, or ingress and routegroup",fieldPath=".externalIngress"
// +kubebuilder:validation:XValidation:rule="!has(self.traffic) || has(self.ingress) || has(self.routegroup) || has(self.externalIngress)",message="traffic needs ingress, routegroup or externalIngress",fieldPath=".traffic"
// +kubebuilder:validation:XValidation:rule="!has(self.autoscaler) || !has(oldSelf.autoscaler) || self.replicas in [1, oldSelf.replicas] || self.autoscaler != oldSelf.autoscaler || (has(self.template) && has(oldSelf.template) && self.template != oldSelf.template)",message="the autoscaler chooses the size, so this would change nothing: set autoscaler.minReplicas or maxReplicas",fieldPath=".replicas"
// +kubebuilder:validation:XValidation:rule="!has(self.takeOver) || has(self.ingress) || has(self.routegroup)",message="takeOver needs ingress or routegroup",fieldPath=".takeOver"
type RolloutSpec struct {
	// Replicas is how many pods all of the traffic needs. With an autoscaler it is only the first size.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	Replicas *int32 `json:"replicas,omitempty"`
	// Selector must match the template's labels. Autoscalers find the pods by it. It is required unless there is a workloadRef.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Template describes the pods. Changing it starts a release.
	Template *corev1.PodTemplateSpec `json:"template,omitempty"`
	// WorkloadRef takes the template and selector from another object and follows its changes.
	WorkloadRef *WorkloadRef `json:"workloadRef,omitempty"`
	// Strategy says how a new revision takes over. By default it does so as fast as its pods get ready.
	Strategy Strategy `json:"strategy,omitempty,omitzero"`

	// Ingress routes requests through a Skipper Ingress that Ballast owns.
	Ingress *traffic.IngressSpec `json:"ingress,omitempty"`
	// RouteGroup routes requests through a Skipper RouteGroup that Ballast owns.
	RouteGroup *traffic.RouteGroupSpec `json:"routegroup,omitempty"`
	// ExternalIngress leaves routing to another controller, which reads status.traffic.
	ExternalIngress *ExternalIngress `json:"externalIngress,omitempty"`
	// Service shapes the Service that each revision gets.
	Service *ServiceSpec `json:"service,omitempty"`
	// TakeOver names the Service that serves today. Its pods stand as stable for the first release.
	TakeOver *TakeOver `json:"takeOver,omitempty"`
	// Traffic sets the desired weights directly. While it is set, the steps wait.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:XValidation:rule="self.exists(t, t.weight > 0.0)",message="give at least one revision a weight above 0, or remove traffic"
	Traffic []TrafficTarget `json:"traffic,omitempty"`
	// Stickiness keeps a client on its revision.
	Stickiness *traffic.Stickiness `json:"stickiness,omitempty"`

	// MinReadyPercent lets fewer ready pods carry a weight: at 80, 4 carry a weight that needs 5. The default is 100. It needs a router or blueGreen.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	MinReadyPercent *int32 `json:"minReadyPercent,omitempty"`
	// MinReadySeconds is how long a pod must have been ready before it counts. It must be below progressDeadlineSeconds.
	// +kubebuilder:validation:Minimum=0
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`
	// DrainSeconds is how long a container without a preStop hook keeps serving after its pod is deleted.
	// It is added to the grace period. The default is 10, and 0 turns it off.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=3600
	DrainSeconds *int32 `json:"drainSeconds,omitempty"`

	// Autoscaler gives each revision its own HorizontalPodAutoscaler.
	Autoscaler *Autoscaler `json:"autoscaler,omitempty"`
	// Lifecycle says what becomes of revisions to which spec.traffic gives no weight.
	Lifecycle *Lifecycle `json:"lifecycle,omitempty"`
	// ConfigurationResources live and die with the revisions that use them.
	// +kubebuilder:validation:MaxItems=32
	ConfigurationResources []ConfigurationResource `json:"configurationResources,omitempty"`
	// RevisionHistoryLimit is how many revisions without pods are kept for rolling back. The default is 10.
	// +kubebuilder:validation:Minimum=0
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	// RollbackWindow lets a return to a recent revision skip the steps.
	RollbackWindow *RollbackWindow `json:"rollbackWindow,omitempty"`

	// Paused holds the release where it is and keeps a new template from starting. Scaling and aborting still work.
	Paused bool `json:"paused,omitempty"`
	// ProgressDeadlineSeconds is how long Ballast waits for pods, with none getting ready, before the
	// Rollout is Degraded. The default is 600.
	// +kubebuilder:validation:Minimum=1
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`
	// ProgressDeadlineAbort aborts a release that passes the deadline.
	ProgressDeadlineAbort bool `json:"progressDeadlineAbort,omitempty"`
	// RestartAt replaces, from that time on, all pods created before it.
	RestartAt *metav1.Time `json:"restartAt,omitempty"`
	// Follows names Rollouts of this namespace. A release never gets ahead of theirs of the same
	// app.kubernetes.io/version, and is aborted when one of them is.
	// +kubebuilder:validation:MaxItems=10
	// +listType=map
	// +listMapKey=name
	Follows []Leader `json:"follows,omitempty"`

	// Guard compares a new revision's errors and latency with stable's, and aborts a release that is worse.
	Guard *Guard `json:"guard,omitempty"`
	// Analysis limits how many finished AnalysisRuns are kept.
	Analysis *AnalysisRunStrategy `json:"analysis,omitempty"`

	// Notifications lists who is told how releases go, in place of the controller's --notify. With [] nobody is.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +listMapKey=secretName
	// +kubebuilder:validation:MaxItems=10
	Notifications []Receiver `json:"notifications,omitzero"`
}

// Leader is a Rollout that another follows.
type Leader struct {
	// Name of the Rollout.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// RollbackWindow lets a return to a recent revision skip the steps.
type RollbackWindow struct {
	// Revisions is how many revisions before stable count as recent.
	// +kubebuilder:validation:Minimum=0
	Revisions int32 `json:"revisions"`
}

// WorkloadRef names an object in the Rollout's namespace that holds a pod template.
// +kubebuilder:validation:XValidation:rule="!has(self.apiVersion) || self.apiVersion == (self.kind == 'PodTemplate' ? 'v1' : 'apps/v1')",message="apiVersion is v1 for a PodTemplate and apps/v1 otherwise",fieldPath=".apiVersion"
// +kubebuilder:validation:XValidation:rule="self.kind != 'PodTemplate' || !has(self.scaleDown) || self.scaleDown == 'never'",message="a PodTemplate has no pods: remove scaleDown",fieldPath=".scaleDown"
type WorkloadRef struct {
	// APIVersion of the object.
	APIVersion string `json:"apiVersion,omitempty"`
	// Kind of the object.
	// +kubebuilder:validation:Enum=Deployment;ReplicaSet;PodTemplate
	Kind string `json:"kind"`
	// Name of the object.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// ScaleDown says when the object's own pods go: never (the default), onsuccess (once the Rollout has
	// all its pods) or progressively (as it gets them). Deleting the Rollout brings them back.
	// +kubebuilder:validation:Enum=never;onsuccess;progressively
	ScaleDown string `json:"scaleDown,omitempty"`
}

// Values of WorkloadRef.ScaleDown.
const (
	ScaleDownNever         = "never"
	ScaleDownOnSuccess     = "onsuccess"
	ScaleDownProgressively = "progressively"
)

// RevisionSource is the part of a spec that makes a revision: two equal sources are the same revision.
type RevisionSource struct {
	Template   corev1.PodTemplateSpec `json:"template"`
	ConfigMaps []InlineConfigMap      `json:"configMaps,omitempty"`
}
