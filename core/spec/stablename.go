package spec

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// StableNamePath is the field that StableName reads.
var StableNamePath = specPath.Child("service", "stableName")

// StableName is that of the Service for callers inside the cluster, or "".
func StableName(spec *v1alpha1.RolloutSpec) string {
	if spec.Service == nil {
		return ""
	}
	return spec.Service.StableName
}

func (v *specCheck) stableName(rollout string) {
	name := StableName(v.spec)
	if name == "" {
		return
	}
	for _, problem := range validation.IsDNS1035Label(name) {
		v.add(field.Invalid(StableNamePath, name, problem))
	}
	// A hash has no vowel, so shop-production is free.
	if hash := names.HashOf(name); name == names.Witness(rollout) || (names.IsChild(rollout, name) && (hash == v1alpha1.TakenOver || !strings.ContainsAny(hash, "aeiou"))) {
		v.add(field.Invalid(StableNamePath, name, "Ballast may need this name for another Service: choose another"))
	}
	if slices.ContainsFunc(UserServices(v.spec), func(service UserService) bool { return service.Name == name }) {
		v.add(field.Invalid(StableNamePath, name, "the strategy names this Service as one of yours: remove it there, or choose another name"))
	}
	if !ListsPorts(v.spec) {
		v.add(field.Required(servicePortsPath, "list the ports that the callers of stableName use, so that no template takes them away"))
	}
}
