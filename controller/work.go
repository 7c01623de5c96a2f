package controller

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	passTimeout = 2 * time.Minute
	// maxStaleRetries is how often a pass that has read an outdated object is repeated at once.
	maxStaleRetries = 5
)

// work runs one pass, and returns false when the queue has shut down.
func (c *controller) work(ctx context.Context) bool {
	key, urgency, ok := c.queue.next()
	if !ok {
		return false
	}
	defer c.queue.Done(key)
	defer c.metrics.timePass(key)()
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()

	switch again, err := c.runPass(ctx, key); {
	case errors.Is(err, k8s.ErrStale) && c.queue.NumRequeues(key) < maxStaleRetries:
		c.queue.AddRateLimited(key)
		c.queue.add(key, max(urgency, normal))
	case err != nil:
		c.metrics.errors.Inc()
		c.Log.Warn("Pass failed", "rollout", key.String(), "error", err)
		c.queue.AddRateLimited(key)
	case again:
		c.queue.Forget(key)
		c.queue.add(key, max(urgency, normal))
	default:
		c.queue.Forget(key)
	}
	return true
}

// runPass keeps a panic to the Rollout that caused it (P8).
func (c *controller) runPass(ctx context.Context, key types.NamespacedName) (again bool, err error) {
	defer func() {
		if value := recover(); value != nil {
			c.metrics.panics.Inc()
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	rollout, _ := c.rollouts.Get(key).(*v1alpha1.Rollout)
	if rollout == nil || !c.owns(rollout) {
		c.track(key, nil)
		return false, nil
	}
	t := c.track(key, rollout)
	t.stopTimer()
	return pass.Pass{Cluster: t.reader.View(ctx, c.rollouts, rollout), Background: t, Options: c.Options, Memory: t.memory}.Run(ctx)
}
