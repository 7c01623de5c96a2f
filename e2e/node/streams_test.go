package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// drain is the default of drainSeconds, which the Rollout leaves alone.
const drain = 10 * time.Second

// stream is an open event stream. When it is cut it connects again, once and at once, as a browser does.
type stream struct {
	pod       string
	body      io.ReadCloser
	received  int
	lastEvent atomic.Pointer[time.Time]

	// cut closes once the fields below are set.
	cut              chan struct{}
	cutAt            time.Time
	cause, reconnect error
}

// connect returns a stream that has had its first event.
func (s shop) connect(ctx context.Context, skipper string) (*stream, error) {
	response, err := s.get(ctx, skipper+"/events")
	if err != nil {
		return nil, err
	}
	st := &stream{pod: response.Header.Get(sandbox.HeaderPod), body: response.Body, cut: make(chan struct{})}
	if err := st.readEvent(); err != nil {
		return nil, errors.Join(err, st.body.Close())
	}
	return st, nil
}

func (st *stream) readEvent() error {
	want := event(st.received)
	got := make([]byte, len(want))
	if _, err := io.ReadFull(st.body, got); err != nil {
		return err
	}
	if string(got) != want {
		return fmt.Errorf("event %d is %q", st.received, got)
	}
	st.received++
	st.lastEvent.Store(new(time.Now()))
	return nil
}

func (s shop) follow(ctx context.Context, st *stream, skipper string) {
	defer close(st.cut)
	for st.cause == nil {
		st.cause = st.readEvent()
	}
	st.cutAt = time.Now()
	_ = st.body.Close()

	ctx, cancel := context.WithTimeout(ctx, drain)
	defer cancel()
	var next *stream
	if next, st.reconnect = s.connect(ctx, skipper); st.reconnect == nil {
		_ = next.body.Close()
	}
}

// openStreams returns a stream to each pod through each Skipper. They end with the test.
func (s shop) openStreams(t *testing.T, pods []corev1.Pod) (streams []*stream) {
	t.Helper()
	ctx := t.Context()
	for _, skipper := range s.skippers {
		missing := sets.New[string]()
		for _, pod := range pods {
			missing.Insert(pod.Name)
		}
		eventually(t, func(context.Context) error {
			st, err := s.connect(ctx, skipper)
			must(t, err)
			if missing.Has(st.pod) {
				missing.Delete(st.pod)
				streams = append(streams, st)
				go s.follow(ctx, st, skipper)
			} else {
				_ = st.body.Close()
			}
			if missing.Len() > 0 {
				return fmt.Errorf("%s sends nothing to %v", skipper, sets.List(missing))
			}
			return nil
		})
	}
	return streams
}

// expectStreams checks that those of living pods flow, and that the others lasted through the drain and reconnected.
func (s shop) expectStreams(t *testing.T, streams []*stream, wantCut int) {
	t.Helper()
	now, cut := time.Now(), 0
	for _, st := range streams {
		eventually(t, func(context.Context) error {
			select {
			case <-st.cut:
				cut++
				s.expectDrained(t, st)
			default:
				if _, stopped := s.stops.of(st.pod); stopped || st.lastEvent.Load().Before(now) {
					return fmt.Errorf("the stream from %s neither flows nor ends", st.pod)
				}
			}
			return nil
		})
	}
	if cut != wantCut {
		t.Errorf("%d of %d streams were cut, want %d", cut, len(streams), wantCut)
	}
}

func (s shop) expectDrained(t *testing.T, st *stream) {
	t.Helper()
	stop, stopped := s.stops.of(st.pod)
	switch {
	case !stopped:
		t.Errorf("the stream from %s was cut while its pod lived: %v", st.pod, st.cause)
	case st.cutAt.Sub(stop) < drain:
		t.Errorf("the stream from %s was cut %s into a drain of %s: %v", st.pod, st.cutAt.Sub(stop), drain, st.cause)
	case st.lastEvent.Load().Sub(stop) < drain/2:
		t.Errorf("the stream from %s fell silent %s into a drain of %s", st.pod, st.lastEvent.Load().Sub(stop), drain)
	}
	if st.reconnect != nil {
		t.Errorf("reconnecting after %s had stopped: %v", st.pod, st.reconnect)
	}
}
