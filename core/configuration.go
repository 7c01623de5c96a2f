package core

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	// configurationAnnotation lists the PlatformCredentialsSets that a ReplicaSet uses.
	configurationAnnotation = "ballast.dev/credential-sets"
	applicationLabel        = "application"
)

// checkConfiguration holds a release whose configurationResources the controller may not, or cannot, provide.
func (p *pass) checkConfiguration() {
	for i, resource := range p.spec.ConfigurationResources {
		path := configurationPath.Index(i)
		allowed, flag := p.Options.ConfigMaps, "--enable-configmap-support"
		if resource.SecretRef != nil {
			allowed, flag = p.Options.Secrets, "--enable-secret-support"
		}
		if resource.PlatformCredentialsSet != nil {
			allowed, flag = p.Options.CredentialSets, "--enable-pcs-support"
			if p.Rollout.Labels[applicationLabel] == "" {
				p.hold(field.Required(field.NewPath("metadata", "labels").Key(applicationLabel), "a platformCredentialsSet is issued to this application"))
			}
		}
		if !allowed {
			p.hold(field.Forbidden(path, "run the controller with "+flag+", or remove this entry"))
		}
	}
	for _, reference := range p.adoptable() {
		if owner := p.foreignOwner(p.Named[reference.Value]); owner != nil {
			p.hold(field.Invalid(reference.Path, reference.Value.Name,
				"it belongs to the "+owner.Kind+" "+owner.Name+": remove this entry, and the pods can still use it"))
		}
	}
}

func (p *pass) adoptable() []k8s.Field[Reference] {
	return slices.DeleteFunc(References(p.Rollout, p.Options), func(reference k8s.Field[Reference]) bool {
		kind := reference.Value.Kind
		return (kind != ConfigMapKind && kind != SecretKind) || p.Named[reference.Value] == nil
	})
}

// foreignOwner returns an owner that is not, and never was, one of this Rollout's ReplicaSets.
func (p *pass) foreignOwner(object k8s.Object) *metav1.OwnerReference {
	prefix := ChildName(p.Rollout.Name, "")
	for _, owner := range object.GetOwnerReferences() {
		if owner.Kind != ReplicaSetKind.Name || len(owner.Name) != len(prefix)+hashLength || owner.Name[:len(prefix)] != prefix {
			return &owner
		}
	}
	return nil
}

// followsSpec reports whether the spec's configurationResources are this revision's.
func (p *pass) followsSpec(r *revision) bool {
	return r == p.latest && (!p.held() || r.replicaSet == nil)
}

// configurationOf returns the credential sets that a revision uses.
func (p *pass) configurationOf(r *revision) []v1alpha1.PlatformCredentialsSet {
	var sets []v1alpha1.PlatformCredentialsSet
	if !p.followsSpec(r) {
		if r.replicaSet == nil || json.Unmarshal([]byte(r.replicaSet.Annotations[configurationAnnotation]), &sets) != nil {
			return nil
		}
		return sets
	}
	for _, resource := range p.spec.ConfigurationResources {
		if resource.PlatformCredentialsSet != nil {
			sets = append(sets, *resource.PlatformCredentialsSet)
		}
	}
	return sets
}

// writeConfiguration keeps what any remaining revision uses, so that a rollback finds it, and deletes the rest.
func (p *pass) writeConfiguration(expired []*revision) {
	var configMaps, credentialSets []k8s.Object
	for _, r := range slices.Backward(p.revisions) {
		if slices.Contains(expired, r) {
			continue
		}
		if p.Options.ConfigMaps && (len(p.ConfigMaps) > 0 || p.isLive(r)) && r.source() != nil {
			for _, inline := range r.source().ConfigMaps {
				configMaps = append(configMaps, &corev1.ConfigMap{
					ObjectMeta: metav1.ObjectMeta{Name: p.configMapName(inline)}, Data: inline.Data,
				})
			}
		}
		if application := p.Rollout.Labels[applicationLabel]; p.Options.CredentialSets && application != "" {
			for _, set := range p.configurationOf(r) {
				credentialSets = append(credentialSets, credentialSet(set, application))
			}
		}
	}
	p.keepExactly(ConfigMapKind, p.ConfigMaps, configMaps)
	if p.Rollout.Labels[applicationLabel] != "" {
		p.keepExactly(CredentialSetKind, p.CredentialSets, credentialSets)
	}
	if p.followsSpec(p.latest) && p.latest.replicaSet != nil {
		p.adopt(p.latest)
	}
}

// keepExactly writes the wanted objects, the first of each name, and deletes the other existing ones.
func (p *pass) keepExactly(kind *k8s.Kind, existing, wanted []k8s.Object) {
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
		p.change(change)
	}
	for _, object := range existing {
		if named(wanted, object.GetName()) < 0 {
			p.change(k8s.Delete(kind, object))
		}
	}
}

// adopt adds a revision to the owners of the user's objects. Kubernetes deletes each with its last owner.
func (p *pass) adopt(r *revision) {
	owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: ReplicaSetKind.Name, Name: r.name, UID: r.replicaSet.UID}
	for _, reference := range p.adoptable() {
		object := p.Named[reference.Value]
		if slices.Contains(object.GetOwnerReferences(), owner) {
			continue
		}
		p.change(k8s.Change{Kind: reference.Value.Kind, Existing: object, PatchOnly: true, GenerateUpdated: func() (k8s.Object, error) {
			updated := object.DeepCopyObject().(k8s.Object)
			updated.SetOwnerReferences(append(updated.GetOwnerReferences(), owner))
			return updated, nil
		}})
	}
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
		"apiVersion": CredentialSetKind.Resource.GroupVersion().String(),
		"kind":       CredentialSetKind.Name,
		"metadata":   map[string]any{"name": set.Name, "labels": map[string]any{applicationLabel: application}},
		"spec":       map[string]any{"application": application, "token_version": "v2", "tokens": tokens},
	}}
}

// configMapName depends on the content, so revisions share a ConfigMap exactly when it is the same.
// Pods refer to it by this name, which therefore must never change for given content.
func (p *pass) configMapName(inline v1alpha1.InlineConfigMap) string {
	return inline.Name + "-" + hashOf(p.Rollout.Name+encode(inline.Data))
}

func (p *pass) configMapNames(source *v1alpha1.RevisionSource) map[string]string {
	names := map[string]string{}
	for _, inline := range source.ConfigMaps {
		names[inline.Name] = p.configMapName(inline)
	}
	return names
}

// renameConfigMaps points a pod's references at its revision's version of each inline ConfigMap.
func renameConfigMaps(pod *corev1.PodSpec, names map[string]string) {
	rename := func(reference *corev1.LocalObjectReference) {
		reference.Name = cmp.Or(names[reference.Name], reference.Name)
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
