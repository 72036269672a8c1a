package helper

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// diagRequest is the kernel's inet_diag_req_v2, behind its header.
type diagRequest struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                uint16
	States           uint32
	_                [48]byte
}

// Listeners asks the kernel, which takes microseconds where /proc/net/tcp takes milliseconds.
func Listeners() ([]Listener, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer closeFD(fd)
	four, err := listenersOf(fd, unix.AF_INET)
	if err != nil {
		return nil, err
	}
	six, err := listenersOf(fd, unix.AF_INET6)
	return append(four, six...), err
}

func listenersOf(fd int, family uint8) (listeners []Listener, err error) {
	request := diagRequest{Family: family, Protocol: unix.IPPROTO_TCP, States: 1 << unix.BPF_TCP_LISTEN}
	request.Header = unix.NlMsghdr{
		Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP,
	}
	raw, _ := binary.Append(nil, binary.NativeEndian, request) // its size is fixed
	if _, err := unix.Write(fd, raw); err != nil {
		return nil, err
	}
	for buffer := make([]byte, 32<<10); ; {
		n, err := unix.Read(fd, buffer)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			switch {
			case message.Header.Type == unix.NLMSG_DONE && binary.NativeEndian.Uint32(message.Data) == 0:
				return listeners, nil
			case message.Header.Type != unix.SOCK_DIAG_BY_FAMILY:
				return nil, errors.New("the kernel does not list its sockets")
			}
			listeners = append(listeners, parseListener(message.Data))
		}
	}
}

// parseListener reads the kernel's inet_diag_msg.
func parseListener(message []byte) Listener {
	address := netip.AddrFrom16([16]byte(message[8:24])).Unmap()
	if message[0] == unix.AF_INET {
		address = netip.AddrFrom4([4]byte(message[8:12]))
	}
	port, inode := binary.BigEndian.Uint16(message[4:]), binary.NativeEndian.Uint32(message[68:])
	return Listener{netip.AddrPortFrom(address, port), inode}
}
