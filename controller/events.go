package controller

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// record tells of what a stored status has made true: as events, in the log, in the metrics and to the Rollout's receivers.
func (c *controller) record(rollout *v1alpha1.Rollout, events []event.Event, notifications []event.Notification) {
	reference := &corev1.ObjectReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kinds.Rollout.Name,
		Namespace: rollout.Namespace, Name: rollout.Name, UID: rollout.UID,
	}
	c.metrics.rollouts.Record(rollout, events, notifications)
	for _, e := range events {
		c.tell(reference, e)
	}
	for _, n := range notifications {
		c.notifier.Send(reference, rollout.Spec.Notifications, n)
	}
}

func (c *controller) tell(rollout *corev1.ObjectReference, e event.Event) {
	c.events.Send(rollout, e)
	c.Log.Info(e.Message, "rollout", rollout.Namespace+"/"+rollout.Name, "reason", e.Reason)
}
