package engine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

const (
	pushPath = "POST /acme/app.git/git-receive-pack"
	apiPath  = "POST /graphql"
)

var first = model.Ref{Repo: "acme/app", Number: 1}

// stage is the default world, with a front that watches the requests of the
// engine under test.
type stage struct {
	*testing.T
	server *sandbox.Server
	front  string
	rival  *engine.Engine // on another machine

	mu       sync.Mutex
	requests []string
	hooks    map[string]func()
}

func newStage(t *testing.T, changes ...func(*sandbox.World)) *stage {
	t.Parallel()
	s := &stage{T: t, hooks: map[string]func(){}}
	world := sandbox.DefaultWorld()
	world.Files[".github/wake.yml"] = "targets: team\nagents:\n  ada: {login: ada-bot, family: claude}\n  bo: {login: bo-bot, family: codex}\n"
	for _, change := range changes {
		change(&world)
	}
	server, err := sandbox.Start(sandbox.Options{World: world})
	s.ok(err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(server.URL(), "http://")})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route := r.Method + " " + r.URL.Path
		s.mu.Lock()
		hook := s.hooks[route]
		delete(s.hooks, route)
		s.requests = append(s.requests, route)
		s.mu.Unlock()
		if hook != nil {
			hook()
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { front.Close(); s.ok(server.Close()) })
	s.server, s.front = server, front.URL
	s.rival = s.other()
	return s
}

// before runs a step once, while the next such request is held up.
func (s *stage) before(route string, step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks[route] = step
}

// count tells how many requests so far began with a prefix.
func (s *stage) count(prefix string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Count("\n"+strings.Join(s.requests, "\n"), "\n"+prefix)
}

// watched returns an engine, with a new cache, whose requests pass the front.
func (s *stage) watched() *engine.Engine { return s.open(s.front) }

// other returns an engine that has read nothing yet.
func (s *stage) other() *engine.Engine { return s.open(s.server.URL()) }

func (s *stage) open(address string) *engine.Engine { return s.openIn(address, first.Repo) }

// at returns a new engine of any repository.
func (s *stage) at(home model.Repo) *engine.Engine { return s.openIn(s.server.URL(), home) }

func (s *stage) openIn(address string, home model.Repo) *engine.Engine {
	e, err := openHome(address, home, config.Dirs{Cache: s.TempDir()})
	s.ok(err)
	return e
}

// openAt takes the folders of the cache and, if there is one, of the machine.
func openAt(address, cache, machine string) (*engine.Engine, error) {
	return openHome(address, first.Repo, config.Dirs{Cache: cache, State: machine})
}

func openHome(address string, home model.Repo, dirs config.Dirs) (*engine.Engine, error) {
	site := ghsource.Site{Repo: home, Host: "sandbox", REST: address, GraphQL: address + "/graphql", Server: address}
	return engine.Open(ghsource.Options{Site: site, Token: ghsource.StaticToken("owner")}, dirs)
}

func (s *stage) do(e *engine.Engine, commands ...wake.Command) engine.Result {
	s.Helper()
	result, err := e.Do(s.Context(), commands...)
	s.ok(err)
	return result
}

func (s *stage) fault(format string, args ...any) {
	resp, err := http.Post(s.server.URL()+"/_sandbox/fault", "application/json", strings.NewReader(fmt.Sprintf(format, args...)))
	s.ok(err)
	s.ok(resp.Body.Close())
	s.want("the fault's status", resp.StatusCode, http.StatusOK)
}

// commitByHand writes one file on a branch.
func (s *stage) commitByHand(branch, path, text string) { s.commitIn(first.Repo, branch, path, text) }

func (s *stage) commitIn(repo model.Repo, branch, path, text string) {
	git := s.rival.Git(s.TempDir())
	_, err := git.Run(s.Context(), nil, "clone", "--branch", branch, s.rival.Site.Remote(repo), ".")
	s.ok(err)
	s.ok(os.MkdirAll(filepath.Dir(filepath.Join(git.Dir, path)), 0o700))
	s.ok(os.WriteFile(filepath.Join(git.Dir, path), []byte(text), 0o600))
	for _, args := range []string{"add .", "-c user.name=Owner -c user.email=owner@example.com commit --no-gpg-sign -am Edit", "push"} {
		_, err := git.Run(s.Context(), nil, strings.Fields(args)...)
		s.ok(err)
	}
}

// events lists the agents of the logged events of one type.
func (s *stage) events(kind model.EventType) (agents []model.Name) {
	events, err := s.rival.Log(s.Context(), 0)
	s.ok(err)
	for _, event := range events {
		if event.Type == kind {
			agents = append(agents, event.Agent)
		}
	}
	return agents
}

func (s *stage) head() string {
	head, err := s.rival.Head(s.Context())
	s.ok(err)
	return head
}

func (s *stage) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// want compares two values by how they print.
func (s *stage) want(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s *stage) wantIn(got any, part string) {
	s.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		s.Errorf("%q is not in: %v", part, got)
	}
}
