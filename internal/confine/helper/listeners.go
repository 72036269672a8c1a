package helper

import "net/netip"

// Listener is a TCP socket that listens on this machine.
type Listener struct {
	Address netip.AddrPort
	Inode   uint32
}
