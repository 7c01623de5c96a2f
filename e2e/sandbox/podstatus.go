package sandbox

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// podStatus returns the status that a kubelet would report. It equals the present one unless the state has changed.
func podStatus(pod *corev1.Pod, state podState, now time.Time) corev1.PodStatus {
	status := *pod.Status.DeepCopy()
	if status.Phase == corev1.PodSucceeded || status.Phase == corev1.PodFailed {
		return status
	}
	timestamp := metav1.NewTime(now)
	if status.StartTime == nil {
		status.StartTime = &timestamp
	}
	status.PodIP, status.PodIPs = state.ip, []corev1.PodIP{{IP: state.ip}}

	var container corev1.ContainerState
	switch {
	case state.waiting != nil:
		status.Phase, container.Waiting = corev1.PodPending, state.waiting
	case state.exitCode != nil:
		container.Terminated = &corev1.ContainerStateTerminated{
			ExitCode: int32(*state.exitCode), Reason: "Completed", StartedAt: *status.StartTime, FinishedAt: timestamp,
		}
		status.Phase = corev1.PodSucceeded
		if *state.exitCode != 0 {
			status.Phase, container.Terminated.Reason = corev1.PodFailed, "Error"
		}
	default:
		status.Phase, container.Running = corev1.PodRunning, &corev1.ContainerStateRunning{StartedAt: *status.StartTime}
	}
	status.ContainerStatuses = nil
	for _, spec := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{
			Name: spec.Name, Image: spec.Image, State: container, Ready: state.ready, Started: new(container.Running != nil),
		})
	}

	setCondition(&status, corev1.PodInitialized, true, timestamp)
	setCondition(&status, corev1.ContainersReady, state.ready, timestamp)
	setCondition(&status, corev1.PodReady, state.ready, timestamp)
	return status
}

func setCondition(status *corev1.PodStatus, kind corev1.PodConditionType, holds bool, now metav1.Time) {
	condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: now}
	if holds {
		condition.Status = corev1.ConditionTrue
	}
	i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
	if i < 0 {
		status.Conditions = append(status.Conditions, condition)
	} else if status.Conditions[i].Status != condition.Status {
		status.Conditions[i] = condition
	}
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// IsServing reports whether a pod is ready and not being deleted.
func IsServing(pod *corev1.Pod) bool { return isReady(pod) && pod.DeletionTimestamp == nil }
