package controller

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/gentype"
	"k8s.io/utils/ptr"
)

// A leader stops renewDeadline after its last renewal began, five seconds before another may begin.
const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
)

var errLeaseLost = errors.New("the lease was lost")

// lease is a lock that knows whether it is still held. client-go's elector does not: it counts
// renewDeadline from its first failed try, so a leader that was stalled would go on beside its successor.
type lease struct {
	client         *gentype.ClientWithList[*coordinationv1.Lease, *coordinationv1.LeaseList]
	name, identity string

	// seen is the version that was last read, and seenAt is since when. Only this clock says when it has expired, never the holder's.
	seen   string
	seenAt time.Time
	// last is the spec that was last read. A Lease that someone deletes is made again with it, so that its holder stays the only one.
	last    coordinationv1.LeaseSpec
	renewed atomic.Pointer[time.Time]
	// lost is for good: caches that have missed another leader's writes must not be acted on again.
	lost atomic.Bool
}

// claim takes the lease or renews it, unless another holds it, and returns the holder. Of two that try at once, one meets a conflict.
func (l *lease) claim(ctx context.Context) (holder string, err error) {
	began := metav1.NowMicro()
	stored, err := l.client.Get(ctx, l.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		stored, err = l.client.Create(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: l.name}, Spec: l.last}, metav1.CreateOptions{})
	}
	if err != nil {
		return "", err
	}
	if stored.ResourceVersion != l.seen {
		l.seen, l.seenAt = stored.ResourceVersion, time.Now()
	}
	spec := &stored.Spec
	l.last = *spec
	if holder = ptr.Deref(spec.HolderIdentity, ""); holder != l.identity {
		if l.renewed.Load() != nil {
			l.lost.Store(true)
		}
		if l.lost.Load() || (holder != "" && time.Since(l.seenAt) < time.Duration(ptr.Deref(spec.LeaseDurationSeconds, 0))*time.Second) {
			return holder, nil
		}
		spec.AcquireTime, spec.LeaseTransitions = &began, new(ptr.Deref(spec.LeaseTransitions, -1)+1)
	}
	spec.HolderIdentity, spec.RenewTime, spec.LeaseDurationSeconds = &l.identity, &began, new(int32(leaseDuration.Seconds()))
	if _, err := l.client.Update(ctx, stored, metav1.UpdateOptions{}); err != nil {
		return "", err
	}
	l.last = *spec
	l.renewed.Store(&began.Time)
	return l.identity, nil
}

func (l *lease) held() bool {
	if renewed := l.renewed.Load(); renewed == nil {
		return false
	} else if time.Since(*renewed) >= renewDeadline {
		l.lost.Store(true)
	}
	return !l.lost.Load()
}

// whileHeld returns a context that ends soon after the lease is lost.
func (l *lease) whileHeld(ctx context.Context) context.Context {
	ctx, lost := context.WithCancel(ctx)
	go func() {
		defer lost()
		_ = wait.PollUntilContextCancel(ctx, time.Second, false, func(context.Context) (bool, error) { return !l.held(), nil })
	}()
	return ctx
}

// release lets a successor start at once.
func (l *lease) release(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, retryPeriod)
	defer cancel()
	stored, err := l.client.Get(ctx, l.name, metav1.GetOptions{})
	if err != nil || ptr.Deref(stored.Spec.HolderIdentity, "") != l.identity {
		return err
	}
	stored.Spec.HolderIdentity = new("")
	_, err = l.client.Update(ctx, stored, metav1.UpdateOptions{})
	return err
}

// fence lets no request out without the lease: after a stall, a pass can wake before whileHeld does.
type fence struct {
	lease *lease
	next  http.RoundTripper
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	if f.lease.held() {
		return f.next.RoundTrip(request)
	}
	if request.Body != nil {
		_ = request.Body.Close()
	}
	return nil, errLeaseLost
}

// WrappedRoundTripper lets client-go reach the connections.
func (f fence) WrappedRoundTripper() http.RoundTripper { return f.next }
