// Package proxy is a confined command's way to the network: an HTTP proxy that
// reaches the internet but not the machine or its neighbours. Begin with [New].
package proxy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// Rules say what a proxy reaches.
type Rules struct {
	Granted func(Host) bool // reachable although local or private
	Listed  bool            // nothing else is reachable
}

// Proxy serves CONNECT and plain HTTP.
type Proxy struct {
	rules    Rules
	upstream func(*url.URL) (*url.URL, error)
	resolve  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	own      func() ([]netip.Addr, error)

	mutex   sync.Mutex
	refused []Host
}

const (
	headerTimeout = time.Minute
	longestHeader = 64 << 10
	refusalsKept  = 20
)

// New returns a proxy. It goes through the user's own, if their variables name one.
func New(rules Rules, getenv func(string) string) *Proxy {
	either := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	own := httpproxy.Config{
		HTTPProxy: either("HTTP_PROXY"), HTTPSProxy: either("HTTPS_PROXY"), NoProxy: either("NO_PROXY"),
	}
	return &Proxy{rules: rules, upstream: own.ProxyFunc(), resolve: net.DefaultResolver.LookupNetIP, own: ownAddresses}
}

// Refused returns the targets that were refused last.
func (p *Proxy) Refused() []Host {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.refused)
}

var silent = log.New(io.Discard, "", 0)

// Serve answers on a listener until the context ends, and then ends its connections.
func (p *Proxy) Serve(ctx context.Context, listener net.Listener) {
	transport := &http.Transport{
		Proxy:              func(r *http.Request) (*url.URL, error) { return routeOf(r.Context()).upstream, nil },
		DialContext:        dialRoute,
		DisableCompression: true, IdleConnTimeout: headerTimeout, MaxIdleConns: 32,
	}
	defer transport.CloseIdleConnections()
	plain := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: transport, FlushInterval: -1, ErrorLog: silent, ModifyResponse: keepLoginOut,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { p.fail(w, err) },
	}
	server := &http.Server{
		Handler: http.HandlerFunc(
			func(w http.ResponseWriter, r *http.Request) { p.handle(ctx, w, r, plain) }),
		ReadHeaderTimeout: headerTimeout, MaxHeaderBytes: longestHeader, ErrorLog: silent,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	_ = server.Serve(limit(ctx, listener)) // it ends by being closed
}

func (p *Proxy) handle(ctx context.Context, w http.ResponseWriter, r *http.Request, plain http.Handler) {
	scheme, hostPort := "https", r.URL.Host
	if r.Method != http.MethodConnect {
		scheme, hostPort = r.URL.Scheme, withPort(r.URL)
	}
	target, ok := parseTarget(hostPort)
	// TRACE would send back what the user's proxy was told.
	if !ok || scheme != "http" && scheme != "https" || r.Method == http.MethodTrace {
		http.Error(w, "this is gh-wake's proxy; send CONNECT HOST:PORT, or a request for a whole URL",
			http.StatusBadRequest)
		return
	}
	way, err := p.route(ctx, scheme, target)
	if err != nil {
		p.fail(w, err)
	} else if r.Method == http.MethodConnect {
		p.connect(ctx, w, way)
	} else {
		plain.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), routeKey{}, way)))
	}
}

func (p *Proxy) connect(ctx context.Context, w http.ResponseWriter, way route) {
	outside, err := way.dial(ctx)
	if err != nil {
		p.fail(w, err)
		return
	}
	defer func() { _ = outside.Close() }()
	inside, early, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(inside, "HTTP/1.1 200 Connection established\r\n\r\n") // a failure shows in the copy
	join(ctx, buffered{inside, io.MultiReader(io.LimitReader(early, int64(early.Reader.Buffered())), inside)}, outside)
}

func (r route) dial(ctx context.Context) (net.Conn, error) {
	if r.upstream != nil {
		return tunnel(ctx, r.upstream, r.target)
	}
	return dialAny(ctx, r.addresses, r.target.Port)
}

type routeKey struct{}

func routeOf(ctx context.Context) route {
	way, _ := ctx.Value(routeKey{}).(route)
	return way
}

// dialRoute connects a plain request to the addresses that were judged, or to the user's proxy.
func dialRoute(ctx context.Context, network, address string) (net.Conn, error) {
	way := routeOf(ctx)
	if way.upstream != nil {
		return (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
	}
	return way.dial(ctx)
}

// keepLoginOut drops the error pages of the user's proxy, which may quote the request with its password.
func keepLoginOut(response *http.Response) error {
	upstream := routeOf(response.Request.Context()).upstream
	if upstream != nil && upstream.User != nil && response.StatusCode >= http.StatusBadRequest {
		_ = response.Body.Close()
		response.Body, response.ContentLength, response.Header = http.NoBody, 0, http.Header{}
	}
	return nil
}

func (p *Proxy) fail(w http.ResponseWriter, err error) {
	refused, isRefusal := errors.AsType[refusal](err)
	if !isRefusal {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	p.mutex.Lock()
	if !slices.Contains(p.refused, refused.Host) {
		p.refused = append(p.refused[max(0, len(p.refused)+1-refusalsKept):], refused.Host)
	}
	p.mutex.Unlock()
	http.Error(w, err.Error(), http.StatusForbidden)
}
