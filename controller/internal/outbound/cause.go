package outbound

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// Cause returns why a request failed, in words that are fit for status: without the URL, which may hold
// a token, and without the local port, which changes on every try. Other errors, and nil, come back as they are.
func Cause(err error) error {
	// A lookup's error keeps the socket's only as text: "read udp 10.0.0.2:40312->10.0.0.1:53: i/o timeout".
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		parts := strings.Split(lookup.Err, ": ")
		return fmt.Errorf("lookup %s: %s", lookup.Name, parts[len(parts)-1])
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		if network.Net == "" {
			return network // a TLS alert, which reads "remote error: tls: ..."
		}
		return Cause(network.Err)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return Cause(request.Err)
	}
	return err
}
