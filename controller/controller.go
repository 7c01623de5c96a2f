// Package controller runs passes over the Rollouts of a cluster, and the work that goes on between them.
package controller

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/analysis"
	"github.com/ballast-rollouts/ballast/controller/internal/events"
	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/controller/internal/notify"
	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/plugin"
)

// Config is the operator's settings.
type Config struct {
	spec.Options
	// Interval is how often every Rollout gets a pass, beside those that events and timers ask for.
	Interval time.Duration
	// Namespace limits the controller to one namespace.
	Namespace string
	// ControllerID limits it to the Rollouts that name this id. Without one it takes those that name none.
	ControllerID string
	Workers      int
	// MetricsAddress serves /metrics, /healthz and /readyz.
	MetricsAddress string
	// LeaseNamespace turns leader election on, with the Lease in that namespace.
	LeaseNamespace string

	// Skippers confirm routes, and have the guard's metrics.
	Skippers []SkipperSource
	// Plugins maps the names of traffic-router plugins to their programs.
	Plugins map[string]plugin.Program
	// DefaultReceivers stand in for a spec without notifications.
	DefaultReceivers []Receiver
	// AllowLinkLocal lets hooks, analyses and notifications call link-local addresses, and AllowLoopback the controller's own.
	AllowLinkLocal, AllowLoopback bool
	// Proxy carries their requests for some domains.
	Proxy              Proxy
	SharedWithAnalyses SharedWithAnalyses

	Log *slog.Logger
}

type controller struct {
	Config
	// background ends when the controller may no longer act.
	background context.Context
	cluster    *kube.Cluster
	rollouts   *kube.Cache
	hosts      *hostIndex
	queue      *queue
	skippers   *fleet.Fleet
	confirmer  *fleet.Confirmer
	guard      *fleet.Guard
	plugins    *plugin.Host
	analyses   *analysis.Runner
	outbound   *http.Client
	events     *events.Sender
	notifier   *notify.Sender
	metrics    *instruments
	// following is true while another replica leads.
	following atomic.Bool

	mu      sync.Mutex
	tracked map[types.NamespacedName]*tracked
}

// Run runs the controller until ctx ends or, with leader election, the lease is lost.
func Run(ctx context.Context, restConfig *rest.Config, config Config) error {
	c := &controller{
		Config: config, queue: newQueue(), hosts: newHostIndex(), tracked: map[types.NamespacedName]*tracked{},
	}
	c.outbound = outbound.New(c.reach())
	c.metrics = newInstruments(c.queue.Len, caches{c})
	stopServing, err := c.serve()
	if err != nil {
		return err
	}
	defer stopServing()
	if c.LeaseNamespace == "" {
		return c.lead(ctx, context.WithoutCancel(ctx), restConfig)
	}
	return c.leadWhenElected(ctx, restConfig)
}

