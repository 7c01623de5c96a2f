package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
)

const (
	defaultRate     = 100
	maxRequests     = 1_000_000
	maxLoadDuration = 10 * time.Minute
	requestTimeout  = 30 * time.Second
)

// Load describes requests to send. None is ever retried, and no redirect is followed.
type Load struct {
	// URL is on loopback: a Skipper's URL, with any path and query added.
	URL string
	// Host is the host name that the routes match.
	Host string
	// Method is GET by default.
	Method string
	Header http.Header
	// Rate is in requests per second; 100 by default. With only Count set, requests go as fast as they are answered.
	Rate int
	// Count ends the load after so many requests; a million by default.
	Count int
	// Duration ends the load after so long; ten minutes by default.
	Duration time.Duration
}

// RunningLoad is a Load that is being sent.
type RunningLoad struct {
	stop context.CancelFunc
	done chan struct{}

	mu    sync.Mutex
	tally Tally
}

// Run sends the whole load. It is an error if Count was given and not reached.
func (l Load) Run(ctx context.Context) (Tally, error) {
	running, err := l.Start(ctx)
	if err != nil {
		return Tally{}, err
	}
	<-running.done
	tally := running.Stop()
	if tally.Total < l.Count {
		return tally, fmt.Errorf("the load ended after %d of %d requests", tally.Total, l.Count)
	}
	return tally, nil
}

// Start sends the load in the background, until Stop, the end of ctx or one of its limits.
func (l Load) Start(ctx context.Context) (*RunningLoad, error) {
	request, err := http.NewRequest(l.Method, l.URL, nil)
	if err != nil {
		return nil, err
	}
	if ip, err := netip.ParseAddr(request.URL.Hostname()); err != nil || !ip.IsLoopback() {
		return nil, fmt.Errorf("load URL %q must have a loopback address; put the name in Host", l.URL)
	}
	request.Host = l.Host
	if l.Header != nil {
		request.Header = l.Header.Clone()
	}
	ctx, stop := context.WithTimeout(ctx, cmp.Or(l.Duration, maxLoadDuration))
	running := &RunningLoad{stop: stop, done: make(chan struct{})}
	go running.send(ctx, l, request)
	return running, nil
}

func (r *RunningLoad) send(ctx context.Context, load Load, request *http.Request) {
	defer close(r.done)
	// Paced load needs room for slow requests, or they would lower the rate.
	interval, inFlight := time.Second/time.Duration(cmp.Or(load.Rate, defaultRate)), 1024
	if load.Rate == 0 && load.Count > 0 {
		interval, inFlight = 0, 8
	}
	transport := &http.Transport{MaxIdleConnsPerHost: inFlight, IdleConnTimeout: 10 * time.Second}
	defer transport.CloseIdleConnections()
	var requests sync.WaitGroup
	defer requests.Wait()

	slots := make(chan struct{}, inFlight)
	due := time.Now()
	for range cmp.Or(load.Count, maxRequests) {
		// After a stall, catch up by a little only: a burst would crowd into one moment of the release.
		if earliest := time.Now().Add(-100 * time.Millisecond); due.Before(earliest) {
			due = earliest
		}
		slots <- struct{}{}
		if !sleep(ctx, time.Until(due)) {
			return
		}
		due = due.Add(interval)
		requests.Go(func() {
			r.record(sendOnce(transport, request))
			<-slots
		})
	}
}

func sendOnce(transport *http.Transport, template *http.Request) answer {
	// Stopping the load lets requests finish, so it causes no failure itself.
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	request := template.Clone(ctx)
	// net/http quietly repeats a request on a broken connection unless it has a body that cannot be rewound.
	// Without "identity" it sends that body in chunks if reading it takes 200 ms, as on a busy machine, and Skipper then sees a GET with a body.
	request.Body, request.TransferEncoding = io.NopCloser(strings.NewReader("")), []string{"identity"}

	a := answer{sent: time.Now()}
	response, err := transport.RoundTrip(request)
	if err != nil {
		a.problem = err.Error()
		return a
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		a.problem = "reading the answer: " + err.Error()
		return a
	}
	a.version, a.hash = response.Header.Get(HeaderVersion), response.Header.Get(HeaderHash)
	if response.StatusCode/100 != 2 {
		a.problem = fmt.Sprintf("%s %.100q", response.Status, strings.TrimSpace(string(body)))
	}
	return a
}

func (r *RunningLoad) record(a answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally.add(a)
}

// Snapshot returns the tally of the requests that have ended so far. See Tally.Since.
func (r *RunningLoad) Snapshot() Tally {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.tally.Since(Tally{})
}

// Stop sends no more, waits for the requests in flight and returns the final tally.
func (r *RunningLoad) Stop() Tally {
	r.stop()
	<-r.done
	return r.Snapshot()
}
