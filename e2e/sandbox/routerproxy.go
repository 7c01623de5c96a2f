package sandbox

import (
	"net/http"
	"sync"
	"time"
)

// RouterProxy is a router's view of the API server. It needs no credentials, shows pods at the addresses
// they listen on, and can lag behind.
type RouterProxy struct {
	// URL is plain HTTP on loopback.
	URL string

	network *network

	mu          sync.Mutex
	lag         time.Duration
	endpointLag time.Duration
	frozen      bool
	polls       polls
}

// StartRouterProxy starts a view for one router. Each Skipper comes with its own.
func (s *Sandbox) StartRouterProxy() (*RouterProxy, error) {
	errorLog, err := s.createLogger("router-proxy")
	if err != nil {
		return nil, err
	}
	p := &RouterProxy{network: s.network}
	relay, err := newRelay(s.Config, errorLog, p.alter)
	if err != nil {
		return nil, err
	}
	address, err := s.serve(relay, nil, errorLog)
	if err != nil {
		return nil, err
	}
	p.URL = "http://" + address
	return p, nil
}

// SetLag makes the router see every change at least this late. One that polls sees all kinds as one earlier poll did.
func (p *RouterProxy) SetLag(lag time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lag = lag
}

// SetEndpointLag makes the router see changes to Endpoints and EndpointSlices this much later than all others.
func (p *RouterProxy) SetEndpointLag(lag time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endpointLag = lag
}

// Freeze keeps the router's view as it is until Thaw. It lets a poll that is under way finish first.
func (p *RouterProxy) Freeze() {
	p.setFrozen(true)
	// A router that has stopped never finishes its poll.
	for end := time.Now().Add(5 * time.Second); p.isPolling() && time.Now().Before(end); {
		time.Sleep(pollInterval)
	}
}

func (p *RouterProxy) isPolling() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.polls.underWay()
}

// Thaw lets the router catch up.
func (p *RouterProxy) Thaw() { p.setFrozen(false) }

func (p *RouterProxy) setFrozen(frozen bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frozen = frozen
}

func (p *RouterProxy) alter(request APIRequest, response *http.Response) error {
	if request.Verb == "watch" {
		p.network.relayWatch(response.Request.Context(), request, response, func(arrived time.Time) bool {
			p.mu.Lock()
			defer p.mu.Unlock()
			return p.visible(request.isForEndpoints(), arrived)
		})
		return nil
	}
	return replaceBody(response, func(body []byte) []byte {
		body = p.network.translate(request, body)
		if request.Verb != "list" {
			return body
		}
		return p.lagging(request, response.Request.URL.RequestURI(), body)
	})
}

// lagging answers a list at once, but with an earlier answer. Delaying the answer instead would
// stall Skipper's whole poll, and no resource could lag behind another.
func (p *RouterProxy) lagging(request APIRequest, uri string, fresh []byte) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.polls.answer(uri, request.isForEndpoints(), fresh, p.visible)
}

func (p *RouterProxy) visible(endpoints bool, since time.Time) bool {
	lag := p.lag
	if endpoints {
		lag += p.endpointLag
	}
	return !p.frozen && time.Since(since) >= lag
}
