package controller

import (
	"context"
	"net/http"
	"os"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// leadWhenElected gives the lease up only after the last pass has ended, so a successor starts at once and alone.
func (c *controller) leadWhenElected(ctx context.Context, restConfig *rest.Config) error {
	leaseConfig := rest.CopyConfig(restConfig)
	leaseConfig.RateLimiter, leaseConfig.Timeout = nil, renewDeadline/2 // renewals must not queue behind other requests
	client, err := coordinationv1.NewForConfig(leaseConfig)
	if err != nil {
		return err
	}
	host, _ := os.Hostname()
	identity := host + "_" + string(uuid.NewUUID())
	lock := &lease{Interface: &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: c.LeaseNamespace, Name: strings.TrimSuffix("ballast-"+c.ControllerID, "-")},
		Client:     client,
		LockConfig: resourcelock.ResourceLockConfig{Identity: identity},
	}}

	elected := make(chan context.Context, 1)
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: lock, LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(leading context.Context) { elected <- leading },
			OnStoppedLeading: func() {},
			OnNewLeader:      func(leader string) { c.following.Store(leader != identity) },
		},
	})
	if err != nil {
		return err
	}
	electing, stopElecting := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		elector.Run(electing)
	}()

	select {
	case <-ctx.Done():
	case leading := <-elected:
		leading = lock.whileHeld(leading)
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
