package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// parseTarget reads where a request wants to go: one name or address, with its port.
func parseTarget(hostPort string) (target Host, ok bool) {
	target, err := ParseHost(hostPort)
	target.Name, _, _ = strings.Cut(target.Name, "%") // an address's zone
	return target, err == nil && target.Port != 0 && target.Name[0] != '*'
}

// refusal is the error of a target that the rules keep out.
type refusal struct {
	Host
	why string
}

func (r refusal) Error() string {
	return fmt.Sprintf("the confinement refused %s, which is %s; to let it through, join with --host %[1]s",
		r.Host, r.why)
}

// A route leads to a target, through the user's proxy or else to addresses that have been judged.
type route struct {
	target    Host
	upstream  *url.URL
	addresses []netip.Addr
}

func (p *Proxy) route(ctx context.Context, scheme string, target Host) (route, error) {
	granted := p.rules.Granted(target)
	if p.rules.Listed && !granted {
		return route{}, refusal{target, "not listed"} // not even its name leaves the machine
	}
	upstream, err := p.upstream(&url.URL{Scheme: scheme, Host: target.String()})
	if err != nil {
		return route{}, errUpstream // the error would show its password
	}
	if upstream != nil && granted {
		return route{target, upstream, nil}, nil
	}
	addresses, err := p.resolve(ctx, "ip", target.Name)
	if err != nil {
		// Behind a company's proxy, the machine may resolve no public name.
		if upstream != nil && looksPublic(target.Name) {
			return route{target, upstream, nil}, nil
		}
		return route{}, fmt.Errorf("%s has no address", target.Name)
	}
	own, err := p.own()
	if err != nil {
		return route{}, fmt.Errorf("list the machine's addresses: %w", err)
	}
	open := slices.DeleteFunc(slices.Clone(addresses), func(address netip.Addr) bool {
		return !granted && !public(address, own) && !p.rules.Granted(Host{address.Unmap().String(), target.Port})
	})
	// The user's proxy picks among the addresses by itself, so all of them must pass.
	if len(open) == 0 || upstream != nil && len(open) < len(addresses) {
		return route{}, refusal{target, "local or private"}
	}
	return route{target, upstream, open}, nil
}

const (
	dialTimeout = 30 * time.Second
	// One address that drops packets, as broken IPv6 does, must not hold up the next.
	headStart = 300 * time.Millisecond
)

// dialAny returns the first connection that one of the addresses accepts.
// A net.Dialer races only the addresses that it resolves itself, which nobody has judged.
func dialAny(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	connected, failed := make(chan net.Conn), make(chan error, len(addresses))
	try := func(address netip.Addr) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", netip.AddrPortFrom(address.Unmap(), port).String())
		if err != nil {
			failed <- err
			return
		}
		select {
		case connected <- conn:
		case <-ctx.Done():
			_ = conn.Close()
			failed <- ctx.Err()
		}
	}
	var failures []error
	for started := 0; len(failures) < len(addresses); {
		if started < len(addresses) {
			go try(addresses[started])
			started++
		}
		select {
		case conn := <-connected:
			return conn, nil
		case err := <-failed:
			failures = append(failures, err)
		case <-time.After(headStart):
		}
	}
	return nil, errors.Join(append(failures, errors.New("no address answered"))...)
}
