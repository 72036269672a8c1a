package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

// Options configure a sandbox.
type Options struct {
	World World
	// Log gets a line of JSON for each request, before its answer is sent.
	Log io.Writer
	// Schema is the path of GitHub's GraphQL schema. If set, every query is
	// validated against it.
	Schema   string
	NoLimits bool
	// Latency is added to every request.
	Latency time.Duration
}

// Server is a running stand-in for GitHub. It is safe for concurrent use.
type Server struct {
	url    string
	dir    string
	http   *http.Server
	schema *ast.Schema
	clock  *clock
	log    *requestLog
	faults faultList
	delay  time.Duration

	mu      sync.Mutex // guards the rest
	tokens  map[string]installationToken
	hub     *hub
	limits  *limiter
	storage *storage
}

// Start serves opts.World on a free loopback port. The caller must Close it.
func Start(opts Options) (*Server, error) {
	world := opts.World.withDefaults()
	if err := world.check(); err != nil {
		return nil, fmt.Errorf("invalid world: %w", err)
	}
	schema, err := loadSchema(opts.Schema)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	s := &Server{
		url: "http://" + listener.Addr().String(), schema: schema, clock: &clock{}, log: &requestLog{out: opts.Log},
		delay: opts.Latency, tokens: map[string]installationToken{},
	}
	s.limits = &limiter{clock: s.clock, off: opts.NoLimits, windows: map[windowKey]*window{}}
	s.storage = &storage{clock: s.clock, url: s.url, addresses: map[string]signedAddress{}}
	if s.dir, err = os.MkdirTemp("", "gh-wake-server-"); err != nil {
		return nil, errors.Join(fmt.Errorf("make a folder for the repositories: %w", err), listener.Close())
	}
	if s.hub, err = seed(world, s.clock, s.url, s.dir); err != nil {
		return nil, errors.Join(err, listener.Close(), os.RemoveAll(s.dir))
	}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	closeUnusedConnectionsOnShutdown(s.http)
	go func() { _ = s.http.Serve(listener) }() // It ends with Close, and a client sees any other failure.
	return s, nil
}

// Shutdown would wait five seconds for a connection that a client opened ahead
// of need and never used.
func closeUnusedConnectionsOnShutdown(server *http.Server) {
	var unused sync.Map
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	server.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			_ = conn.(net.Conn).Close()
		}
	})
}

// URL is the root of the REST API and of the git remotes, without a final slash.
func (s *Server) URL() string { return s.url }

// Advance moves the sandbox's clock forward.
func (s *Server) Advance(by time.Duration) { s.clock.offset.Add(int64(by)) }

// Close stops the server and removes its repositories. It also reports a
// failure to write the log.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// Requests get time to finish, since git may still be writing to the folder.
	err := s.http.Shutdown(ctx)
	if err != nil {
		err = s.http.Close()
	}
	return errors.Join(err, s.log.failure(), os.RemoveAll(s.dir))
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	time.Sleep(s.delay)
	req := &request{Request: r}
	if r.Method == http.MethodHead { // net/http leaves the body out
		req.Request = r.Clone(r.Context())
		req.Method = http.MethodGet
	}
	answer := s.answer(req)
	s.log.write(req, answer)
	answer.header.Set("Date", s.clock.now().Format(http.TimeFormat))
	if req.actor != nil && req.actor.scopes != nil {
		answer.header.Set("X-OAuth-Scopes", strings.Join(req.actor.scopes, ", "))
	}
	if s.hub.version != 0 {
		answer.header.Set("X-GitHub-Enterprise-Version", fmt.Sprintf("3.%d.0", s.hub.version))
	}
	answer.send(w)
}

func (s *Server) answer(req *request) *reply {
	if req.Method == http.MethodConnect || req.URL.IsAbs() && !s.isOwnHost(req.URL.Host) {
		return errorReply(refusal(http.StatusForbidden, "The sandbox is no proxy for %s.", req.Host))
	}
	if err := req.read(); err != nil {
		return errorReply(err)
	}
	if control, ok := strings.CutPrefix(req.URL.Path, "/_sandbox/"); ok {
		return s.serveControl(req, control)
	}
	if !strings.HasPrefix(req.URL.Path, storagePath) {
		if err := s.authenticate(req); err != nil {
			return errorReply(err)
		}
	}
	fault := s.faults.take(req)
	if fault == nil {
		return s.dispatch(req)
	}
	if fault.After {
		s.dispatch(req)
	}
	return fault.reply()
}

func (s *Server) isOwnHost(host string) bool {
	return host == ghHost || host == "api."+ghHost || host == "uploads."+ghHost || "http://"+host == s.url
}

func (s *Server) dispatch(req *request) *reply {
	if match := gitPathPattern.FindStringSubmatch(req.URL.Path); match != nil {
		return s.serveGit(req, match[1], match[2])
	}
	if match := lfsPathPattern.FindStringSubmatch(req.URL.Path); match != nil {
		return s.serveLFS(req, match[1], match[2])
	}
	if strings.HasPrefix(req.URL.Path, storagePath) {
		return s.serveStorage(req)
	}
	if req.graphQL != nil {
		return s.serveGraphQL(req)
	}
	return s.serveREST(req)
}
