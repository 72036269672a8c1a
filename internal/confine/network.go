package confine

import (
	"context"
	"net"
	"net/netip"
	"slices"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/confine/proxy"
)

// grants reports whether one of the policy's hosts covers a target.
func (p Policy) grants(target Host) bool {
	return slices.ContainsFunc(p.Hosts, func(h Host) bool { return h.Covers(target) })
}

// loopback lists the machine's services that answer inside. A network namespace
// needs a listener for each, so there "any port" means those that are open now.
func (b *Box) loopback() (services []netip.AddrPort) {
	for _, host := range b.policy.Hosts {
		ports := []uint16{host.Port}
		if host.Loopback() && host.Port == 0 && b.mechanism.name() == Bubblewrap {
			ports = slices.DeleteFunc(openPorts(), func(port uint16) bool { return port < helper.FirstFreePort })
		}
		for _, address := range host.LoopbackAddresses() {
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
		if host.Covers(Host{Name: inside.Addr().String(), Port: inside.Port()}) {
			outside = append(append(outside, inside.Addr()), host.LoopbackAddresses()...)
		}
	}
	proxy.Forward(ctx, listener, slices.Compact(outside), inside.Port())
}
