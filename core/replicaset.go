package core

import (
	"cmp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (p *pass) replicaSet(r *revision) *appsv1.ReplicaSet {
	existing := cmp.Or(r.replicaSet, &appsv1.ReplicaSet{})
	if r.replicaSet != nil && ((r.size == 0 && r != p.latest) || r.source() == nil) {
		// Nothing will start from this template, so it is left as it is.
		kept := &appsv1.ReplicaSet{ObjectMeta: k8s.OwnMetadata(existing), Spec: existing.Spec}
		kept.Spec.Replicas = &r.size
		return kept
	}

	meta := p.revisionMeta(r)
	meta.Labels = labels.Merge(r.source().Template.Labels, meta.Labels)
	meta.Annotations[sizedForAnnotation] = strconv.Itoa(int(p.nextSizedFor(r)))
	if uses := p.configurationOf(r); len(uses) > 0 {
		meta.Annotations[configurationAnnotation] = encode(uses)
	}
	if p.strategy.hasRoleMetadata() || existing.Annotations[rolesAnnotation] != "" {
		meta.Annotations[rolesAnnotation] = "true"
	}
	template := keepDefaults(&meta, existing, existing.Spec.Template, p.podTemplate(r))
	return &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{
		Replicas:        &r.size,
		MinReadySeconds: p.spec.MinReadySeconds,
		Selector:        &metav1.LabelSelector{MatchLabels: p.selector(r)},
		Template:        template,
	}}
}

// nextSizedFor follows spec.replicas, except upwards for a revision that does not grow with it:
// scaling up and down again would otherwise take pods that are still draining. A revision that
// is short of pods for its weight has none to give up in proportion, until it has drained.
func (p *pass) nextSizedFor(r *revision) int32 {
	short := r.size < p.floor(r) || (r.sizedFor() == 0 && r.size > r.wish.size+r.wish.extra)
	if p.spec.Autoscaler != nil || short {
		return 0
	}
	if r.sizedFor() > 0 && r.sizedFor() < p.demand.pods && r.size <= r.replicas {
		return r.sizedFor()
	}
	return p.demand.pods
}

// podTemplate is the user's template with Ballast's additions. Changing those restarts no pod.
func (p *pass) podTemplate(r *revision) corev1.PodTemplateSpec {
	template := *r.source().Template.DeepCopy()
	role := p.roleMetadataOf(r)
	addMetadata(&template.ObjectMeta, role)
	if keys := roleKeys(role); keys != "" {
		metav1.SetMetaDataAnnotation(&template.ObjectMeta, roleKeysAnnotation, keys)
	}
	addMetadata(&template.ObjectMeta, &traffic.Metadata{Labels: p.selector(r)})
	addDrain(&template.Spec, int64(ptr.Deref(p.spec.DrainSeconds, 10)))
	renameConfigMaps(&template.Spec, p.configMapNames(r.source()))
	if r == p.latest && p.releasing() {
		addAntiAffinity(&template.Spec, p.strategy.antiAffinity, p.selector(p.stable))
	}
	return template
}

// addDrain keeps a deleted pod serving until the router has dropped it (P4).
func addDrain(pod *corev1.PodSpec, seconds int64) {
	added := false
	for i := range pod.Containers {
		container := &pod.Containers[i]
		if seconds > 0 && (container.Lifecycle == nil || container.Lifecycle.PreStop == nil) {
			container.Lifecycle = cmp.Or(container.Lifecycle, &corev1.Lifecycle{})
			container.Lifecycle.PreStop = &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: seconds}}
			added = true
		}
	}
	if added {
		pod.TerminationGracePeriodSeconds = ptr.To(ptr.Deref(pod.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds) + seconds)
	}
}

func addAntiAffinity(pod *corev1.PodSpec, rule *v1alpha1.AntiAffinity, stable map[string]string) {
	if rule == nil {
		return
	}
	pod.Affinity = cmp.Or(pod.Affinity, &corev1.Affinity{})
	pod.Affinity.PodAntiAffinity = cmp.Or(pod.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	anti := pod.Affinity.PodAntiAffinity
	term := corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: stable}, TopologyKey: corev1.LabelHostname}
	if rule.Preferred != nil {
		anti.PreferredDuringSchedulingIgnoredDuringExecution = append(anti.PreferredDuringSchedulingIgnoredDuringExecution,
			corev1.WeightedPodAffinityTerm{Weight: rule.Preferred.Weight, PodAffinityTerm: term})
	} else {
		anti.RequiredDuringSchedulingIgnoredDuringExecution = append(anti.RequiredDuringSchedulingIgnoredDuringExecution, term)
	}
}
