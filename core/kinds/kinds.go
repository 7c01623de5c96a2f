// Package kinds lists the kinds of object that decisions read and write. Each router has its own.
package kinds

import (
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Ballast's own kinds.
var (
	Rollout                 = kind("Rollout", "rollouts", v1alpha1.GroupVersion, v1alpha1.AddToScheme)
	AnalysisRun             = kind("AnalysisRun", "analysisruns", v1alpha1.GroupVersion, v1alpha1.AddToScheme)
	AnalysisTemplate        = kind("AnalysisTemplate", "analysistemplates", v1alpha1.GroupVersion, v1alpha1.AddToScheme)
	ClusterAnalysisTemplate = kind("ClusterAnalysisTemplate", "clusteranalysistemplates", v1alpha1.GroupVersion, v1alpha1.AddToScheme)
	Freeze                  = kind("Freeze", "freezes", v1alpha1.GroupVersion, v1alpha1.AddToScheme)
)

// The kinds of children, and of the user's objects that a spec may name.
var (
	ReplicaSet       = kind("ReplicaSet", "replicasets", appsv1.SchemeGroupVersion, appsv1.AddToScheme)
	Deployment       = kind("Deployment", "deployments", appsv1.SchemeGroupVersion, appsv1.AddToScheme)
	Service          = kind("Service", "services", corev1.SchemeGroupVersion, corev1.AddToScheme)
	Pod              = kind("Pod", "pods", corev1.SchemeGroupVersion, corev1.AddToScheme)
	PodTemplate      = kind("PodTemplate", "podtemplates", corev1.SchemeGroupVersion, corev1.AddToScheme)
	ConfigMap        = kind("ConfigMap", "configmaps", corev1.SchemeGroupVersion, corev1.AddToScheme)
	Secret           = kind("Secret", "secrets", corev1.SchemeGroupVersion, corev1.AddToScheme)
	Namespace        = kind("Namespace", "namespaces", corev1.SchemeGroupVersion, corev1.AddToScheme)
	EndpointSlice    = kind("EndpointSlice", "endpointslices", discoveryv1.SchemeGroupVersion, discoveryv1.AddToScheme)
	Autoscaler       = kind("HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscalingv2.SchemeGroupVersion, autoscalingv2.AddToScheme)
	DisruptionBudget = kind("PodDisruptionBudget", "poddisruptionbudgets", policyv1.SchemeGroupVersion, policyv1.AddToScheme)
	CredentialSet    = kind("PlatformCredentialsSet", "platformcredentialssets", schema.GroupVersion{Group: "zalando.org", Version: "v1"}, nil)
)

// The kinds that no decision reads.
var (
	Event             = kind("Event", "events", corev1.SchemeGroupVersion, corev1.AddToScheme)
	Job               = kind("Job", "jobs", batchv1.SchemeGroupVersion, batchv1.AddToScheme)
	Lease             = kind("Lease", "leases", coordinationv1.SchemeGroupVersion, coordinationv1.AddToScheme)
	SelfSubjectReview = kind("SelfSubjectReview", "selfsubjectreviews", authenticationv1.SchemeGroupVersion, authenticationv1.AddToScheme)
)

func kind(name, resource string, version schema.GroupVersion, addToScheme func(*runtime.Scheme) error) *k8s.Kind {
	return &k8s.Kind{Name: name, Resource: version.WithResource(resource), AddToScheme: addToScheme}
}
