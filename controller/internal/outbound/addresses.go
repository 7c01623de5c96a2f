package outbound

import (
	"net"
	"net/netip"
	"slices"
)

// Listeners are where Skippers' support listeners are, on one port.
type Listeners struct {
	// Anywhere says that no address is safe on that port.
	Anywhere  bool
	Addresses []netip.Addr
}

// Refusal is the error for an address that must not be called.
type Refusal struct{ Address, Why string }

func (r Refusal) Error() string { return r.Address + " " + r.Why }

// EC2 over IPv6, and Alibaba Cloud, serve instance metadata at addresses that are not link-local.
var metadataAddresses = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

// NAT64's prefix, and the one for IPv4-compatible addresses, are followed by an IPv4 address.
var embeddingIPv4 = []netip.Prefix{netip.MustParsePrefix("64:ff9b::/96"), netip.MustParsePrefix("::/96")}

// checkAddress says why a connection must not be made. own has the addresses of the controller's interfaces,
// skippers those with a support listener on the same port, and proxy those with the proxy there.
func (o Options) checkAddress(address string, own, skippers []netip.Addr, proxy ...netip.Addr) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := plain(target.Addr())
	onInterface := func(a netip.Addr) bool { return a.IsUnspecified() || slices.Contains(own, a) }
	local := ip.IsLoopback() || onInterface(ip)
	// A Skipper on the controller's machine listens, by default, on all its addresses. One that is named as 127.0.0.2 has been given its own.
	isTarget := func(skipper netip.Addr) bool { return plain(skipper) == ip || local && onInterface(plain(skipper)) }
	switch {
	case slices.ContainsFunc(skippers, isTarget):
		return supportListenerError(netip.AddrPortFrom(ip, target.Port()).String())
	case slices.ContainsFunc(proxy, func(a netip.Addr) bool { return isTarget(a) || local && a.IsLoopback() }):
		return Refusal{ip.String(), "is the controller's proxy: use the server's own address"}
	case !o.AllowLinkLocal && (ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() || slices.Contains(metadataAddresses, ip)):
		return Refusal{ip.String(), "is a link-local or metadata address, which the controller calls only with --allow-link-local"}
	case !o.AllowLoopback && local:
		return Refusal{ip.String(), "is the controller's own address, which it calls only with --allow-loopback: use the name of a Service"}
	}
	return nil
}

func supportListenerError(address string) error {
	return Refusal{address, "is kept for Skipper's support listener, which shows every namespace's routes: use another address or port, and spec.guard or a Prometheus for Skipper's metrics"}
}

// plain gives all spellings of an address one form.
func plain(ip netip.Addr) netip.Addr {
	ip = ip.Unmap().WithZone("")
	if !ip.IsLoopback() && !ip.IsUnspecified() && slices.ContainsFunc(embeddingIPv4, func(p netip.Prefix) bool { return p.Contains(ip) }) {
		return netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip
}

func ownAddresses() ([]netip.Addr, error) {
	networks, err := net.InterfaceAddrs()
	var own []netip.Addr
	for _, network := range networks {
		if prefix, err := netip.ParsePrefix(network.String()); err == nil {
			own = append(own, plain(prefix.Addr()))
		}
	}
	return own, err
}
