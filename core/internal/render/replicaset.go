package render

import (
	"cmp"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func replicaSetChange(o *observe.Observed, m safety.Move, role *traffic.Metadata, verdict observe.Verdict) []k8s.Change {
	switch r := m.Revision; {
	case m.Expired:
		return []k8s.Change{k8s.Delete(kinds.ReplicaSet, r.ReplicaSet)}
	case r != o.Latest && r != o.Stable && m.Replicas == 0 && r.Replicas == 0:
		// Most revisions are such records, and comparing them would be most of a pass.
	case r.ReplicaSet != nil || ((m.Replicas > 0 || r == o.Stable || r == o.Latest) && r.Source() != nil):
		return []k8s.Change{child(kinds.ReplicaSet, r.ReplicaSet, func() *appsv1.ReplicaSet { return replicaSet(o, m, role, verdict) })}
	}
	return nil
}

// noReplicaSet stands in for one that has yet to be made. It is only read.
var noReplicaSet = &appsv1.ReplicaSet{}

func replicaSet(o *observe.Observed, m safety.Move, role *traffic.Metadata, verdict observe.Verdict) *appsv1.ReplicaSet {
	r := m.Revision
	existing := cmp.Or(r.ReplicaSet, noReplicaSet)
	if r.ReplicaSet != nil && ((m.Replicas == 0 && r != o.Latest) || r.Source() == nil) {
		// Nothing will start from this template, so it is left as it is.
		kept := &appsv1.ReplicaSet{ObjectMeta: k8s.OwnMetadata(existing), Spec: existing.Spec}
		kept.Spec.Replicas = ptr.To(m.Replicas)
		addRecords(&kept.ObjectMeta, o, r, verdict)
		return kept
	}

	meta := revisionMeta(r)
	// A Deployment adopts any ReplicaSet with its labels that has no controller, as after a restore or in a deletion, and scales it down.
	if o.Spec.WorkloadRef == nil {
		meta.Labels = labels.Merge(r.Source().Template.Labels, meta.Labels)
	}
	meta.Annotations[v1alpha1.SourceAnnotation] = r.SourceJSON
	meta.Annotations[names.SizedForAnnotation] = strconv.Itoa(int(m.SizedFor))
	if sets := credentialSetsOf(o, r); len(sets) > 0 {
		meta.Annotations[names.CredentialSetsAnnotation] = k8s.JSON(sets)
	}
	if settings := k8s.JSON(o.Settings(r)); settings != "{}" {
		meta.Annotations[names.SettingsAnnotation] = settings
	}
	// Its pods may have role metadata even once the spec has none.
	if o.Spec.HasRoleMetadata() || existing.Annotations[names.RolesAnnotation] != "" {
		meta.Annotations[names.RolesAnnotation] = "true"
	}
	addRecords(&meta, o, r, verdict)
	template := keepDefaults(&meta, existing, &existing.Spec.Template, new(podTemplate(o, r, role)))
	return &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{
		Replicas:        ptr.To(m.Replicas),
		MinReadySeconds: o.Spec.MinReadySeconds,
		Selector:        &metav1.LabelSelector{MatchLabels: names.Selector(o.Rollout.Name, r.Hash)},
		Template:        template,
	}}
}

// podTemplate is the user's template with Ballast's additions. Changing those restarts no pod.
func podTemplate(o *observe.Observed, r *observe.Revision, role *traffic.Metadata) corev1.PodTemplateSpec {
	template := *r.Source().Template.DeepCopy()
	renameHashLabel(&template)
	addRole(&template.ObjectMeta, role)
	template.Labels = labels.Merge(template.Labels, names.Selector(o.Rollout.Name, r.Hash))
	addDrain(&template.Spec, int64(ptr.Deref(o.Spec.DrainSeconds, 10)))
	renameConfigMaps(&template.Spec, configMapNames(o.Rollout.Name, r.Source()))
	if r == o.Latest && o.Releasing() {
		addAntiAffinity(&template.Spec, o.Spec.AntiAffinity, names.Selector(o.Rollout.Name, o.Stable.Hash))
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
