package analysis

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// timeout is how long a provider may take, and the field that sets it.
type timeout struct {
	field string
	after time.Duration
}

func timeoutOf(field string, seconds *int32, unset time.Duration) timeout {
	if seconds == nil {
		return timeout{field, unset}
	}
	return timeout{field, time.Duration(*seconds) * time.Second}
}

// pace makes one measurement alternate between waiting for servers and working on their replies. Only the waiting
// counts towards its timeout, so that other analyses can delay it but not make it an error.
type pace struct {
	work  *gate
	owner types.NamespacedName
	limit timeout
	spent time.Duration
	// leaveWork is set while it has a place in work.
	leaveWork func()
}

// await gives a call to a server what is left of the timeout.
func (p *pace) await(ctx context.Context, call func(context.Context) error) error {
	p.stopWork()
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, p.limit.after-p.spent)
	defer cancel()
	err := call(ctx)
	p.spent += time.Since(started)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %s, the provider's %s", p.limit.after, p.limit.field)
	}
	return err
}

func (p *pace) startWork(ctx context.Context) (err error) {
	if p.leaveWork == nil {
		p.leaveWork, err = p.work.enter(ctx, p.owner)
	}
	return err
}

func (p *pace) stopWork() {
	if p.leaveWork != nil {
		p.leaveWork()
		p.leaveWork = nil
	}
}

// paced returns a client that hands a reply over only when all of it has come and there is a place to work on it.
// That has to happen in the transport, because the libraries for Prometheus and OAuth2 decode in the call that asks.
func (p *pace) paced(client http.Client) *http.Client {
	client.Transport = pacedTransport{client.Transport, p}
	return &client
}

type pacedTransport struct {
	next http.RoundTripper
	pace *pace
}

func (t pacedTransport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	var body []byte
	err = t.pace.await(request.Context(), func(ctx context.Context) error {
		if response, err = t.next.RoundTrip(request.WithContext(ctx)); err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode/100 == 3 {
			return nil // nothing reads it, and the client would keep each of a chain
		}
		if body, err = io.ReadAll(response.Body); err != nil && response.StatusCode/100 != 2 {
			body, err = nil, nil // the status says more
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if err := t.pace.startWork(request.Context()); err != nil {
		return nil, err
	}
	return response, nil
}
