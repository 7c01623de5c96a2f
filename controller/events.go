package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func newRecorder(ctx context.Context, restConfig *rest.Config) (record.EventRecorder, error) {
	client, err := typedcorev1.NewForConfig(kube.ForShortRequests(restConfig))
	if err != nil {
		return nil, err
	}
	// Events mark changes and never repeat, so the default limits would only drop or merge the switches of a long release.
	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{
		BurstSize: 500, QPS: 1, MaxEvents: 500, LRUCacheSize: 256,
	}))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: client.Events("")})
	return broadcaster.NewRecorder(runtime.NewScheme(), corev1.EventSource{Component: "ballast"}), nil
}

// record tells of what a stored status has made true: as an event, in the log and in the metrics.
func (c *controller) record(rollout *v1alpha1.Rollout, events []event.Event) {
	reference := &corev1.ObjectReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kinds.Rollout.Name,
		Namespace: rollout.Namespace, Name: rollout.Name, UID: rollout.UID,
	}
	for _, e := range events {
		kind := corev1.EventTypeNormal
		if e.Warning {
			kind = corev1.EventTypeWarning
		}
		c.events.Event(reference, kind, e.Reason, e.Message)
		c.Log.Info(e.Message, "rollout", kube.KeyOf(rollout).String(), "reason", e.Reason)
		if e.Reason == event.TrafficSwitched {
			c.metrics.countSwitch(kube.KeyOf(rollout))
		}
	}
}
