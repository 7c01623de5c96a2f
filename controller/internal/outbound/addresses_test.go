package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	allowed   = "<nil>"
	linkLocal = "--allow-link-local"
	loopback  = "--allow-loopback"
	support   = "Skipper's support listener"
)

func addresses(texts ...string) (parsed []netip.Addr) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParseAddr(text))
	}
	return parsed
}

// No address here is dialled.
func TestWhichAddressesAreRefused(t *testing.T) {
	own := addresses("127.0.0.1", "::1", "192.0.2.5", "2001:db8::5", "fe80::5")
	ownForms := []string{
		"127.0.0.1", "127.255.0.9", "0.0.0.0", "[::1]", "[::]", "[::1%lo]", "[::ffff:127.0.0.1]", "[::ffff:0.0.0.0]", "[::127.0.0.1]",
		"[64:ff9b::127.0.0.1]", "192.0.2.5", "[::ffff:192.0.2.5]", "[64:ff9b::192.0.2.5]", "[2001:db8::5]", "[2001:db8::5%eth0]",
	}
	linkLocalForms := []string{
		"169.254.0.1", "169.254.255.254", "[::ffff:169.254.0.1]", "[64:ff9b::169.254.0.1]", "[fe80::1]", "[fe80::1%eth0]", "[fd00:ec2::254]", "[fd00:ec2::254%eth0]",
	}
	others := []string{"169.255.0.1", "10.0.0.1", "192.0.2.6", "[fd00:1::254]", "[::ffff:192.168.0.10]", "[64:ff9b::192.0.2.6]"}
	both := Options{AllowLoopback: true, AllowLinkLocal: true}
	for _, c := range []struct {
		options  Options
		skippers []netip.Addr
		hosts    []string
		want     string
	}{
		{Options{}, nil, ownForms, loopback},
		{Options{AllowLinkLocal: true}, nil, append(ownForms, "[fe80::5%eth0]"), loopback},
		{Options{AllowLoopback: true}, nil, ownForms, allowed},
		{Options{}, nil, linkLocalForms, linkLocal},
		{Options{AllowLoopback: true}, nil, linkLocalForms, linkLocal},
		{Options{AllowLinkLocal: true}, nil, linkLocalForms, allowed},
		{Options{}, addresses("192.0.2.9", "127.0.0.1"), others, allowed},
		{both, addresses("192.0.2.9", "2001:db8::9"), []string{"192.0.2.9", "[::ffff:192.0.2.9]", "[64:ff9b::192.0.2.9]", "[2001:db8::9%eth0]"}, support},
		{both, addresses("::ffff:192.0.2.9"), []string{"192.0.2.9"}, support},
		{both, addresses("127.0.0.1"), ownForms, support},
		{both, addresses("192.0.2.5"), ownForms, support},
		{both, addresses("127.0.0.2"), []string{"127.0.0.2", "[::ffff:127.0.0.2]"}, support},
		{both, addresses("192.0.2.9", "127.0.0.2"), ownForms, allowed},
		{both, nil, []string{"name", ""}, "ip"},
	} {
		for _, host := range c.hosts {
			if err := c.options.checkAddress(host+":80", own, c.skippers); !strings.Contains(strings.ToLower(fmt.Sprint(err)), strings.ToLower(c.want)) {
				t.Errorf("%s with %+v and the Skippers %v: got %v, want %s", host, c.options, c.skippers, err, c.want)
			}
		}
	}
}

// mock is a server on loopback that counts its requests.
type mock struct {
	url      string
	port     uint16
	requests atomic.Int32
}

func startMock(t *testing.T, handler http.HandlerFunc) *mock {
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if m.requests.Add(1); handler != nil {
			handler(w, r)
		}
	}))
	t.Cleanup(server.Close)
	m.url, m.port = server.URL, uint16(server.Listener.Addr().(*net.TCPAddr).Port)
	return m
}

func (m *mock) asSkipper(_ context.Context, port uint16) (found Listeners, _ error) {
	if port == m.port {
		found.Addresses = addresses("127.0.0.1")
	}
	return found, nil
}

func expectGet(t *testing.T, client *http.Client, url, want string) {
	t.Helper()
	response, err := client.Get(url)
	if err == nil {
		_ = response.Body.Close()
	}
	if !strings.Contains(fmt.Sprint(Cause(err)), want) {
		t.Errorf("%s: got %v, want %s", url, Cause(err), want)
	}
}

func TestNoSpellingRedirectOrProxyReachesWhatIsRefused(t *testing.T) {
	target, proxy := startMock(t, nil), startMock(t, nil)
	t.Setenv("HTTP_PROXY", proxy.url)
	relay := startMock(t, http.RedirectHandler(target.url, http.StatusTemporaryRedirect).ServeHTTP)
	strict, lenient := New(Options{}), New(Options{AllowLoopback: true, Skippers: target.asSkipper})
	for _, host := range []string{"127.0.0.1:", "127.0.0.1:0", "localhost:", "0.0.0.0:", "[::ffff:127.0.0.1]:"} {
		url := fmt.Sprint("http://", host, target.port)
		expectGet(t, strict, url, loopback)
		expectGet(t, lenient, url, support)
	}
	expectGet(t, lenient, relay.url, support)
	if target.requests.Load() != 0 || proxy.requests.Load() != 0 || relay.requests.Load() != 1 {
		t.Errorf("the target had %d requests, the proxy %d and the relay %d, want only one for the relay", target.requests.Load(), proxy.requests.Load(), relay.requests.Load())
	}
}

func TestEachRequestGoesByWhatIsKnownThen(t *testing.T) {
	target := startMock(t, nil)
	var known Listeners
	var problem error
	client := New(Options{AllowLoopback: true, Skippers: func(context.Context, uint16) (Listeners, error) { return known, problem }})
	expectGet(t, client, target.url, allowed)
	known = Listeners{Addresses: addresses("127.0.0.1")}
	expectGet(t, client, target.url, support)
	known = Listeners{Anywhere: true}
	expectGet(t, client, target.url, support)
	known, problem = Listeners{}, errors.New("may not list services")
	expectGet(t, client, target.url, "cannot tell whether the address is a Skipper's: may not list services")
	if got := target.requests.Load(); got != 1 {
		t.Errorf("the target had %d requests, want the first only", got)
	}
}

func TestTheRoutesOfAnUnknownSkipperAreWithheld(t *testing.T) {
	skipper := startMock(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Count", "1")
		w.Header().Set("X-Timestamp", "1")
	})
	for path, want := range map[string]string{"/routes": support, "/routes/a?limit=1": support, "/%72outes": support, "/routes/%2e%2e/a": support, "/orders": allowed} {
		expectGet(t, New(Options{AllowLoopback: true}), skipper.url+path, want)
	}
}
