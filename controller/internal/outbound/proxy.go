package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Proxy is the operator's HTTP proxy. It resolves names itself, and may get other answers than the controller. So it
// is only for domains that the operator has named, whose answers no author of a spec controls.
type Proxy struct {
	// URL is nil without a proxy.
	URL *url.URL
	// Domains include their subdomains.
	Domains []string
}

// lookupTimeout is for clusters whose DNS does not answer for the names that are behind the proxy.
const lookupTimeout = 2 * time.Second

func (p Proxy) serves(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || p.URL == nil {
		return false
	}
	host = "." + strings.TrimSuffix(strings.ToLower(host), ".")
	return slices.ContainsFunc(p.Domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) })
}

// proxying sends the requests for the proxy's domains there, and all others straight to their servers.
type proxying struct {
	options         Options
	direct, proxied http.RoundTripper
}

func (o Options) withProxy(direct *http.Transport) http.RoundTripper {
	if o.Proxy.URL == nil {
		return direct
	}
	proxied := direct.Clone()
	proxied.Proxy = http.ProxyURL(o.Proxy.URL)
	// The operator has chosen this address, so it may be a sidecar's.
	proxied.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, fmt.Errorf("cannot reach the proxy: %s", Cause(err).Error())
		}
		return conn, nil
	}
	proxied.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("the proxy answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		}
		return nil
	}
	return proxying{o, direct, proxied}
}

func (p proxying) RoundTrip(request *http.Request) (*http.Response, error) {
	if !p.options.Proxy.serves(request.URL.Hostname()) {
		return p.direct.RoundTrip(request)
	}
	if err := p.options.checkTarget(request); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return p.proxied.RoundTrip(request)
}

// checkTarget judges what the proxy would connect to, as far as that can be known here.
func (o Options) checkTarget(request *http.Request) error {
	if request.Host != "" && request.Host != request.URL.Host {
		return errors.New("the proxy would take the header Host for the address: remove it")
	}
	port := portOf(request.URL)
	check, err := o.checkFor(request.Context(), port)
	if err != nil {
		return err
	}
	for _, ip := range o.addressesOf(request.Context(), request.URL.Hostname()) {
		if err := check(net.JoinHostPort(ip.String(), port)); err != nil {
			return err
		}
	}
	return nil
}

// proxyAddresses returns where the proxy listens on a port. A request sent straight there could name any target in its Host header.
func (o Options) proxyAddresses(ctx context.Context, port uint16) []netip.Addr {
	if o.Proxy.URL == nil || portOf(o.Proxy.URL) != fmt.Sprint(port) {
		return nil
	}
	return o.addressesOf(ctx, o.Proxy.URL.Hostname())
}

// addressesOf returns none for a name that does not resolve here.
func (o Options) addressesOf(ctx context.Context, host string) []netip.Addr {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := o.resolver.LookupNetIP(ctx, "ip", host)
	return addresses
}

func portOf(address *url.URL) string {
	switch {
	case address.Port() != "":
		return address.Port()
	case address.Scheme == "https":
		return "443"
	}
	return "80"
}