// lead works until ctx ends and then finishes the passes under way, unless allowed ends: that stops all requests at once.
// The caches start only here, from fresh lists, so they hold all that an earlier leader wrote.
func (c *controller) lead(ctx, allowed context.Context, restConfig *rest.Config) (err error) {
	allowed, stop := context.WithCancel(allowed)
	defer stop()
	ctx, stopTaking := context.WithCancel(ctx)
	defer stopTaking()
	context.AfterFunc(allowed, stopTaking)

	c.background = allowed
	c.metrics.leader.Set(1)
	defer c.metrics.leader.Set(0)
	if c.cluster, err = kube.NewCluster(allowed, restConfig, c.Namespace); err != nil {
		return err
	}
	c.cluster.PathMode = c.PathMode
	c.events = events.NewSender(c.cluster.CreateEvent, c.Workers, c.Log)
	if c.notifier, err = c.newNotifier(allowed, restConfig); err != nil {
		return err
	}
	c.plugins = plugin.NewHost(c.Plugins, c.Log)
	defer c.plugins.Close()
	c.Plugin = func(rollout *v1alpha1.Rollout, name string) traffic.Router {
		return c.plugins.Router(name, spec.PluginSettings(rollout))
	}
	if c.rollouts, err = c.watchAll(ctx, kinds.Rollout, c.onRolloutChange); err != nil || ctx.Err() != nil {
		return err
	}
	if c.analyses, err = c.newAnalyses(ctx, restConfig); err != nil || ctx.Err() != nil {
		return err
	}
	c.metrics.watch(c.events.Lost)

	var running, sending sync.WaitGroup
	sending.Go(func() { c.events.Run(allowed) })
	c.setUpFleet()
	running.Go(func() { c.analyses.Run(ctx) })
	running.Go(func() { c.confirmer.Run(ctx) })
	running.Go(func() { c.guard.Run(ctx) })
	running.Go(func() { c.reportFreezes(ctx) })
	passing, stopPasses := context.WithCancel(allowed)
	defer stopPasses()
	for range c.Workers {
		running.Go(func() {
			for ctx.Err() == nil && c.work(passing) {
			}
		})
	}
	c.Log.Info("Leading", "namespace", cmp.Or(c.Namespace, "all"), "rollouts", len(c.ownRollouts()))
	c.revisit(ctx)

	c.queue.ShutDown()
	defer time.AfterFunc(passGrace, stopPasses).Stop()
	defer time.AfterFunc(shutdownGrace, stop).Stop()
	running.Wait()
	c.notifier.Close()
	c.events.Close()
	sending.Wait()
	return nil
}

// Both count from the signal to stop. Passes are cut off first, so that one which hangs leaves notifications the 2 s
// of their last try, and events one more.
const (
	passGrace     = 10 * time.Second
	shutdownGrace = 13 * time.Second
)

// watchAll waits out an API server that cannot be reached, but not a missing CRD or permission.
func (c *controller) watchAll(ctx context.Context, kind *k8s.Kind, onChange func(before, after k8s.Object)) (cache *kube.Cache, err error) {
	_ = wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		if cache, err = c.cluster.WatchAll(ctx, kind, onChange); !errors.Is(err, k8s.ErrRead) {
			return true, nil
		}
		c.Log.Warn("Waiting for the API server", "error", err)
		err = nil
		return false, nil
	})
	return cache, err
}

func (c *controller) onRolloutChange(before, after k8s.Object) {
	old, _ := before.(*v1alpha1.Rollout)
	now, _ := after.(*v1alpha1.Rollout)
	key := kube.KeyOf(cmp.Or(now, old))
	c.wakeAll(c.hosts.update(key, withSpecOf(now, c.Options)))
	// The echo of a pass's own write is no news. Were it, a failure whose text varies would have no back-off.
	if old != nil && now != nil && old.ResourceVersion == now.ResourceVersion {
		return
	}
	urgency := normal
	if old != nil && now != nil && isCommand(&old.Status, &now.Status) {
		urgency = urgent
	}
	c.queue.add(key, urgency)
}

func (c *controller) wakeAll(keys []types.NamespacedName) {
	for _, key := range keys {
		c.queue.Add(key)
	}
}

// isCommand reports whether a person has just sent a command, or patched status, and is waiting to see it happen.
func isCommand(old, now *v1alpha1.RolloutStatus) bool {
	return now.Command != nil || (now.Abort && !old.Abort) || (now.PromoteFull && !old.PromoteFull) || (now.ControllerPause && len(now.PauseConditions) == 0)
}

func (c *controller) owns(object k8s.Object) bool {
	return kube.ControllerOf(object) == c.ControllerID
}

func (c *controller) ownRollouts() []*v1alpha1.Rollout {
	var own []*v1alpha1.Rollout
	for _, object := range c.rollouts.List() {
		if c.owns(object) {
			own = append(own, object.(*v1alpha1.Rollout))
		}
	}
	return own
}
