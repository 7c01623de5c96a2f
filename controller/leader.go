package controller

import (
	"context"
	"net/http"
	"os"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/typed"
	"github.com/ballast-rollouts/ballast/core/kinds"
)

// leadWhenElected gives the lease up only after the last pass has ended, so a successor starts at once and alone.
func (c *controller) leadWhenElected(ctx context.Context, restConfig *rest.Config) error {
	leaseConfig := rest.CopyConfig(restConfig)
	leaseConfig.RateLimiter, leaseConfig.Timeout = nil, renewDeadline/2 // renewals must not queue behind other requests
	client, err := typed.New[coordinationv1.Lease, coordinationv1.LeaseList](leaseConfig, kinds.Lease)
	if err != nil {
		return err
	}
	host, _ := os.Hostname()
	lock := &lease{client: client(c.LeaseNamespace), name: strings.TrimSuffix("ballast-"+c.ControllerID, "-"), identity: host + "_" + string(uuid.NewUUID())}

	elected, stopped := make(chan struct{}, 1), make(chan struct{})
	electing, stopElecting := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(stopped)
		wait.JitterUntilWithContext(electing, func(ctx context.Context) {
			holder, err := lock.claim(ctx)
			switch {
			case err != nil && ctx.Err() == nil:
				c.Log.Warn("Cannot claim the lease", "error", err)
			case err != nil:
			case holder != lock.identity:
				c.following.Store(true)
			case len(elected) == 0:
				c.following.Store(false)
				elected <- struct{}{}
			}
		}, retryPeriod, 0.2, true)
	}()

	select {
	case <-ctx.Done():
	case <-elected:
		leading := lock.whileHeld(electing)
		fenced := rest.CopyConfig(restConfig)
		fenced.Wrap(func(next http.RoundTripper) http.RoundTripper { return fence{lock, next} })
		if err = c.lead(ctx, leading, fenced); leading.Err() != nil {
			err = errLeaseLost
		}
	}
	stopElecting()
	<-stopped
	if err := lock.release(context.WithoutCancel(ctx)); err != nil {
		c.Log.Warn("Cannot release the lease; if held, it will expire", "error", err)
	}
	return err
}
