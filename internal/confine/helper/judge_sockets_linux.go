package helper

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// borrow copies a descriptor of another process.
func borrow(process, fd int) (int, error) {
	handle, err := unix.PidfdOpen(process, 0)
	if err != nil {
		return -1, err
	}
	defer closeFD(handle)
	return unix.PidfdGetfd(handle, fd, 0)
}

type socket struct{ fd, family, protocol int }

// withSocket calls use with the socket that a call names first.
func (j *judge) withSocket(c *call, use func(socket) error) error {
	status, err := os.ReadFile(c.proc("status"))
	if err != nil {
		return err
	}
	var process int
	_, rest, _ := bytes.Cut(status, []byte("\nTgid:"))
	if _, err := fmt.Sscan(string(rest), &process); err != nil {
		return err
	}
	fd, err := borrow(process, c.int(0))
	if err != nil {
		return err
	}
	defer closeFD(fd)
	family, familyErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	protocol, protocolErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PROTOCOL)
	if err := errors.Join(familyErr, protocolErr, j.stillWaits(c)); err != nil {
		return err
	}
	return use(socket{fd, family, protocol})
}

func (s socket) isIP(protocol int) bool {
	return (s.family == unix.AF_INET || s.family == unix.AF_INET6) && s.protocol == protocol
}

// keepOnLoopback ties the socket to the loopback device. Only a capability could undo that.
func (s socket) keepOnLoopback() error {
	if device, _ := unix.GetsockoptString(s.fd, unix.SOL_SOCKET, unix.SO_BINDTODEVICE); device == "lo" {
		return nil
	}
	return unix.BindToDevice(s.fd, "lo")
}

func (s socket) connect(address []byte) error {
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(s.fd), uintptr(unsafe.Pointer(&address[0])),
		uintptr(len(address)))
	if errno != 0 {
		return errno
	}
	return nil
}

// listen keeps a server from the network, and notes that it is inside.
func (j *judge) listen(c *call) error {
	return j.withSocket(c, func(s socket) error {
		if s.isIP(unix.IPPROTO_TCP) {
			var stat unix.Stat_t
			if err := errors.Join(s.keepOnLoopback(), unix.Fstat(s.fd, &stat)); err != nil {
				return err
			}
			j.listening.Store(uint32(stat.Ino), true)
		}
		return unix.Listen(s.fd, c.int(1))
	})
}

func (j *judge) connect(c *call) error {
	const familySize, longestAddress = 2, 128
	size := c.int(2)
	if size < familySize || size > longestAddress {
		return unix.EINVAL
	}
	address, err := c.read(c.arguments[1], size)
	if err != nil || len(address) < size {
		return unix.EFAULT
	}
	return j.withSocket(c, func(s socket) error {
		switch {
		case s.family == unix.AF_UNIX && j.ABI >= ABIUnix:
			return errGoOn // Landlock decides, and refuses a TCP socket that has taken its place
		case s.family == unix.AF_UNIX:
			return j.connectUnix(c, s, unix.ByteSliceToString(address[familySize:]))
		case s.isIP(unix.IPPROTO_TCP):
			return j.connectTCP(s, address)
		case s.isIP(unix.IPPROTO_UDP):
			return s.connect(address)
		}
		return unix.EACCES
	})
}

func (j *judge) connectUnix(c *call, s socket, path string) error {
	if path == "" {
		return unix.EPERM // an abstract socket does not show whose it is
	}
	return j.withWritable(c, c.locate(unix.AT_FDCWD, path), j.Write, func(pinned string) error {
		return unix.Connect(s.fd, &unix.SockaddrUnix{Name: pinned})
	})
}

// connectTCP fails with the errors that a network namespace would give.
func (j *judge) connectTCP(s socket, address []byte) error {
	target := parseAddress(address)
	if !target.Addr().IsLoopback() {
		return unix.ENETUNREACH
	}
	if !j.granted(target) && !j.servedInside(target) {
		return unix.ECONNREFUSED
	}
	if err := s.keepOnLoopback(); err != nil {
		return err
	}
	return s.connect(address)
}

// parseAddress reads a sockaddr. Like the kernel, it takes 0.0.0.0 and :: for the loopback.
func parseAddress(raw []byte) netip.AddrPort {
	var address netip.Addr
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == unix.AF_INET && len(raw) >= 8:
		address = netip.AddrFrom4([4]byte(raw[4:8]))
	case family == unix.AF_INET6 && len(raw) >= 24:
		address = netip.AddrFrom16([16]byte(raw[8:24])).Unmap()
	default:
		return netip.AddrPort{}
	}
	if address == netip.IPv4Unspecified() {
		address = netip.MustParseAddr("127.0.0.1")
	} else if address.IsUnspecified() {
		address = netip.IPv6Loopback()
	}
	return netip.AddrPortFrom(address, binary.BigEndian.Uint16(raw[2:]))
}

func (j *judge) granted(target netip.AddrPort) bool {
	return slices.Contains(j.loopback, target) || slices.Contains(j.loopback, netip.AddrPortFrom(target.Addr(), 0))
}

// servedInside reports whether only a server inside can get a connection to the target.
func (j *judge) servedInside(target netip.AddrPort) (served bool) {
	listeners, _ := Listeners() // with none, the connection is refused
	for _, listener := range listeners {
		if listener.Address.Port() != target.Port() {
			continue
		}
		// The address is not compared: a socket bound to another one reaches that in place of 0.0.0.0.
		if _, served = j.listening.Load(listener.Inode); !served {
			return false
		}
	}
	return served
}
