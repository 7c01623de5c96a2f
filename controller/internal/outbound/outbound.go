// Package outbound makes the HTTP client for URLs that come from a spec. Whoever may write a spec could
// otherwise make the controller read without end, or fetch its node's cloud credentials or others' routes.
package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// MaxReplyBytes is the most that can be read of a reply's body, after decompression.
	MaxReplyBytes = 1 << 20
	maxRedirects  = 5
)

var errReplyTooLarge = errors.New("the reply is larger than the limit of 1 MiB")

// Options say what the client may reach.
type Options struct {
	// AllowLinkLocal permits link-local addresses, at which clouds serve instance metadata.
	AllowLinkLocal bool
	// AllowLoopback permits the controller's own addresses.
	AllowLoopback bool
	// Skippers, if set, is asked before each connection. No option permits what it returns.
	Skippers func(ctx context.Context, port uint16) (Listeners, error)
	// SkipTLSVerify accepts any certificate.
	SkipTLSVerify bool
	// Proxy carries the requests for some domains.
	Proxy Proxy

	// resolver is nil except in tests.
	resolver *net.Resolver
}

// New returns a client to share between requests. It has no timeout: give each request a context with one.
// It ignores HTTPS_PROXY and its kin, which would hide the address that is reached.
func New(options Options) *http.Client {
	return &http.Client{
		CheckRedirect: checkRedirect,
		Transport: replyChecker{options.withProxy(&http.Transport{
			DialContext:         options.dial,
			TLSClientConfig:     &tls.Config{InsecureSkipVerify: options.SkipTLSVerify},
			TLSHandshakeTimeout: 10 * time.Second,
			ForceAttemptHTTP2:   true,
			// A connection that was made before its Skipper became known must not carry a later request.
			DisableKeepAlives:      true,
			MaxResponseHeaderBytes: 64 << 10,
		})},
	}
}

// dial connects only once it knows what to refuse.
func (o Options) dial(ctx context.Context, network, address string) (net.Conn, error) {
	_, port, _ := net.SplitHostPort(address)
	check, err := o.checkFor(ctx, port)
	if err != nil {
		return nil, err
	}
	// Control sees each address after DNS, so neither a name nor a redirect gets around it.
	dialer := net.Dialer{Resolver: o.resolver, Control: func(_, address string, _ syscall.RawConn) error { return check(address) }}
	return dialer.DialContext(ctx, network, address)
}

// checkFor returns the check of each address on a port.
func (o Options) checkFor(ctx context.Context, portText string) (func(address string) error, error) {
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, errors.New("the port must be a number up to 65535")
	}
	own, err := ownAddresses()
	if err != nil {
		return nil, fmt.Errorf("cannot list the controller's own addresses: %w", err)
	}
	var skippers Listeners
	if o.Skippers != nil {
		if skippers, err = o.Skippers(ctx, uint16(port)); err != nil {
			// As text, or Cause would take it for a failure of this connection.
			return nil, fmt.Errorf("cannot tell whether the address is a Skipper's: %s", Cause(err).Error())
		}
	}
	if skippers.Anywhere {
		return nil, supportListenerError("port " + portText)
	}
	proxy := o.proxyAddresses(ctx, uint16(port))
	return func(address string) error { return o.checkAddress(address, own, skippers.Addresses, proxy...) }, nil
}

// checkRedirect keeps a request on its host, because its headers and body may hold secrets meant for that host.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	switch {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("stopped after %d redirects", maxRedirects)
	case next.URL.Hostname() != first.Hostname():
		return errors.New("refused a redirect to another host: use the final URL")
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("refused a redirect from https to http")
	case next.Method != earlier[0].Method && next.Response.StatusCode != http.StatusSeeOther:
		// The request was not delivered, and whatever answers a GET, such as a login page, would pass for its reply.
		return http.ErrUseLastResponse
	}
	return nil
}

// replyChecker caps replies, and withholds a Skipper's routes. No list of addresses has every way to those: a second
// Service may lead to the same pods.
type replyChecker struct{ next http.RoundTripper }

func (t replyChecker) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if strings.Contains(request.URL.Path, "/routes") && response.Header.Get("X-Count") != "" && response.Header.Get("X-Timestamp") != "" {
		_ = response.Body.Close()
		return nil, supportListenerError("the address")
	}
	response.Body = cappedBody{http.MaxBytesReader(nil, response.Body, MaxReplyBytes)}
	return response, nil
}

// cappedBody rewords the standard library's error, which speaks of a request.
type cappedBody struct{ io.ReadCloser }

func (b cappedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errReplyTooLarge
	}
	return n, err
}
