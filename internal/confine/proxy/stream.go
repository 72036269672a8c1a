package proxy

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"
)

// buffered is a connection from which a reader has already taken some bytes.
type buffered struct {
	net.Conn
	reader io.Reader
}

func (b buffered) Read(p []byte) (int, error) { return b.reader.Read(p) }

func (b buffered) CloseWrite() error { return closeWrite(b.Conn) }

func closeWrite(conn net.Conn) error {
	if half, can := conn.(interface{ CloseWrite() error }); can {
		return half.CloseWrite()
	}
	return conn.Close()
}

// join copies both ways until both ends have finished, and closes them.
func join(ctx context.Context, a, b net.Conn) {
	closeBoth := func() { _, _ = a.Close(), b.Close() }
	defer closeBoth()
	defer context.AfterFunc(ctx, closeBoth)()
	pour := func(to, from net.Conn) {
		if _, err := io.Copy(to, from); err != nil || closeWrite(to) != nil {
			closeBoth()
		}
	}
	var other sync.WaitGroup
	other.Go(func() { pour(a, b) })
	pour(b, a)
	other.Wait()
}

// Forward joins each connection to the first of the addresses that answers, until the context ends.
func Forward(ctx context.Context, listener net.Listener, addresses []netip.Addr, port uint16) {
	listener = limit(ctx, listener)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for ctx.Err() == nil {
		inside, err := listener.Accept()
		if err != nil {
			time.Sleep(10 * time.Millisecond) // the process may be out of descriptors for a moment
			continue
		}
		go func() {
			if outside, err := dialAny(ctx, addresses, port); err == nil {
				join(ctx, inside, outside)
			}
			_ = inside.Close()
		}()
	}
}

// A flood from inside waits, and so cannot use up the descriptors that other boxes need.
const connectionsAtOnce = 512

// limited is like netutil.LimitListener, whose connections cannot be closed by half.
type limited struct {
	net.Listener
	taken chan struct{}
	ended <-chan struct{}
}

// limit returns a listener whose Accept stops waiting for room when the context ends.
func limit(ctx context.Context, listener net.Listener) net.Listener {
	return limited{listener, make(chan struct{}, connectionsAtOnce), ctx.Done()}
}

func (l limited) Accept() (net.Conn, error) {
	select {
	case l.taken <- struct{}{}:
	case <-l.ended:
		return nil, net.ErrClosed
	}
	release := sync.OnceFunc(func() { <-l.taken })
	conn, err := l.Listener.Accept()
	if err != nil {
		release()
		return nil, err
	}
	return counted{buffered{conn, conn}, release}, nil
}

type counted struct {
	buffered
	release func()
}

func (c counted) Close() error {
	c.release()
	return c.buffered.Close()
}
