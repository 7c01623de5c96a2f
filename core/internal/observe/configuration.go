package observe

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// unusableConfiguration finds the configurationResources that the controller may not, or cannot, provide.
func unusableConfiguration(o *Observed) (problems field.ErrorList) {
	for i, resource := range o.Spec.ConfigurationResources {
		allowed, flag := o.Options.ConfigMaps, "--enable-configmap-support"
		if resource.SecretRef != nil {
			allowed, flag = o.Options.Secrets, "--enable-secret-support"
		}
		if resource.PlatformCredentialsSet != nil {
			allowed, flag = o.Options.CredentialSets, "--enable-pcs-support"
			if o.Rollout.Labels[names.ApplicationLabel] == "" {
				problems = append(problems, field.Required(field.NewPath("metadata", "labels").Key(names.ApplicationLabel), "a platformCredentialsSet is issued to this application"))
			}
		}
		if !allowed {
			problems = append(problems, field.Forbidden(field.NewPath("spec", "configurationResources").Index(i), "run the controller with "+flag+", or remove this entry"))
		}
	}
	for _, reference := range o.NamedConfiguration() {
		owners := o.Named[reference.Value].GetOwnerReferences()
		foreign := slices.IndexFunc(owners, func(owner metav1.OwnerReference) bool {
			return owner.Kind != kinds.ReplicaSet.Name || !names.IsChild(o.Rollout.Name, owner.Name)
		})
		if foreign >= 0 {
			problems = append(problems, field.Invalid(reference.Path, reference.Value.Name,
				"it belongs to the "+owners[foreign].Kind+" "+owners[foreign].Name+": remove this entry, and the pods can still use it"))
		}
	}
	return problems
}

// NamedConfiguration lists the user's ConfigMaps and Secrets that the spec names and that exist.
func (o *Observed) NamedConfiguration() []k8s.Field[spec.Reference] {
	return slices.DeleteFunc(spec.References(o.Spec.RolloutSpec, o.Options), func(reference k8s.Field[spec.Reference]) bool {
		kind := reference.Value.Kind
		return (kind != kinds.ConfigMap && kind != kinds.Secret) || o.Named[reference.Value] == nil
	})
}
