package confine

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/confine/proxy"
)

// grants reports whether one of the policy's hosts covers a target.
func (p Policy) grants(target proxy.Target) bool {
	return slices.ContainsFunc(p.Hosts, func(h Host) bool { return h.covers(target) })
}

func (h Host) covers(target proxy.Target) bool {
	if h.Port != 0 && h.Port != target.Port {
		return false
	} else if domain, wild := strings.CutPrefix(h.Name, "*"); wild {
		return strings.HasSuffix(target.Host, domain)
	}
	address, _ := netip.ParseAddr(target.Host) // a name is no loopback address
	return h.Name == target.Host || slices.Contains(h.loopbackAddresses(), address)
}

func (h Host) loopbackAddresses() []netip.Addr {
	if h.Name == "localhost" {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	} else if h.Loopback() {
		return []netip.Addr{netip.MustParseAddr(h.Name)}
	}
	return nil
}

// Only a process with a capability can listen on a lower port.
const firstFreePort = 1024

// loopback lists the machine's services that answer inside. A network namespace
// needs a listener for each, so there "any port" means those that are open now.
func (b *Box) loopback() (services []netip.AddrPort) {
	for _, host := range b.policy.Hosts {
		ports := []uint16{host.Port}
		if host.Loopback() && host.Port == 0 && b.mechanism.name() == Bubblewrap {
			ports = slices.DeleteFunc(openPorts(), func(port uint16) bool { return port < firstFreePort })
		}
		for _, address := range host.loopbackAddresses() {
			for _, port := range ports {
				services = append(services, netip.AddrPortFrom(address, port))
			}
		}
	}
	slices.SortFunc(services, netip.AddrPort.Compare)
	return slices.Compact(services)
}

// openPorts are those on which a server answers on the machine's loopback.
func openPorts() (ports []uint16) {
	listeners, _ := helper.Listeners() // then none is known
	for _, listener := range listeners {
		if address := listener.Address.Addr(); address.IsLoopback() || address.IsUnspecified() {
			ports = append(ports, listener.Address.Port())
		}
	}
	return ports
}

// serve answers on a listener that a keeper made on its command's loopback.
func (b *Box) serve(ctx context.Context, purpose byte, listener net.Listener) {
	if purpose == helper.ServeProxy {
		b.proxy.Serve(ctx, listener)
		return
	}
	inside := listener.Addr().(*net.TCPAddr).AddrPort()
	var outside []netip.Addr
	for _, host := range b.policy.Hosts {
		// A server on "localhost" may listen on either of its addresses.
		if host.covers(proxy.Target{Host: inside.Addr().String(), Port: inside.Port()}) {
			outside = append(append(outside, inside.Addr()), host.loopbackAddresses()...)
		}
	}
	proxy.Forward(ctx, listener, slices.Compact(outside), inside.Port())
}
