package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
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
	*hub
	opts   Options
	dir    string
	http   http.Server
	schema *ast.Schema
	log    requestLog

	mu     sync.Mutex // guards the hub and the faults
	faults []*fault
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
	s := &Server{opts: opts, schema: schema, log: requestLog{out: opts.Log}}
	if s.dir, err = os.MkdirTemp("", "gh-wake-server-"); err != nil {
		return nil, errors.Join(fmt.Errorf("make a folder for the repositories: %w", err), listener.Close())
	}
	if s.hub, err = seed(world, "http://"+listener.Addr().String(), s.dir); err != nil {
		return nil, errors.Join(err, listener.Close(), os.RemoveAll(s.dir))
	}
	s.limits = limiter{&s.clock, opts.NoLimits, map[windowKey]*window{}}
	s.http.Handler, s.http.ReadHeaderTimeout = http.HandlerFunc(s.serve), time.Minute
	closeUnusedConnectionsOnShutdown(&s.http)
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
func (s *Server) Advance(by time.Duration) { s.offset.Add(int64(by)) }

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
	time.Sleep(s.opts.Latency)
	req := &request{Request: r}
	if r.Method == http.MethodHead { // net/http leaves the body out
		req.Request = r.Clone(r.Context())
		req.Method = http.MethodGet
	}
	answer := s.answer(req)
	s.log.write(req, answer)
	answer.with("Date", s.now().Format(http.TimeFormat))
	if req.sender != nil && req.sender.scopes != nil {
		answer.header.Set("X-OAuth-Scopes", strings.Join(req.sender.scopes, ", ")) // It is sent even if empty.
	}
	if s.version != 0 {
		answer.with("X-GitHub-Enterprise-Version", fmt.Sprintf("3.%d.0", s.version))
	}
	maps.Copy(w.Header(), answer.header)
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // A client that has gone needs no answer.
}

func (s *Server) answer(req *request) *reply {
	if req.Method == http.MethodConnect || req.URL.IsAbs() && !s.isOwnHost(req.URL.Host) {
		return errorReply(forbidden("The sandbox is no proxy for %s.", req.Host))
	}
	if err := req.read(); err != nil {
		return errorReply(err)
	}
	if control, ok := strings.CutPrefix(req.URL.Path, "/_sandbox/"); ok {
		return restReply(s.control(req, control))
	}
	if !strings.HasPrefix(req.URL.Path, storagePath) {
		if err := s.authenticate(req); err != nil {
			return errorReply(err)
		}
	}
	fault := s.takeFault(req)
	if fault == nil {
		return s.dispatch(req)
	}
	if fault.After {
		s.dispatch(req)
	}
	return fault.reply()
}

func (s *Server) isOwnHost(host string) bool {
	return isOneOf(host, ghHost, "api."+ghHost, "uploads."+ghHost) || "http://"+host == s.url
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
