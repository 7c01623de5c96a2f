package controller

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// stuckAfter is well past passTimeout, which ends every pass that merely waits.
const stuckAfter = 2 * passTimeout

// serve starts /metrics, /healthz and /readyz, and returns the function that stops them.
func (c *controller) serve() (stop func(), err error) {
	listener, err := net.Listen("tcp", c.MetricsAddress)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --metrics-address", err)
	}
	server := &http.Server{Handler: c.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

func (c *controller) handler() http.Handler {
	mux := http.NewServeMux()
	// One Rollout with a hand-written status must not cost the others their series.
	mux.Handle("GET /metrics", promhttp.HandlerFor(c.metrics.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if key, age := c.metrics.longestPass(); age > stuckAfter {
			http.Error(w, fmt.Sprintf("the pass over %s has run for %s", key, age.Round(time.Second)), http.StatusInternalServerError)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !c.metrics.watching.Load() && !c.following.Load() {
			http.Error(w, "neither leading with a filled cache nor standing by for a leader", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux
}
