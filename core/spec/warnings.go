package spec

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Warnings lists what is valid in a spec and may still cost requests. template is nil if it is not known.
func Warnings(spec *v1alpha1.RolloutSpec, rules Rules, template *corev1.PodTemplateSpec) (warnings []string) {
	canary := spec.Strategy.Canary
	if canary != nil && !rules.weighted() && canary.StableService != "" && slices.ContainsFunc(canary.Steps, func(step v1alpha1.CanaryStep) bool { return step.SetWeight != nil }) {
		warnings = append(warnings, canaryPath.Child("stableService").String()+
			": without a router it sends all its requests to stable, which shrinks with each step: add a router, or let clients use a Service that selects all pods")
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
