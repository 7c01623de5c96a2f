// Package notify delivers notifications off the loop. They are queued once the status that makes them true is stored, and only
// in memory: a restart repeats none, and loses those that no receiver has taken yet.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	// patience is how long a message may wait. After that it would mislead more than inform.
	patience = time.Hour
	// maxQueued is for each receiver. Beyond maxQueuedInAll, which is about 20 MiB, no queue grows past one message.
	maxQueued, maxQueuedInAll = 1000, 20_000
	// lastCall is short because the next leader waits for it.
	lastCall = 2 * time.Second
)

var retries = wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.2, Steps: 8, Cap: 2 * time.Minute}

// Receiver is one with the namespace of its Secret.
type Receiver struct {
	v1alpha1.Receiver
	Namespace string
}

// Result is what became of a try to deliver a message.
type Result string

// The results.
const (
	Delivered Result = "delivered"
	Retried   Result = "retried"
	Lost      Result = "lost"
)

// Config connects a Sender to the controller.
type Config struct {
	// Defaults stand in for a spec without notifications.
	Defaults []Receiver
	Client   *http.Client
	Secret   func(context.Context, types.NamespacedName) (*corev1.Secret, error)
	// Count and Warn must not block. A warning has no part of an address.
	Count func(v1alpha1.ReceiverType, Result)
	Warn  func(about *corev1.ObjectReference, warning event.Event)
}

// Sender has a queue for each receiver that has messages waiting, and a goroutine that sends them one by one. So they arrive in order,
// a receiver that asks for a break gets it from all Rollouts, and a dead one costs one request for each retry, however many wait.
type Sender struct {
	Config
	ctx     context.Context
	cancel  context.CancelFunc
	closing chan struct{}
	running sync.WaitGroup

	mu     sync.Mutex
	queues map[destination][]*message
	queued int
}

type destination struct {
	kind   v1alpha1.ReceiverType
	secret types.NamespacedName
}

type message struct {
	event.Notification
	id      string
	about   *corev1.ObjectReference
	expires time.Time
}

// NewSender returns a Sender that gives everything up when ctx ends.
func NewSender(ctx context.Context, config Config) *Sender {
	config.Client = &http.Client{Transport: successOnly{config.Client.Transport}}
	s := &Sender{Config: config, closing: make(chan struct{}), queues: map[destination][]*message{}}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// Send queues a notification for those of a spec's receivers that want it. An empty list, unlike nil, turns the defaults off.
func (s *Sender) Send(about *corev1.ObjectReference, own []v1alpha1.Receiver, n event.Notification) {
	var receivers []Receiver
	for _, receiver := range own {
		receivers = append(receivers, Receiver{receiver, about.Namespace})
	}
	if own == nil {
		receivers = s.Defaults
	}
	for _, r := range receivers {
		if len(r.Events) == 0 || slices.Contains(r.Events, n.Type) {
			s.push(destination{r.Type, types.NamespacedName{Namespace: r.Namespace, Name: r.SecretName}},
				&message{n, string(uuid.NewUUID()), about, time.Now().Add(patience)})
		}
	}
}

// Queued counts the messages that wait behind another.
func (s *Sender) Queued() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queued
}

// Close gives what is waiting a last try. Nothing may be sent afterwards.
func (s *Sender) Close() {
	close(s.closing)
	defer s.cancel()
	defer time.AfterFunc(lastCall, s.cancel).Stop()
	s.running.Wait()
}

// push makes room by dropping the oldest message, which later ones have most likely outdated.
func (s *Sender) push(to destination, m *message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue, busy := s.queues[to]
	if !busy {
		s.queues[to] = nil
		s.running.Go(func() {
			for ; m != nil; m = s.pop(to) {
				s.deliver(to, m)
			}
		})
		return
	}
	if len(queue) >= maxQueued || (len(queue) > 0 && s.queued >= maxQueuedInAll) {
		s.giveUp(to, queue[0], errors.New("too many messages are waiting"))
		queue = queue[1:]
		s.queued--
	}
	s.queues[to] = append(queue, m)
	s.queued++
}

func (s *Sender) pop(to destination) *message {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue := s.queues[to]
	if len(queue) == 0 {
		delete(s.queues, to)
		return nil
	}
	s.queues[to] = queue[1:]
	s.queued--
	return queue[0]
}

func (s *Sender) deliver(to destination, m *message) {
	err, backoff := errors.New("earlier messages were not delivered in time"), retries
	for first := true; s.ctx.Err() == nil && time.Now().Before(m.expires); first = false {
		if err = s.try(to, m); err == nil {
			s.Count(to.kind, Delivered)
			return
		}
		reply, _ := errors.AsType[badReply](err)
		if reply.final() || s.isClosing() {
			break
		}
		if s.Count(to.kind, Retried); first {
			s.Warn(m.about, event.Warning("NotificationDelayed", "Cannot send %s to %s, and will try again: %s", m.Type, to, err))
		}
		select {
		case <-time.After(max(backoff.Step(), min(reply.retryAfter, patience))):
		case <-s.closing:
		case <-s.ctx.Done():
		}
	}
	s.giveUp(to, m, err)
}

func (s *Sender) isClosing() bool {
	select {
	case <-s.closing:
		return true
	default:
		return false
	}
}

func (s *Sender) giveUp(to destination, m *message, why error) {
	s.Count(to.kind, Lost)
	s.Warn(m.about, event.Warning("NotificationLost", "Gave up sending %s to %s: %s", m.Type, to, why))
}

func (d destination) String() string {
	return fmt.Sprintf("the %s receiver of the Secret %s", d.kind, d.secret)
}
