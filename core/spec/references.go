package spec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Reference names an object of the user's, in the Rollout's namespace.
type Reference struct {
	Kind *k8s.Kind
	Name string
}

// References returns the user's objects that a spec names, each with the field that names it.
func References(spec *v1alpha1.RolloutSpec, options Options) []k8s.Field[Reference] {
	var references []k8s.Field[Reference]
	add := func(reference Reference, path *field.Path) {
		references = append(references, k8s.Field[Reference]{Value: reference, Path: path})
	}
	if spec.WorkloadRef != nil {
		add(WorkloadReference(spec.WorkloadRef), specPath.Child("workloadRef", "name"))
	}
	for _, service := range UserServices(spec) {
		add(Reference{kinds.Service, service.Name}, service.Path)
	}
	for i, resource := range spec.ConfigurationResources {
		path := configurationPath.Index(i)
		switch {
		case resource.ConfigMapRef != nil && options.ConfigMaps:
			add(Reference{kinds.ConfigMap, resource.ConfigMapRef.Name}, path.Child("configMapRef", "name"))
		case resource.SecretRef != nil && options.Secrets:
			add(Reference{kinds.Secret, resource.SecretRef.Name}, path.Child("secretRef", "name"))
		}
	}
	return references
}

var workloadKinds = map[string]*k8s.Kind{"Deployment": kinds.Deployment, "ReplicaSet": kinds.ReplicaSet, "PodTemplate": kinds.PodTemplate}

// WorkloadReference returns the object that a workloadRef names.
func WorkloadReference(ref *v1alpha1.WorkloadRef) Reference {
	return Reference{workloadKinds[ref.Kind], ref.Name}
}

// ScalesWorkloadDown reports whether the Rollout replaces the pods of the object in its workloadRef.
func ScalesWorkloadDown(spec *v1alpha1.RolloutSpec) bool {
	ref := spec.WorkloadRef
	return ref != nil && ref.ScaleDown != "" && ref.ScaleDown != v1alpha1.ScaleDownNever
}

// Role says which revision a Service of the user's is to select.
type Role int

// The roles. Blue-green's preview Service has the canary's.
const (
	StableRole Role = iota
	CanaryRole
	ActiveRole
)

// UserService is a Service of the user's whose selector Ballast sets.
type UserService struct {
	Name string
	Path *field.Path
	Role Role
}

// UserServices lists the Services that a strategy names, the stable or active one first.
func UserServices(spec *v1alpha1.RolloutSpec) []UserService {
	var services []UserService
	if pingPong := PingPong(spec); pingPong != nil {
		services = []UserService{
			{pingPong.PingService, canaryPath.Child("pingPong", "pingService"), StableRole},
			{pingPong.PongService, canaryPath.Child("pingPong", "pongService"), CanaryRole},
		}
	} else if canary := spec.Strategy.Canary; canary != nil && (canary.StableService != "" || canary.CanaryService != "") {
		services = []UserService{
			{canary.StableService, canaryPath.Child("stableService"), StableRole},
			{canary.CanaryService, canaryPath.Child("canaryService"), CanaryRole},
		}
	} else if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		services = []UserService{
			{blueGreen.ActiveService, blueGreenPath.Child("activeService"), ActiveRole},
			{blueGreen.PreviewService, blueGreenPath.Child("previewService"), CanaryRole},
		}
	}
	return slices.DeleteFunc(services, func(service UserService) bool { return service.Name == "" })
}

// PingPong returns the two Services that swap their roles at each promotion, or nil.
func PingPong(spec *v1alpha1.RolloutSpec) *v1alpha1.PingPong {
	if spec.Strategy.Canary == nil {
		return nil
	}
	return spec.Strategy.Canary.PingPong
}
