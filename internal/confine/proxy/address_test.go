package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func addresses(text string) (parsed []netip.Addr) {
	for _, word := range strings.Fields(text) {
		parsed = append(parsed, netip.MustParseAddr(word))
	}
	return parsed
}

// No test here connects to any of these addresses.
func TestWhichAddressesArePublic(t *testing.T) {
	own := addresses("203.0.113.7 2001:db8::7")
	for _, address := range addresses(`203.0.113.8 172.32.0.1 100.128.0.1 2001:db8::8
		::ffff:203.0.113.8 64:ff9b::203.0.113.8 2002:cb00:7108::1`) {
		if !public(address, own) {
			t.Errorf("%s is public", address)
		}
	}
	for _, address := range addresses(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
		100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 203.0.113.7
		:: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 2001:db8::7 2001:db8::7%eth0 2001::1
		::ffff:127.0.0.1 ::ffff:169.254.169.254 ::ffff:203.0.113.7 ::127.0.0.1 ::ffff:0:10.0.0.1
		64:ff9b::10.0.0.1 64:ff9b::169.254.169.254 64:ff9b::203.0.113.7 64:ff9b:1::1 2002:7f00:1::1`) {
		if public(address, own) {
			t.Errorf("%s is not public", address)
		}
	}
}

// newProxy resolves only the names it is given.
func newProxy(rules Rules, names, env map[string]string) *Proxy {
	p := New(rules, func(name string) string { return env[name] })
	p.own = func() ([]netip.Addr, error) { return addresses("203.0.113.7"), nil }
	p.resolve = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if address, err := netip.ParseAddr(host); err == nil {
			return []netip.Addr{address}, nil
		} else if names[host] == "" {
			return nil, errors.New("no such host")
		}
		return addresses(names[host]), nil
	}
	return p
}

func granting(hosts ...string) func(Host) bool {
	return func(target Host) bool {
		return strings.Contains(" "+strings.Join(hosts, " ")+" ", " "+target.Name+" ")
	}
}

func TestRoutesAreJudgedAfterResolving(t *testing.T) {
	names := map[string]string{
		"open.example": "203.0.113.8", "inner.example": "10.0.0.1", "mixed.example": "127.0.0.1 203.0.113.8", "me.example": "203.0.113.7",
	}
	for _, c := range []struct {
		host, granted, upstream, want string
		listed                        bool
	}{
		{host: "open.example", want: "[203.0.113.8]"},
		{host: "inner.example", want: "local or private"},
		{host: "me.example", want: "local or private"},
		{host: "mixed.example", want: "[203.0.113.8]"},
		{host: "inner.example", granted: "inner.example", want: "[10.0.0.1]"},
		{host: "inner.example", granted: "10.0.0.1", want: "[10.0.0.1]"},
		{host: "none.example", want: "has no address"},
		{host: "open.example", listed: true, want: "not listed"},
		{host: "open.example", granted: "open.example", listed: true, want: "[203.0.113.8]"},
		{host: "open.example", upstream: "proxy.example:1", want: "upstream"},
		{host: "none.example", upstream: "proxy.example:1", want: "upstream"},
		{host: "direct.example", upstream: "proxy.example:1", want: "has no address"},
		{host: "inner.example", upstream: "proxy.example:1", want: "local or private"},
		{host: "mixed.example", upstream: "proxy.example:1", want: "local or private"},
		{host: "0x7f.1", upstream: "proxy.example:1", want: "has no address"},
		{host: "2130706433", upstream: "proxy.example:1", want: "has no address"},
		{host: "db.internal", upstream: "proxy.example:1", want: "has no address"},
	} {
		p := newProxy(Rules{granting(c.granted), c.listed}, names, map[string]string{"https_proxy": c.upstream, "NO_PROXY": "direct.example"})
		way, err := p.route(t.Context(), "https", Host{c.host, 443})
		got := fmt.Sprint(way.addresses, err)
		if way.upstream != nil {
			got = "upstream"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestOnlyTheLastRefusalsAreKept(t *testing.T) {
	p := newProxy(Rules{granting(), true}, nil, nil)
	address := serve(t, p)
	for i := range 3 * refusalsKept {
		exchange(t, address, fmt.Sprintf("CONNECT a%d.example:1 HTTP/1.0\r\n\r\n", i/2))
	}
	if refused := p.Refused(); len(refused) != refusalsKept || refused[refusalsKept-1].Name != "a29.example" {
		t.Errorf("got %v", refused)
	}
}
