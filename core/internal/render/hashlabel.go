package render

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const deploymentHashLabel = appsv1.DefaultDeploymentUniqueLabelKey

// renameHashLabel makes a template that was written for a Deployment mean the same. Ballast's pods lack the label
// pod-template-hash, so the scheduler would pass over it in matchLabelKeys, and spread all revisions as one.
func renameHashLabel(template *corev1.PodTemplateSpec) {
	if _, own := template.Labels[deploymentHashLabel]; own {
		return
	}
	pod := &template.Spec
	for _, spread := range pod.TopologySpreadConstraints {
		renameHashKey(spread.MatchLabelKeys)
	}
	for _, term := range podAffinityTerms(ptr.Deref(pod.Affinity, corev1.Affinity{})) {
		renameHashKey(term.MatchLabelKeys)
		renameHashKey(term.MismatchLabelKeys)
	}
	for _, ref := range fieldRefs(pod) {
		if ref != nil && ref.FieldPath == "metadata.labels['"+deploymentHashLabel+"']" {
			ref.FieldPath = "metadata.labels['" + v1alpha1.HashLabel + "']"
		}
	}
}

func renameHashKey(keys []string) {
	if i := slices.Index(keys, deploymentHashLabel); i >= 0 && !slices.Contains(keys, v1alpha1.HashLabel) {
		keys[i] = v1alpha1.HashLabel
	}
}

func podAffinityTerms(affinity corev1.Affinity) []corev1.PodAffinityTerm {
	near, apart := ptr.Deref(affinity.PodAffinity, corev1.PodAffinity{}), ptr.Deref(affinity.PodAntiAffinity, corev1.PodAntiAffinity{})
	terms := slices.Concat(near.RequiredDuringSchedulingIgnoredDuringExecution, apart.RequiredDuringSchedulingIgnoredDuringExecution)
	for _, weighted := range slices.Concat(near.PreferredDuringSchedulingIgnoredDuringExecution, apart.PreferredDuringSchedulingIgnoredDuringExecution) {
		terms = append(terms, weighted.PodAffinityTerm)
	}
	return terms
}

// fieldRefs returns a pod's uses of the downward API, with a nil for each use of something else.
func fieldRefs(pod *corev1.PodSpec) (refs []*corev1.ObjectFieldSelector) {
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		for _, variable := range container.Env {
			refs = append(refs, ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).FieldRef)
		}
	}
	var files []corev1.DownwardAPIVolumeFile
	for _, volume := range pod.Volumes {
		files = append(files, ptr.Deref(volume.DownwardAPI, corev1.DownwardAPIVolumeSource{}).Items...)
		for _, source := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
			files = append(files, ptr.Deref(source.DownwardAPI, corev1.DownwardAPIProjection{}).Items...)
		}
	}
	for _, file := range files {
		refs = append(refs, file.FieldRef)
	}
	return refs
}
