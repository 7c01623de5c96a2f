package controller

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// record tells of what a stored status has made true: as an event, in the log and in the metrics.
func (c *controller) record(rollout *v1alpha1.Rollout, events []event.Event) {
	reference := &corev1.ObjectReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kinds.Rollout.Name,
		Namespace: rollout.Namespace, Name: rollout.Name, UID: rollout.UID,
	}
	for _, e := range events {
		c.events.Send(reference, e)
		c.Log.Info(e.Message, "rollout", kube.KeyOf(rollout).String(), "reason", e.Reason)
		if e.Reason == event.TrafficSwitched {
			c.metrics.countSwitch(kube.KeyOf(rollout))
		}
	}
}
