package core

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// The kinds of object that decisions read and write.
var (
	RolloutKind     = &k8s.Kind{Name: "Rollout", Resource: v1alpha1.GroupVersion.WithResource("rollouts"), AddToScheme: v1alpha1.AddToScheme}
	ReplicaSetKind  = appsKind("ReplicaSet", "replicasets")
	DeploymentKind  = appsKind("Deployment", "deployments")
	ServiceKind     = coreKind("Service", "services")
	PodKind         = coreKind("Pod", "pods")
	PodTemplateKind = coreKind("PodTemplate", "podtemplates")
	ConfigMapKind   = coreKind("ConfigMap", "configmaps")
	SecretKind      = coreKind("Secret", "secrets")
	AutoscalerKind  = &k8s.Kind{
		Name:        "HorizontalPodAutoscaler",
		Resource:    autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers"),
		AddToScheme: autoscalingv2.AddToScheme,
	}
	CredentialSetKind = &k8s.Kind{
		Name:     "PlatformCredentialsSet",
		Resource: schema.GroupVersionResource{Group: "zalando.org", Version: "v1", Resource: "platformcredentialssets"},
	}
)

func appsKind(name, resource string) *k8s.Kind {
	return &k8s.Kind{Name: name, Resource: appsv1.SchemeGroupVersion.WithResource(resource), AddToScheme: appsv1.AddToScheme}
}

func coreKind(name, resource string) *k8s.Kind {
	return &k8s.Kind{Name: name, Resource: corev1.SchemeGroupVersion.WithResource(resource), AddToScheme: corev1.AddToScheme}
}

// Reference names an object of the user's, in the Rollout's namespace.
type Reference struct {
	Kind *k8s.Kind
	Name string
}

// References returns the user's objects that a spec names, each with the field that names it.
func References(rollout *v1alpha1.Rollout, options Options) []k8s.Field[Reference] {
	var references []k8s.Field[Reference]
	add := func(kind *k8s.Kind, name string, path *field.Path) {
		references = append(references, k8s.Field[Reference]{Value: Reference{kind, name}, Path: path})
	}
	if ref := rollout.Spec.WorkloadRef; ref != nil {
		add(workloadKinds[ref.Kind], ref.Name, specPath.Child("workloadRef", "name"))
	}
	for _, service := range userServices(&rollout.Spec) {
		add(ServiceKind, service.name, service.path)
	}
	for i, resource := range rollout.Spec.ConfigurationResources {
		path := configurationPath.Index(i)
		switch {
		case resource.ConfigMapRef != nil && options.ConfigMaps:
			add(ConfigMapKind, resource.ConfigMapRef.Name, path.Child("configMapRef", "name"))
		case resource.SecretRef != nil && options.Secrets:
			add(SecretKind, resource.SecretRef.Name, path.Child("secretRef", "name"))
		}
	}
	return references
}

var (
	specPath          = field.NewPath("spec")
	canaryPath        = specPath.Child("strategy", "canary")
	blueGreenPath     = specPath.Child("strategy", "blueGreen")
	batchesPath       = specPath.Child("strategy", "batches")
	configurationPath = specPath.Child("configurationResources")
)
