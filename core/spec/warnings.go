package spec

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Warnings lists what is valid in a spec and may still cost requests. template is nil if it is not known.
func Warnings(spec *v1alpha1.RolloutSpec, rules Rules, template *corev1.PodTemplateSpec) (warnings []string) {
	canary := spec.Strategy.Canary
	splits := canary != nil && slices.ContainsFunc(canary.Steps, func(step v1alpha1.CanaryStep) bool { return step.SetWeight != nil })
	const shrinks = ": without a router it sends all its requests to stable, which shrinks with each step: add a router, or let clients use a Service that selects all pods"
	if splits && !rules.weighted() && canary.StableService != "" {
		warnings = append(warnings, canaryPath.Child("stableService").String()+shrinks)
	}
	if (splits || spec.Strategy.Batches != nil) && !rules.weighted() && StableName(spec) != "" {
		warnings = append(warnings, StableNamePath.String()+shrinks)
	}
	if template == nil || ptr.Equal(spec.DrainSeconds, ptr.To[int32](0)) {
		return warnings
	}
	for _, container := range template.Spec.Containers {
		if hook := ptr.Deref(container.Lifecycle, corev1.Lifecycle{}).PreStop; hook != nil && !sleeps(hook) {
			warnings = append(warnings, "the container "+container.Name+
				" has a preStop hook of its own, so it gets no sleep and may stop while requests still come: let the hook wait 10 s, and set spec.drainSeconds: 0 if it does")
		}
	}
	return warnings
}

func sleeps(hook *corev1.LifecycleHandler) bool {
	return (hook.Sleep != nil && hook.Sleep.Seconds > 0) ||
		(hook.Exec != nil && slices.ContainsFunc(hook.Exec.Command, func(word string) bool { return strings.Contains(word, "sleep") }))
}

// LonePod suggests a second pod for a canary that a step gives only one, or returns "". When that pod is evicted,
// its weight has nowhere to go within the revision, and a router that polls may see it empty before the weight has moved.
func LonePod(spec *v1alpha1.RolloutSpec, rules Rules) string {
	replicas := ptr.Deref(spec.Replicas, 1)
	if spec.Strategy.Canary == nil || !rules.weighted() || rules.MinPods > 1 || replicas < 2 || spec.Autoscaler != nil {
		return ""
	}
	for i, step := range Steps(spec, replicas) {
		if step.Scale != nil {
			break // the user sizes it from here on
		}
		if step.Kind == WeightStep && step.Weight > 0 && replicas*int32(step.Weight) <= int32(traffic.Full) {
			return fmt.Sprintf("%s: the canary has one pod at this step, and evicting it can fail requests for one poll of the router: set minPodsPerReplicaSet: 2", canaryPath.Child("steps").Index(i))
		}
	}
	return ""
}
