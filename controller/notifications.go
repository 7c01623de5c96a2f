package controller

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/notify"
	"github.com/ballast-rollouts/ballast/controller/typed"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Receiver is told of the releases of Rollouts that have no spec.notifications.
type Receiver = notify.Receiver

// newNotifier connects the sender of notifications to the Secrets, the events and the metrics.
func (c *controller) newNotifier(ctx context.Context, restConfig *rest.Config) (*notify.Sender, error) {
	secrets, err := typed.New[corev1.Secret, corev1.SecretList](restConfig, kinds.Secret)
	if err != nil {
		return nil, err
	}
	auto := promauto.With(c.metrics.registry)
	results := auto.NewCounterVec(prometheus.CounterOpts{
		Name: "ballast_notifications_total", Help: "Notifications that were delivered or lost, and tries that failed and are repeated.",
	}, []string{"type", "result"})
	for _, kind := range v1alpha1.ReceiverTypes {
		for _, result := range []notify.Result{notify.Delivered, notify.Retried, notify.Lost} {
			results.WithLabelValues(string(kind), string(result)) // increase() misses the first of a new series
		}
	}
	sender := notify.NewSender(ctx, notify.Config{
		Defaults: c.DefaultReceivers, Client: c.outbound, Warn: c.tell,
		Secret: func(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
			return secrets(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
		},
		Count: func(kind v1alpha1.ReceiverType, result notify.Result) {
			results.WithLabelValues(string(kind), string(result)).Inc()
		},
	})
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "ballast_notifications_queued", Help: "Notifications that wait behind another for the same receiver."},
		func() float64 { return float64(sender.Queued()) })
	return sender, nil
}
