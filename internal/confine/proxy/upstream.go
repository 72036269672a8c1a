package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	socks "golang.org/x/net/proxy"
)

var errUpstream = errors.New(
	"the machine's own proxy cannot be used; check HTTPS_PROXY and HTTP_PROXY where gh-wake runs")

// tunnel connects to a target through the user's proxy.
func tunnel(ctx context.Context, upstream *url.URL, target Host) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if strings.HasPrefix(upstream.Scheme, "socks5") {
		dialer, err := socks.FromURL(upstream, socks.Direct)
		if err != nil {
			return nil, errUpstream
		}
		return dialer.(socks.ContextDialer).DialContext(ctx, "tcp", target.String())
	}
	var dialer socks.ContextDialer = new(net.Dialer)
	if upstream.Scheme == "https" {
		dialer = new(tls.Dialer)
	}
	conn, err := dialer.DialContext(ctx, "tcp", withPort(upstream))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	reader := bufio.NewReader(conn)
	if err := askToConnect(conn, reader, upstream.User, target); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return buffered{conn, reader}, nil
}

func askToConnect(conn net.Conn, reader *bufio.Reader, user *url.Userinfo, target Host) error {
	request := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: target.String()}, Host: target.String(),
		Header: http.Header{},
	}
	if user != nil {
		password, _ := user.Password()
		login := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+login)
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the machine's own proxy answered %d", response.StatusCode)
	}
	return nil
}

func withPort(address *url.URL) string {
	usual := "80"
	if address.Scheme == "https" {
		usual = "443"
	}
	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), usual))
}
