package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// aliases show one real Skipper as many, since two cores cannot run a hundred.
type aliases struct {
	*sandbox.Skipper
	client *http.Client
	// othersMetrics are what it showed while the routes of others had requests, in gzip. Every scrape gets that copy: making
	// them costs a Skipper up to a second, which a real fleet spends on its own machines.
	othersMetrics []byte
	// sent counts the bytes of all answers.
	sent atomic.Int64
}

// aliasHost has the requests that an alias counts, so that each sees only its share of them, as in a real fleet.
func aliasHost(index int) string { return fmt.Sprintf("via%d.guarded.example.org", index) }

// startAliases returns the controller's flags for them too.
func startAliases(ctx context.Context, box *sandbox.Sandbox, s settings) (a *aliases, flags []string, err error) {
	a = &aliases{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * s.skippers}}}
	if a.Skipper, err = box.StartSkipper(ctx, sandbox.SkipperOptions{OtherRoutes: s.routes}); err != nil {
		return nil, nil, err
	}
	if err := a.recordOthersMetrics(ctx, s.activeRoutes); err != nil {
		return nil, nil, err
	}
	support, err := url.Parse(a.SupportURL)
	if err != nil {
		return nil, nil, err
	}
	routes := httputil.NewSingleHostReverseProxy(support)
	routes.Transport, routes.ErrorLog = a.client.Transport, log.New(io.Discard, "", 0)
	for i := range s.skippers {
		address, err := box.FreeAddress()
		if err != nil {
			return nil, nil, err
		}
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return nil, nil, err
		}
		mux := http.NewServeMux()
		mux.Handle("/routes", routes)
		mux.HandleFunc("/metrics", func(w http.ResponseWriter, r *http.Request) { a.serveMetrics(w, r, i) })
		server := &http.Server{Handler: mux}
		context.AfterFunc(ctx, func() { _ = server.Close() })
		go func() { _ = server.Serve(countingListener{listener, &a.sent}) }()
		flags = append(flags, "--skipper-url=http://"+address)
	}
	return a, flags, nil
}

func (a *aliases) recordOthersMetrics(ctx context.Context, active int) error {
	err := each(ctx, active, func(ctx context.Context, i int) error {
		host, path := sandbox.OtherRoute(i)
		_, err := sandbox.Load{URL: a.URL + path, Host: host, Count: 1}.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	text, err := a.metrics(ctx)
	if err != nil {
		return err
	}
	log.Printf("a scrape has %.1f MB", float64(len(text))/1e6)
	a.othersMetrics = compressed(text)
	return a.Restart(ctx)
}

func (a *aliases) metrics(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.SupportURL+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	response, err := a.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return io.ReadAll(response.Body)
}

// serveMetrics sends two gzip streams, which a client reads as one.
func (a *aliases) serveMetrics(w http.ResponseWriter, r *http.Request, index int) {
	text, err := a.metrics(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	var own []byte
	mark := fmt.Appendf(nil, "__via%d_guarded", index)
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, mark) {
			own = append(own, line...)
		}
	}
	w.Header().Set("Content-Type", "text/plain")
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(append(compressed(own), a.othersMetrics...))
}

func compressed(text []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return out.Bytes()
}

type countingListener struct {
	net.Listener
	sent *atomic.Int64
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return countingConn{conn, l.sent}, err
}

type countingConn struct {
	net.Conn
	sent *atomic.Int64
}

func (c countingConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.sent.Add(int64(n))
	return n, err
}
