// Package v1alpha1 holds the API types of the group ballast.dev.
//
// +groupName=ballast.dev
// +kubebuilder:object:generate=true
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// GroupVersion is the API's group and version.
var GroupVersion = schema.GroupVersion{Group: "ballast.dev", Version: "v1alpha1"}

// AddToScheme registers the API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Rollout{}, &RolloutList{},
		&AnalysisTemplate{}, &AnalysisTemplateList{},
		&ClusterAnalysisTemplate{}, &ClusterAnalysisTemplateList{},
		&AnalysisRun{}, &AnalysisRunList{},
		&Freeze{}, &FreezeList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Labels and annotations that users and tools may rely on.
const (
	// HashLabel names the revision of a pod, ReplicaSet or Service.
	HashLabel = k8s.HashLabel
	// RolloutLabel marks children and pods. Its value is the Rollout's name, shortened if it is no DNS label.
	RolloutLabel = "ballast.dev/rollout"
	// ExperimentLabel marks a temporary revision with the name of its experiment template.
	ExperimentLabel = "ballast.dev/experiment"
	// VersionLabel is the pod label by which people name a revision.
	VersionLabel = "app.kubernetes.io/version"
	// RevisionAnnotation holds a ReplicaSet's revision number.
	RevisionAnnotation = "ballast.dev/revision"
	// SourceAnnotation holds, as JSON, the RevisionSource that a ReplicaSet was made from.
	SourceAnnotation = "ballast.dev/source"
	// CommandAnnotation says who made the last edit by one of Ballast's verbs, on the object that they edited.
	CommandAnnotation = "ballast.dev/command"
	// ChangeCauseAnnotation is kept with the release of the template that it comes with.
	ChangeCauseAnnotation = "kubernetes.io/change-cause"
	// ControllerAnnotation assigns a Rollout to the controller with that --controller-id.
	ControllerAnnotation = "ballast.dev/controller"
	// ArgoInstanceLabel does the same under Argo Rollouts' name.
	ArgoInstanceLabel = "argo-rollouts.argoproj.io/controller-instance-id"
)
