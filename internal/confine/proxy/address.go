package proxy

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

var (
	// These are not on the internet, although netip does not call them private.
	reserved = prefixes(
		"0.0.0.0/8", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"100.64.0.0/10",    // carriers' NAT, and many VPNs
		"168.63.129.16/32", // Azure's services for its machines
		"2001::/32",        // Teredo, which hides an IPv4 address
	)
	publicIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")
)

// public reports whether an address is on the internet, and is not among the machine's own.
func public(address netip.Addr, own []netip.Addr) bool {
	address = address.WithZone("").Unmap()
	switch raw := address.As16(); {
	case slices.Contains(own, address):
		return false
	case nat64.Contains(address):
		return public(netip.AddrFrom4([4]byte(raw[12:])), own)
	case sixToFour.Contains(address):
		return public(netip.AddrFrom4([4]byte(raw[2:6])), own)
	case address.Is6() && !publicIPv6.Contains(address):
		return false
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func ownAddresses() (own []netip.Addr, err error) {
	addresses, err := net.InterfaceAddrs()
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			own = append(own, prefix.Addr().Unmap())
		}
	}
	return own, err
}

var localEnding = regexp.MustCompile(`\.([0-9]+|0x[0-9a-f]*|localhost|localdomain|local|internal|lan|home\.arpa)$`)

// looksPublic judges a name that only the user's proxy can resolve. That may read 0x7f.1 as an address.
func looksPublic(name string) bool {
	return strings.Contains(name, ".") && !localEnding.MatchString(name)
}
