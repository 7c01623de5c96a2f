package render

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// configuration keeps what any remaining revision uses, so that a rollback finds it, and deletes the rest.
func configuration(o *observe.Observed, moves []safety.Move) []k8s.Change {
	var configMaps, credentialSets []k8s.Object
	application := o.Rollout.Labels[names.ApplicationLabel]
	for _, m := range slices.Backward(moves) {
		r := m.Revision
		if m.Expired {
			continue
		}
		if o.Options.ConfigMaps && (len(o.ConfigMaps) > 0 || m.InUse) && r.Source() != nil {
			for _, inline := range r.Source().ConfigMaps {
				configMaps = append(configMaps, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: names.ConfigMap(o.Rollout.Name, inline)}, Data: inline.Data})
			}
		}
		if o.Options.CredentialSets && application != "" {
			for _, set := range credentialSetsOf(o, r) {
				credentialSets = append(credentialSets, credentialSet(set, application))
			}
		}
	}
	changes := keepExactly(kinds.ConfigMap, o.ConfigMaps, configMaps)
	if application != "" {
		changes = append(changes, keepExactly(kinds.CredentialSet, o.CredentialSets, credentialSets)...)
	}
	if followsSpec(o, o.Latest) && o.Latest.ReplicaSet != nil {
		changes = append(changes, adopt(o, o.Latest)...)
	}
	return changes
}

// followsSpec reports whether the spec's configurationResources are this revision's. During a hold they may be for a template that stays out.
func followsSpec(o *observe.Observed, r *observe.Revision) bool {
	return r == o.Latest && (!o.Held() || r.ReplicaSet == nil)
}

func credentialSetsOf(o *observe.Observed, r *observe.Revision) []v1alpha1.PlatformCredentialsSet {
	var sets []v1alpha1.PlatformCredentialsSet
	if !followsSpec(o, r) {
		if r.ReplicaSet == nil || json.Unmarshal([]byte(r.ReplicaSet.Annotations[names.CredentialSetsAnnotation]), &sets) != nil {
			return nil
		}
		return sets
	}
	for _, resource := range o.Spec.ConfigurationResources {
		if resource.PlatformCredentialsSet != nil {
			sets = append(sets, *resource.PlatformCredentialsSet)
		}
	}
	return sets
}

// keepExactly writes the wanted objects, the first of each name, and deletes the other existing ones.
func keepExactly(kind *k8s.Kind, existing, wanted []k8s.Object) (changes []k8s.Change) {
	named := func(objects []k8s.Object, name string) int {
		return slices.IndexFunc(objects, func(object k8s.Object) bool { return object.GetName() == name })
	}
	for i, object := range wanted {
		if named(wanted, object.GetName()) < i {
			continue
		}
		change := k8s.Change{Kind: kind, GenerateUpdated: func() (k8s.Object, error) { return object, nil }}
		if at := named(existing, object.GetName()); at >= 0 {
			change.Existing = existing[at]
		}
		changes = append(changes, change)
	}
	for _, object := range existing {
		if named(wanted, object.GetName()) < 0 {
			changes = append(changes, k8s.Delete(kind, object))
		}
	}
	return changes
}

// adopt adds a revision to the owners of the user's objects. Kubernetes deletes each with its last owner.
func adopt(o *observe.Observed, r *observe.Revision) (changes []k8s.Change) {
	owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: kinds.ReplicaSet.Name, Name: r.Name, UID: r.ReplicaSet.UID}
	for _, reference := range o.NamedConfiguration() {
		if object := o.Named[reference.Value]; !slices.Contains(object.GetOwnerReferences(), owner) {
			changes = append(changes, k8s.Patch(reference.Value.Kind, object, func(object k8s.Object) {
				object.SetOwnerReferences(append(object.GetOwnerReferences(), owner))
			}))
		}
	}
	return changes
}

func credentialSet(set v1alpha1.PlatformCredentialsSet, application string) k8s.Object {
	tokens := map[string]any{}
	for name, token := range set.Tokens {
		privileges := make([]any, len(token.Privileges))
		for i, privilege := range token.Privileges {
			privileges[i] = privilege
		}
		tokens[name] = map[string]any{"privileges": privileges}
	}
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": kinds.CredentialSet.Resource.GroupVersion().String(),
		"kind":       kinds.CredentialSet.Name,
		"metadata":   map[string]any{"name": set.Name, "labels": map[string]any{names.ApplicationLabel: application}},
		"spec":       map[string]any{"application": application, "token_version": "v2", "tokens": tokens},
	}}
}

func configMapNames(rollout string, source *v1alpha1.RevisionSource) map[string]string {
	renamed := map[string]string{}
	for _, inline := range source.ConfigMaps {
		renamed[inline.Name] = names.ConfigMap(rollout, inline)
	}
	return renamed
}

// renameConfigMaps points a pod's references at its revision's version of each inline ConfigMap.
func renameConfigMaps(pod *corev1.PodSpec, renamed map[string]string) {
	rename := func(reference *corev1.LocalObjectReference) {
		reference.Name = cmp.Or(renamed[reference.Name], reference.Name)
	}
	for _, volume := range pod.Volumes {
		if volume.ConfigMap != nil {
			rename(&volume.ConfigMap.LocalObjectReference)
		}
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			if source.ConfigMap != nil {
				rename(&source.ConfigMap.LocalObjectReference)
			}
		}
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, source := range container.EnvFrom {
			if source.ConfigMapRef != nil {
				rename(&source.ConfigMapRef.LocalObjectReference)
			}
		}
		for _, variable := range container.Env {
			if variable.ValueFrom != nil && variable.ValueFrom.ConfigMapKeyRef != nil {
				rename(&variable.ValueFrom.ConfigMapKeyRef.LocalObjectReference)
			}
		}
	}
}
