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

	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/sandbox/githttp"
	"example.com/gh-wake/internal/sandbox/graphql"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/rest"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// World is what exists when the sandbox starts. Package worldfile has its parts.
type World = worldfile.World

// A world comes from JSON, or is the default one.
var ParseWorld, DefaultWorld = worldfile.Parse, worldfile.Default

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
	hub    *hub.Hub
	site   *wire.Site
	opts   Options
	dir    string
	http   http.Server
	schema *ast.Schema
	log    requestLog

	// The hub's lock guards these.
	faults []*fault
	tokens map[string]installationToken
}

// Start serves opts.World on a free loopback port. The caller must Close it.
func Start(opts Options) (*Server, error) {
	schema, err := graphql.LoadSchema(opts.Schema)
	if err != nil {
		return nil, err
	}
	s := &Server{
		site: wire.NewSite(opts.NoLimits), opts: opts, schema: schema, log: requestLog{out: opts.Log},
		tokens: map[string]installationToken{},
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	if s.dir, err = os.MkdirTemp("", "gh-wake-sandbox-"); err != nil {
		return nil, errors.Join(fmt.Errorf("make the sandbox's folder: %w", err), listener.Close())
	}
	if s.hub, err = hub.New(opts.World, "http://"+listener.Addr().String(), s.dir); err != nil {
		return nil, errors.Join(err, listener.Close(), os.RemoveAll(s.dir))
	}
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
func (s *Server) URL() string { return s.hub.BaseURL }

// Advance moves the sandbox's clock forward.
func (s *Server) Advance(by time.Duration) { s.hub.Offset.Add(int64(by)) }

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
	return errors.Join(err, s.log.failure(), hostile.RemoveAll(s.dir))
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	time.Sleep(s.opts.Latency)
	req := &wire.Request{Request: r, Site: s.site, Act: hub.Act{Hub: s.hub}}
	if r.Method == http.MethodHead { // net/http leaves the body out
		req.Request = r.Clone(r.Context())
		req.Method = http.MethodGet
	}
	answer := wire.ToReply(s.answer(req))
	s.log.write(req, answer)
	answer.With("Date", req.Now().Format(http.TimeFormat))
	if req.Actor != nil && req.Actor.Scopes != nil {
		answer.Header.Set("X-OAuth-Scopes", strings.Join(req.Actor.Scopes, ", ")) // It is sent even if empty.
	}
	if req.Version != 0 {
		answer.With("X-GitHub-Enterprise-Version", fmt.Sprintf("3.%d.0", req.Version))
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // A client that has gone needs no answer.
}

// answer gives what [wire.ToReply] takes.
func (s *Server) answer(req *wire.Request) any {
	if req.Method == http.MethodConnect || req.URL.IsAbs() && !s.isOwnHost(req.URL.Host) {
		return hub.Forbidden("The sandbox is no proxy for %s.", req.Host)
	}
	if err := req.Read(); err != nil {
		return err
	}
	if control, ok := strings.CutPrefix(req.URL.Path, "/_sandbox/"); ok {
		return s.control(req, control)
	}
	if !strings.HasPrefix(req.URL.Path, wire.StoragePath) {
		if err := s.authenticate(req); err != nil {
			return err
		}
	}
	fault := s.takeFault(req)
	if fault == nil {
		return s.dispatch(req)
	}
	if fault.Empty != "" {
		req.Empty, req.Spare = fault.Empty, fault.Spare
		return s.dispatch(req)
	}
	if fault.After {
		s.dispatch(req)
	}
	return fault.reply()
}

func (s *Server) isOwnHost(host string) bool {
	return lists.IsOneOf(host, hub.Host, "api."+hub.Host, "uploads."+hub.Host) || "http://"+host == s.URL()
}

func (s *Server) dispatch(req *wire.Request) *wire.Reply {
	if answer := githttp.Serve(req); answer != nil {
		return answer
	}
	if strings.HasPrefix(req.URL.Path, wire.StoragePath) {
		return wire.ServeStorage(req)
	}
	if req.GraphQL != nil {
		return graphql.Serve(req, s.schema)
	}
	return rest.Serve(req)
}

// authenticate finds whose the token is. Without one the sender stays nil.
func (s *Server) authenticate(req *wire.Request) error {
	header := req.Header.Get("Authorization")
	if header == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(header, " ")
	if _, password, ok := req.BasicAuth(); ok {
		token = password
	} else if !lists.IsOneOf(strings.ToLower(scheme), "token", "bearer") {
		token = ""
	}
	if len(req.Header.Values("Authorization")) > 1 {
		return hub.BadRequest(`Duplicate header: "Authorization"`)
	}
	req.Begin()
	defer req.End()
	if minted := s.tokens[token]; req.At.Before(minted.expires) {
		req.Actor = minted.app
	} else if worldfile.LoginPattern.MatchString(token) && !strings.HasPrefix(token, installationPrefix) {
		req.Actor = req.Account(token)
	}
	if req.Actor == nil {
		return hub.Refuse(http.StatusUnauthorized, "Bad credentials")
	}
	return nil
}
