package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Experiment runs temporary revisions, for a time or until its analyses have passed.
type Experiment struct {
	// Templates lists the temporary revisions.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	Templates []ExperimentTemplate `json:"templates"`
	// Duration is how long they run once all are serving, such as 10m. Analyses that are required for completion
	// take its place: the experiment ends when those have passed. With neither, it runs until a promote.
	// +kubebuilder:validation:Pattern=`^([0-9]{1,9}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$`
	Duration string `json:"duration,omitempty"`
	// Analyses start once all revisions are serving. One that fails aborts the release.
	// +kubebuilder:validation:MaxItems=8
	// +listType=map
	// +listMapKey=name
	Analyses []ExperimentAnalysis `json:"analyses,omitempty"`
	// DryRun lists metrics of the analyses that decide nothing.
	// +kubebuilder:validation:MaxItems=50
	DryRun []DryRun `json:"dryRun,omitempty"`
	// AnalysisRunMetadata is put on the analyses' runs.
	AnalysisRunMetadata traffic.Metadata `json:"analysisRunMetadata,omitempty,omitzero"`
}

// ExperimentTemplate is one temporary revision.
type ExperimentTemplate struct {
	// Name identifies it in the experiment.
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// SpecRef is the revision whose pod template it runs.
	// +kubebuilder:validation:Enum=stable;canary
	SpecRef string `json:"specRef"`
	// Replicas is its size. By default it is sized for its weight, with at least one pod.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	Replicas *int32 `json:"replicas,omitempty"`
	// Weight is the percentage of requests that it takes from stable.
	// +kubebuilder:validation:Minimum=0
	Weight *float64 `json:"weight,omitempty"`
	// Metadata is added to its pods.
	Metadata traffic.Metadata `json:"metadata,omitempty,omitzero"`
	// Selector must match the labels that its pods then have. As for every revision, Ballast finds them by labels of its own.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}
