package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Freeze holds the releases that it selects. Scaling, failover, aborts and rollbacks go on.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,path=freezes
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Active,type=boolean,JSONPath=`.status.active`
// +kubebuilder:printcolumn:name=Until,type=string,JSONPath=`.status.until`
// +kubebuilder:printcolumn:name=Next,type=string,JSONPath=`.status.next`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.spec.reason`
// +kubebuilder:printcolumn:name=Problem,type=string,JSONPath=`.status.problem`
type Freeze struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which releases are held, and when.
	Spec FreezeSpec `json:"spec"`
	// Status only informs. Each Rollout goes by the spec.
	Status FreezeStatus `json:"status,omitempty,omitzero"`

	// DecodeError says why the object could not be read.
	DecodeError string `json:"-"`
}

// UnmarshalJSON keeps a value that does not decode from failing a whole list or watch: it sets DecodeError instead.
func (f *Freeze) UnmarshalJSON(data []byte) (err error) {
	*f = Freeze{}
	f.DecodeError, err = decodeParts(data, &f.TypeMeta, &f.ObjectMeta, &f.Spec, &f.Status)
	return err
}

// FreezeList is a list of Freezes.
// +kubebuilder:object:root=true
type FreezeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Freeze `json:"items"`
}

// FreezeSpec says which releases are held, and when. With no selector it holds all, and with no times until it is deleted.
// +kubebuilder:validation:XValidation:rule="!has(self.from) || !has(self.until) || self.from < self.until",message="it would never hold: set until to a time after from",fieldPath=".until"
type FreezeSpec struct {
	// Selector picks Rollouts by their own labels.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// NamespaceSelector picks them by the labels of their namespace. With both selectors, both must match.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Reason is shown by every release that is held.
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
	// From is when it begins. The default is at once.
	From *metav1.Time `json:"from,omitempty"`
	// Until is when it ends.
	Until *metav1.Time `json:"until,omitempty"`
	// Schedules limit it to recurring windows, between from and until.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	Schedules []FreezeSchedule `json:"schedules,omitempty"`
}

// FreezeSchedule is a recurring window. One that cannot be read holds all the time.
type FreezeSchedule struct {
	// Cron says when each window begins, in the five fields of a CronJob's schedule: "0 16 * * FRI".
	// +kubebuilder:validation:MaxLength=256
	Cron string `json:"cron"`
	// Duration is how long it lasts on the zone's wall clock, in the units s, m and h: 64h.
	// +kubebuilder:validation:MaxLength=32
	Duration string `json:"duration"`
	// TimeZone is a name such as Europe/Berlin. The default is UTC.
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`
}

// FreezeStatus says whether a Freeze holds now.
type FreezeStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Active is true while it holds.
	// +optional
	Active bool `json:"active"`
	// Until is when it stops holding, if it holds and has an end.
	Until *metav1.Time `json:"until,omitempty"`
	// Next is when it begins to hold, if it does not now and will.
	Next *metav1.Time `json:"next,omitempty"`
	// Problem says what is wrong with the spec.
	Problem string `json:"problem,omitempty"`
}

// RolloutFreeze is the Freeze that holds a release. Of several, it is the one that ends last.
type RolloutFreeze struct {
	// Name of the Freeze.
	Name string `json:"name,omitempty"`
	// Reason is the Freeze's.
	Reason string `json:"reason,omitempty"`
	// Until is when it ends, if it has an end.
	Until *metav1.Time `json:"until,omitempty"`
	// Template identifies the template in the spec, for pass-freeze.
	Template string `json:"template,omitempty"`
	// TemplateWaits says that the release of that template has yet to begin.
	TemplateWaits bool `json:"templateWaits,omitempty"`
}

// FreezePass lets the release of one template through the Freezes that held it when a person passed them.
type FreezePass struct {
	// Template identifies the template.
	Template string `json:"template"`
	// Freezes are the UIDs of the Freezes.
	// +listType=atomic
	Freezes []string `json:"freezes,omitempty"`
	Origin  `json:",inline"`
}
