package observe

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// OldPods are those behind spec.takeOver.
type OldPods struct {
	// Ready counts those that the user's Service selects.
	Ready int
	// Selector and Port say how they are reached, if that is Known.
	Selector map[string]string
	Port     int32
	Known    bool
	// problem is why the user's Service does not say it.
	problem *field.Error
}

// findOldPods follows the user's Service while that leads to pods which are not the Rollout's, and otherwise the revision's own Service.
func findOldPods(s *snapshot.Snapshot, rules *spec.Accepted, revisions Revisions) (old OldPods) {
	if rules.TakeOver != nil {
		pods := readyOldPods(s)
		old.Selector, old.Port, old.problem = followService(s.TakenOver, pods, rules, revisions)
		old.Ready, old.Known = len(pods), old.problem == nil
	}
	if r := revisions.ByHash(v1alpha1.TakenOver); !old.Known && r != nil && r.Service != nil {
		old.Selector, old.Port, old.Known = r.Service.Spec.Selector, r.storedSettings().Backend, true
	}
	return old
}

// readyOldPods leaves out the Rollout's own, which the user's Service may select too.
func readyOldPods(s *snapshot.Snapshot) []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.TakenOver.Pods), func(pod *corev1.Pod) bool {
		return pod.Labels[v1alpha1.RolloutLabel] == names.LabelValue(s.Rollout.Name) || pod.DeletionTimestamp != nil || ReadySince(pod) == nil
	})
}

func followService(from snapshot.TakenOver, pods []*corev1.Pod, rules *spec.Accepted, revisions Revisions) (selector map[string]string, port int32, problem *field.Error) {
	asked, path := rules.TakeOver, field.NewPath("spec", "takeOver")
	unusable := func(why string) (map[string]string, int32, *field.Error) {
		return nil, 0, field.Invalid(path.Child("serviceName"), asked.ServiceName, why)
	}
	switch {
	case from.Service == nil:
		return unusable("there is no such Service: correct the name or, if there is nothing to take over from, remove takeOver")
	case len(from.Service.Spec.Selector) == 0:
		return unusable("this Service has no selector: name one that selects the pods")
	case len(pods) == 0:
		return unusable("this Service has no ready pod: mend that, or remove takeOver")
	}
	if selector, port = from.Service.Spec.Selector, targetBehind(from, pods, asked.ServicePort); port == 0 {
		return nil, 0, field.Invalid(path.Child("servicePort"), asked.ServicePort.String(), "the Service has no such port, or no endpoints for it yet: use the number or name of one that leads to its pods")
	}
	// A Deployment's Service selects the new pods too, since they have the same labels.
	overlaps := func(r *Revision) bool {
		return !r.TakenOver() && (r.Source() == nil || mayAlsoSelect(rules, selector, r.Source().Template.Labels))
	}
	if revisions.Newest(overlaps) == nil {
		return selector, port, nil
	}
	own := commonestHash(pods)
	if own == nil {
		return unusable("this Service would select the Rollout's pods too, and its own have no hash to tell them by: give the Rollout's template other labels")
	}
	return labels.Merge(selector, own), port, nil
}

func mayAlsoSelect(rules *spec.Accepted, selector, podLabels map[string]string) bool {
	for _, role := range []*traffic.Metadata{rules.StableMetadata, rules.CanaryMetadata} {
		if role != nil && labels.ValidatedSetSelector(selector).Matches(labels.Merge(podLabels, role.Labels)) {
			return true
		}
	}
	return labels.ValidatedSetSelector(selector).Matches(labels.Set(podLabels))
}

// commonestHash returns the label by which most of some pods' controller tells its templates apart, or nil.
func commonestHash(pods []*corev1.Pod) labels.Set {
	for _, key := range []string{appsv1.DefaultDeploymentUniqueLabelKey, v1alpha1.HashLabel, appsv1.ControllerRevisionHashLabelKey} {
		counts := map[string]int{}
		for _, pod := range pods {
			if hash := pod.Labels[key]; hash != "" {
				counts[hash]++
			}
		}
		if len(counts) > 0 {
			return labels.Set{key: slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })}
		}
	}
	return nil
}

// targetBehind is the pods' port behind one of a Service's, or 0. Only the endpoints have the number of a named one.
func targetBehind(from snapshot.TakenOver, pods []*corev1.Pod, name intstr.IntOrString) int32 {
	i := spec.IndexOfPort(from.Service.Spec.Ports, name)
	if i < 0 {
		return 0
	}
	port := from.Service.Spec.Ports[i]
	for _, slice := range from.EndpointSlices {
		at := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return ptr.Deref(p.Name, "") == port.Name })
		old := func(e discoveryv1.Endpoint) bool {
			return e.TargetRef != nil && slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.Name == e.TargetRef.Name })
		}
		if at >= 0 && port.TargetPort.Type == intstr.String && slices.ContainsFunc(slice.Endpoints, old) {
			return ptr.Deref(slice.Ports[at].Port, 0)
		}
	}
	return ports.TargetOf(port, nil)
}
