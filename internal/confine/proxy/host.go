package proxy

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Host is a name, an address or all names below a domain, on one port or on any.
type Host struct {
	Name string // in lower case; "*.example.com" stands for the names below example.com
	Port uint16 // 0 is any port
}

const longestName = 253

var hostName = regexp.MustCompile(`^(\*\.)?[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_][a-z0-9_-]*)*$`)

// ParseHost reads HOST or HOST:PORT, where HOST is a name, an address or *.domain.
func ParseHost(text string) (Host, error) {
	text = strings.TrimSpace(text)
	name, port, err := net.SplitHostPort(text)
	hasPort := err == nil
	if !hasPort {
		name = text
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			name = text[1 : len(text)-1]
		}
	}
	host := Host{Name: strings.TrimSuffix(strings.ToLower(name), ".")}
	address, err := netip.ParseAddr(host.Name)
	if err == nil {
		host.Name = address.Unmap().String()
	} else if len(host.Name) > longestName || !hostName.MatchString(host.Name) || strings.Contains(text, "/") {
		return Host{}, fmt.Errorf(
			"%.80q is not a host; write HOST or HOST:PORT, such as localhost:5432 or *.example.com", text)
	}
	if hasPort {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return Host{}, fmt.Errorf("%.80q has no valid port; use a number from 1 to 65535", text)
		}
		host.Port = uint16(number)
	}
	return host, nil
}

func (h Host) String() string {
	if h.Port == 0 {
		return h.Name
	}
	return net.JoinHostPort(h.Name, strconv.Itoa(int(h.Port)))
}

// MarshalText writes the host as [ParseHost] reads it.
func (h Host) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText is [ParseHost].
func (h *Host) UnmarshalText(text []byte) (err error) {
	*h, err = ParseHost(string(text))
	return err
}

// Loopback reports whether the host is this machine's loopback, by name or by address.
func (h Host) Loopback() bool {
	return len(h.LoopbackAddresses()) > 0
}

// Covers reports whether a target, which is one name or address with its port, is part of the host.
func (h Host) Covers(target Host) bool {
	if h.Port != 0 && h.Port != target.Port {
		return false
	} else if domain, wild := strings.CutPrefix(h.Name, "*"); wild {
		return strings.HasSuffix(target.Name, domain)
	}
	address, _ := netip.ParseAddr(target.Name) // a name is no loopback address
	return h.Name == target.Name || slices.Contains(h.LoopbackAddresses(), address)
}

// LoopbackAddresses returns those for which the host stands, if it is the loopback.
func (h Host) LoopbackAddresses() []netip.Addr {
	if h.Name == "localhost" {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1"), netip.IPv6Loopback()}
	} else if address, err := netip.ParseAddr(h.Name); err == nil && address.IsLoopback() {
		return []netip.Addr{address}
	}
	return nil
}
