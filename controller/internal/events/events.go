// Package events sends Kubernetes events off the loop. client-go's recorder has one sender and room for 1,000, and drops the rest
// when a fleet is busy. Ballast's events mark changes and never repeat, so there is nothing to merge either.
package events

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"github.com/ballast-rollouts/ballast/core/event"
)

// maxWaiting bounds the memory during an outage of the API server, to about 30 MiB.
const maxWaiting = 100_000

// retries add up to about ten minutes.
var retries = wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 13}

// Sender sends each object's events in order, and those of several objects at once.
type Sender struct {
	create func(context.Context, *corev1.Event) error
	log    *slog.Logger
	lanes  []workqueue.TypedInterface[*queued]
	seed   maphash.Seed

	waiting, lost atomic.Int64
	// serial makes names unique, and starts at the time so that they are across restarts too.
	serial atomic.Int64
}

type queued struct {
	event.Event
	about *corev1.ObjectReference
	at    time.Time
}

// NewSender returns a Sender with up to a number of requests under way.
func NewSender(create func(context.Context, *corev1.Event) error, lanes int, log *slog.Logger) *Sender {
	s := &Sender{create: create, log: log, seed: maphash.MakeSeed()}
	s.serial.Store(time.Now().UnixNano())
	for range lanes {
		s.lanes = append(s.lanes, workqueue.NewTyped[*queued]())
	}
	return s
}

// Send queues an event.
func (s *Sender) Send(about *corev1.ObjectReference, e event.Event) {
	if s.waiting.Load() >= maxWaiting {
		s.lost.Add(1)
		return
	}
	s.waiting.Add(1)
	s.lanes[maphash.Comparable(s.seed, about.UID)%uint64(len(s.lanes))].Add(&queued{e, about, time.Now()})
}

// Lost counts the events that were given up.
func (s *Sender) Lost() int64 { return s.lost.Load() }

// Close lets Run return once it has sent what is queued.
func (s *Sender) Close() {
	for _, lane := range s.lanes {
		lane.ShutDown()
	}
}

// Run sends until Close. When ctx ends, all that is left is given up.
func (s *Sender) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, lane := range s.lanes {
		running.Go(func() {
			for next, closed := lane.Get(); !closed; next, closed = lane.Get() {
				if err := s.send(ctx, next); err != nil {
					s.lost.Add(1)
					s.log.Warn("Cannot send an event", "rollout", next.about.Namespace+"/"+next.about.Name, "reason", next.Reason, "error", err)
				}
				s.waiting.Add(-1)
				lane.Done(next)
			}
		})
	}
	running.Wait()
}

func (s *Sender) send(ctx context.Context, e *queued) (err error) {
	object := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: e.about.Namespace, Name: string(e.about.UID) + "." + strconv.FormatInt(s.serial.Add(1), 16)},
		InvolvedObject: *e.about, Type: corev1.EventTypeNormal, Reason: e.Reason, Message: e.Message,
		Source: corev1.EventSource{Component: "ballast"}, ReportingController: "ballast",
		FirstTimestamp: metav1.NewTime(e.at), LastTimestamp: metav1.NewTime(e.at), Count: 1,
	}
	if e.Warning {
		object.Type = corev1.EventTypeWarning
	}
	gaveUp := wait.ExponentialBackoffWithContext(ctx, retries, func(ctx context.Context) (bool, error) {
		// If it exists, the reply to an earlier try was lost.
		if err = s.create(ctx, object); apierrors.IsAlreadyExists(err) {
			err = nil
		}
		return err == nil || isRefusal(err), nil
	})
	return cmp.Or(err, gaveUp)
}

// isRefusal reports whether another try would get the same answer, as in a namespace that is being deleted.
func isRefusal(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return answered && status.Status().Code < http.StatusInternalServerError && !apierrors.IsTooManyRequests(err)
}
