package controller

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	// freezeRecheck finds a CRD or a permission that has come since, of which no event tells.
	freezeRecheck = time.Minute
	// freezeSpacing keeps two controllers whose clocks differ from undoing each other's status at full speed.
	freezeSpacing = 500 * time.Millisecond
)

// reportFreezes keeps each Freeze's status true until ctx ends. No decision reads it. A controller for one namespace leaves it alone.
func (c *controller) reportFreezes(ctx context.Context) {
	if c.Namespace != "" {
		return
	}
	changed := make(chan struct{}, 1)
	reader := c.cluster.NewReader(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	defer reader.Close()
	for ctx.Err() == nil {
		due := time.After(time.Until(c.writeFreezeStatuses(ctx, reader)))
		time.Sleep(freezeSpacing)
		select {
		case <-ctx.Done():
		case <-changed:
		case <-due:
		}
	}
}

// writeFreezeStatuses returns when to look again.
func (c *controller) writeFreezeStatuses(ctx context.Context, reader *kube.Reader) time.Time {
	freezes, err := reader.Freezes(ctx)
	if err != nil && ctx.Err() == nil {
		c.Log.Warn("Cannot read the Freezes", "error", err)
	}
	now := time.Now()
	next := now.Add(freezeRecheck)
	for _, rule := range freezes {
		state := rule.At(now)
		if !state.Changes.IsZero() && state.Changes.Before(next) {
			next = state.Changes
		}
		if status := rule.StatusFor(state); !k8s.Equal(&status, &rule.Status) {
			if err := c.cluster.WriteFreezeStatus(ctx, rule.Freeze, status); err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
				c.Log.Warn("Cannot write a Freeze's status", "freeze", rule.Name, "error", err)
			}
		}
	}
	return next
}
