package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// note adds a line that is only put into words if someone reads it.
func (s *simulation) note(line func() string) {
	at := s.Now.Sub(s.began)
	s.log = append(s.log, func() string { return fmt.Sprintf("%6s %s", at, line()) })
}

func (s *simulation) say(format string, args ...any) {
	s.note(func() string { return "== " + fmt.Sprintf(format, args...) })
}

func (s *simulation) transcript() string {
	lines := make([]string, len(s.log))
	for i, line := range s.log {
		lines[i] = line()
	}
	return strings.Join(lines, "\n")
}

func (s *simulation) routesIfWritten(kind *k8s.Kind) *Routes {
	if !isRouteKind(kind) {
		return nil
	}
	return ptr.To(s.Routes())
}

func isRouteKind(kind *k8s.Kind) bool {
	return slices.Contains([]string{"Ingress", "RouteGroup", "TrafficSplit", "HTTPRoute", "VirtualService", "DestinationRule"}, kind.Name)
}

func describe(kind *k8s.Kind, before, after k8s.Object, routes *Routes) string {
	switch value := after.(type) {
	case nil:
		return "delete " + kind.Name + " " + before.GetName()
	case *appsv1.ReplicaSet:
		return fmt.Sprintf("%s (%s) to %d pods; %d ready", value.Name, imageOf(value), *value.Spec.Replicas, value.Status.ReadyReplicas)
	case *appsv1.Deployment:
		return fmt.Sprintf("the Deployment to %d pods", *value.Spec.Replicas)
	case *corev1.Service:
		return fmt.Sprintf("Service %s selects %s %s", value.Name, value.Spec.Selector[v1alpha1.HashLabel], k8s.JSON(value.Spec.Ports))
	case *autoscalingv2.HorizontalPodAutoscaler:
		return fmt.Sprintf("autoscaler %s from %d %s", value.Name, *value.Spec.MinReplicas, value.Annotations[names.PrescalingAnnotation])
	case *v1alpha1.Rollout:
		status := value.Status
		text := fmt.Sprintf("  status stable=%.3s step=%d", status.StableRS, ptr.Deref(status.CurrentStepIndex, 0))
		for _, r := range status.Traffic {
			text += fmt.Sprintf(" [%.3s %v/%v%% %d/%d%s]", r.PodTemplateHash, r.Weight, r.DesiredWeight, r.ReadyReplicas, r.Replicas, map[bool]string{true: " draining"}[r.Drain != nil])
		}
		return text + " " + cmp.Or(status.Message, string(status.Phase))
	}
	if isTrial(after) {
		return "write the " + after.GetLabels()[traffic.TrialLabel] + " " + after.GetName()
	}
	if routes != nil {
		return fmt.Sprintf("write %s %s: %v %v, by header %v", kind.Name, after.GetName(), routes.Split, routes.Subsets, routes.Matched)
	}
	return "write " + kind.Name + " " + after.GetName()
}
