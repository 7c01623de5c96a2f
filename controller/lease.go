package controller

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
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
	resourcelock.Interface
	renewed atomic.Pointer[time.Time]
}

func (l *lease) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil && record.HolderIdentity != l.Identity() {
		l.renewed.Store(nil)
	}
	return record, raw, err
}

func (l *lease) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.note(record, l.Interface.Create(ctx, record))
}

func (l *lease) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.note(record, l.Interface.Update(ctx, record))
}

func (l *lease) note(written resourcelock.LeaderElectionRecord, err error) error {
	if err == nil {
		l.renewed.Store(&written.RenewTime.Time)
	}
	return err
}

func (l *lease) held() bool {
	renewed := l.renewed.Load()
	return renewed != nil && time.Since(*renewed) < renewDeadline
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

// release lets a successor start at once. client-go's own would also run when the lease is lost, and delay the stop.
func (l *lease) release(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, retryPeriod)
	defer cancel()
	record, _, err := l.Interface.Get(ctx)
	if err != nil || record.HolderIdentity != l.Identity() {
		return err
	}
	record.HolderIdentity = ""
	return l.Interface.Update(ctx, *record)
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
