package helper

import "net/netip"

// FirstFreePort is the lowest on which a process can listen without a capability.
const FirstFreePort = 1024

// Listener is a TCP socket that listens on this machine.
type Listener struct {
	Address netip.AddrPort
	Inode   uint32
}
