//go:build linux || darwin

package confine

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// A lifeline is the socket that joins a [Box] to the helper processes of its commands. They send
// their listeners over it, and kill their commands when it closes. The kernel closes it when this process dies.
type lifeline struct {
	inner *os.File // each helper inherits it
	outer *net.UnixConn
	ended chan struct{} // closed when no helper is left
}

// server answers on a listener that a helper has sent. purpose says what it is for, such as helper.ServeProxy.
type server func(ctx context.Context, purpose byte, listener net.Listener)

func openLifeline(serve server) (*lifeline, error) {
	// macOS cannot make a pair that is closed on exec from the start.
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	inner, outer := os.NewFile(uintptr(pair[0]), "helper"), os.NewFile(uintptr(pair[1]), "box")
	defer func() { _ = outer.Close() }() // the connection has a copy
	conn, err := net.FileConn(outer)
	if err != nil {
		return nil, errors.Join(err, inner.Close())
	}
	l := &lifeline{inner, conn.(*net.UnixConn), make(chan struct{})}
	go l.receive(serve)
	return l, nil
}

func (l *lifeline) receive(serve server) {
	defer close(l.ended)
	for purpose, control := make([]byte, 1), make([]byte, syscall.CmsgSpace(2*4)); ; {
		n, size, _, _, err := l.outer.ReadMsgUnix(purpose, control)
		if err != nil || n == 0 {
			return
		}
		// Descriptors are missing if this process has too many open. Their port then refuses connections.
		if files := receivedFiles(control[:size]); len(files) == 2 {
			go serveWhileAlive(serve, purpose[0], files[0], files[1])
		}
	}
}

func receivedFiles(control []byte) (files []*os.File) {
	messages, _ := syscall.ParseSocketControlMessage(control)
	for _, message := range messages {
		fds, _ := syscall.ParseUnixRights(&message)
		for _, fd := range fds {
			_ = syscall.SetNonblock(fd, true) // so that waiting on it takes no thread
			files = append(files, os.NewFile(uintptr(fd), "from a helper"))
		}
	}
	return files
}

// serveWhileAlive serves a socket until a pipe from its helper ends.
func serveWhileAlive(serve server, purpose byte, socket, alive *os.File) {
	defer func() { _ = alive.Close() }()
	listener, err := net.FileListener(socket)
	if _ = socket.Close(); err != nil {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go serve(ctx, purpose, listener)
	_, _ = io.Copy(io.Discard, alive)
}

// closeWait bounds the wait for the helpers, as a process that waits for a dead disk cannot be killed.
const closeWait = 5 * time.Second

func (l *lifeline) close() error {
	err := errors.Join(l.outer.CloseWrite(), l.inner.Close())
	select {
	case <-l.ended:
	case <-time.After(closeWait):
		err = errors.New("a confined process has not ended although it was killed; look for it with ps")
	}
	return errors.Join(err, l.outer.Close())
}
