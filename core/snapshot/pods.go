package snapshot

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const maxPodProblem = 300

// PodProblems says, by revision's hash, why one of its pods does not start.
func PodProblems(pods []*corev1.Pod) map[string]string {
	problems := map[string]string{}
	for _, pod := range slices.Backward(pods) {
		if problem := podProblem(pod); problem != "" && pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodFailed {
			problems[pod.Labels[v1alpha1.HashLabel]] = strings.ToValidUTF8(problem[:min(len(problem), maxPodProblem)], "")
		}
	}
	return problems
}

func podProblem(pod *corev1.Pod) string {
	explain := func(reason, message string) string { return strings.TrimSuffix(reason+": "+message, ": ") }
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return explain(condition.Reason, condition.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		switch state := container.State; {
		case state.Waiting != nil && state.Waiting.Reason != "ContainerCreating" && state.Waiting.Reason != "PodInitializing":
			return explain(state.Waiting.Reason, state.Waiting.Message)
		case state.Terminated != nil && state.Terminated.ExitCode != 0:
			return explain(state.Terminated.Reason, "the container "+container.Name+" has stopped")
		}
	}
	return ""
}
