// Package outbound makes the HTTP client for URLs that come from a spec. Whoever may write a spec could
// otherwise make the controller read without end, or fetch its node's cloud credentials.
package outbound

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

const (
	// MaxReplyBytes is the most that can be read of a reply's body, after decompression.
	MaxReplyBytes = 1 << 20
	maxRedirects  = 5
)

var errReplyTooLarge = errors.New("the reply is larger than the limit of 1 MiB")

// Options relax the client's rules.
type Options struct {
	// AllowLinkLocal permits link-local addresses, at which clouds serve instance metadata.
	AllowLinkLocal bool
	// SkipTLSVerify accepts any certificate.
	SkipTLSVerify bool
}

// New returns a client to share between requests. It has no timeout: give each request a context with one.
// It uses no proxy, which would hide the address that is reached.
func New(options Options) *http.Client {
	dialer := &net.Dialer{}
	if !options.AllowLinkLocal {
		// Control sees each address after DNS, so neither a name nor a redirect gets around it.
		dialer.Control = func(_, address string, _ syscall.RawConn) error { return checkAddress(address) }
	}
	return &http.Client{
		CheckRedirect: checkRedirect,
		Transport: cappedTransport{&http.Transport{
			DialContext:            dialer.DialContext,
			TLSClientConfig:        &tls.Config{InsecureSkipVerify: options.SkipTLSVerify},
			TLSHandshakeTimeout:    10 * time.Second,
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           32,
			IdleConnTimeout:        90 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
		}},
	}
}

// EC2 over IPv6, and Alibaba Cloud, serve instance metadata at addresses that are not link-local.
var metadataAddresses = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

func checkAddress(address string) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := target.Addr().Unmap().WithZone("")
	if ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() || slices.Contains(metadataAddresses, ip) {
		return fmt.Errorf("%s is a link-local or metadata address, which the controller calls only with --allow-link-local", ip)
	}
	return nil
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

type cappedTransport struct{ *http.Transport }

func (t cappedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.Transport.RoundTrip(request)
	if err == nil {
		response.Body = cappedBody{http.MaxBytesReader(nil, response.Body, MaxReplyBytes)}
	}
	return response, err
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
