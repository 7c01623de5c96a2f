package outbound

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// noDNS leaves only the hosts file, as in a cluster that cannot resolve what is outside.
var noDNS = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no DNS") }}

// startProxy answers plain requests itself, and tunnels those for vendor.test to a server of its own.
func startProxy(t *testing.T) (proxy Proxy, calls *atomic.Int32) {
	calls = &atomic.Int32{}
	vendor := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size := map[string]int{"/large": MaxReplyBytes}[r.URL.Path]
		_, _ = io.WriteString(w, "tunnelled"+r.Header.Get("Proxy-Authorization")+strings.Repeat(".", size))
	}))
	t.Cleanup(vendor.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method != http.MethodConnect:
			_, _ = io.WriteString(w, "proxied "+r.RequestURI)
		case r.Host != "vendor.test:443":
			w.WriteHeader(http.StatusForbidden)
		default:
			to, err := net.Dial("tcp", vendor.Listener.Addr().String())
			if err != nil {
				return
			}
			from, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(from, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
			_, _ = io.Copy(from, to)
			_ = from.Close()
		}
	}))
	t.Cleanup(server.Close)
	address := &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), User: url.UserPassword("me", "pw")}
	return Proxy{URL: address, Domains: []string{"vendor.test", "localhost"}}, calls
}

func fetch(options Options, address, host string) string {
	options.resolver = noDNS
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	if host != "" {
		request.Host = host
	}
	response, err := New(options).Do(request)
	if err != nil {
		return Cause(err).Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return string(body)
}

func TestOnlyTheNamedDomainsGoThroughTheProxy(t *testing.T) {
	proxy, _ := startProxy(t)
	direct := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "direct") }))
	defer direct.Close()
	for address, want := range map[string]string{
		"http://API.vendor.test./a": "proxied http://API.vendor.test./a",
		"https://vendor.test":       "tunnelled",
		"https://vendor.test/large": errReplyTooLarge.Error(),
		"https://api.vendor.test":   "the proxy answered 403 Forbidden",
		"http://notvendor.test":     "lookup notvendor.test: no DNS",
		direct.URL:                  "direct",
	} {
		if got := fetch(Options{Proxy: proxy, AllowLoopback: true, SkipTLSVerify: true}, address, ""); got != want {
			t.Errorf("%s: got %.100q, want %q", address, got, want)
		}
	}
	if got := fetch(Options{Proxy: proxy}, "https://vendor.test", ""); !strings.HasPrefix(got, "tls: ") {
		t.Errorf("a certificate that nobody has signed gives %q", got)
	}
}

func TestTheProxyIsNoWayAroundTheLimits(t *testing.T) {
	proxy, calls := startProxy(t)
	skippers := func(_ context.Context, port uint16) (Listeners, error) { return Listeners{Anywhere: port == 9911}, nil }
	local := startMock(t, nil)
	for _, c := range []struct {
		address, host string
		allowLoopback bool
		want          string
	}{
		{fmt.Sprint("http://localhost:", local.port), "", false, loopback},
		{fmt.Sprint("https://localhost:", local.port), "", false, loopback},
		{"http://vendor.test:9911", "", true, support},
		{"http://vendor.test", "other.test", true, "the header Host"},
		{fmt.Sprint("http://", proxy.URL.Host), "other.test", true, "the controller's proxy"},
	} {
		if got := fetch(Options{Proxy: proxy, Skippers: skippers, AllowLoopback: c.allowLoopback}, c.address, c.host); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	if calls.Load() > 0 || local.requests.Load() > 0 {
		t.Errorf("the proxy was asked %d times, and the local server %d", calls.Load(), local.requests.Load())
	}
}
