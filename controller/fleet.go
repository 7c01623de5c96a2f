package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// SkipperSource names the support listeners of one Skipper, or of a Service's pods.
type SkipperSource = fleet.Source

// setUpFleet connects the Skippers' readers to the caches and the queue.
func (c *controller) setUpFleet() {
	c.skippers = fleet.New(fleet.Config{Sources: c.Skippers, EndpointSlices: c.endpointSlices, GetService: c.service, Log: c.Log})
	c.confirmer = fleet.NewConfirmer(c.skippers, c.queue.Add)
	// The guard's news may be an abort.
	c.guard = fleet.NewGuard(c.skippers, func(key types.NamespacedName) { c.queue.add(key, urgent) })
}

func (c *controller) endpointSlices(ctx context.Context, service types.NamespacedName) ([]*discoveryv1.EndpointSlice, error) {
	objects, err := c.cluster.Selected(ctx, kinds.EndpointSlice, service.Namespace, labels.Set{discoveryv1.LabelServiceName: service.Name})
	return k8s.Typed[*discoveryv1.EndpointSlice](objects), err
}

func (c *controller) service(ctx context.Context, name types.NamespacedName) (*corev1.Service, error) {
	object, err := c.cluster.Named(ctx, kinds.Service, name)
	service, _ := object.(*corev1.Service)
	return service, err
}

// Proxy is an HTTP proxy, and the domains that are reached through it.
type Proxy = outbound.Proxy

// reach is what hooks, analyses and notifications may call. None runs before the fleet is set up.
func (c *controller) reach() outbound.Options {
	return outbound.Options{
		AllowLinkLocal: c.AllowLinkLocal, AllowLoopback: c.AllowLoopback, Proxy: c.Proxy,
		Skippers: func(ctx context.Context, port uint16) (outbound.Listeners, error) {
			return c.skippers.ListenersOn(ctx, port)
		},
	}
}
