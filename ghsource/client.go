// Package ghsource does all of gh-wake's GitHub API traffic: it reads the facts
// that a decision needs into a [model.Snapshot], and applies its effects. Begin
// with [Locate] and [New].
//
// A failed read becomes an unknown fact, never an empty one.
package ghsource

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

// Options configure a [Client].
type Options struct {
	Site  Site
	Token *Token
	// ProjectToken reads Projects and other repositories. It defaults to Token.
	ProjectToken *Token
	// CopilotToken is a user's, as no other can assign Copilot. It defaults to Token.
	CopilotToken *Token
	// StateBranch is left out of all activity.
	StateBranch string
	// PublicLog keeps a private Project's title out of errors in a public repository.
	PublicLog bool
	// Notify is told of waits and of partial answers. It may be nil.
	Notify func(message string)
}

// Client reads and writes one repository and its backlog. It remembers ETags
// and ids, so keep it for as long as possible.
type Client struct {
	Options
	clock    *clock
	home     *api
	projects *api
	copilot  *api

	sleep func(context.Context, time.Duration) error

	nextWrite   time.Time    // of a chain's issues
	currentName atomic.Value // a model.Repo

	statusField atomic.Pointer[string] // as the board in use spells it; empty if it has none
	ids         memo[model.Ref, model.NodeID]
	required    memo[repoBranch, requirement]
	witnesses   memo[model.NodeID, []model.NodeID] // some open cards of each board
	openPulls   memo[model.Repo, int]              // how many the last read has found
	feeds       memo[model.Repo, feeds]
}

// api is both of GitHub's APIs under one token.
type api struct {
	rest   *github.Client
	graph  *githubv4.Client
	server *server
}

// New returns a client. It sends no request.
func New(opts Options) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(opts.Site.REST, "/") + "/")
	if err != nil || base.Host == "" {
		return nil, fault.Misused.Errorf("%q is no address of GitHub's API; check GITHUB_API_URL and GH_HOST",
			opts.Site.REST)
	}
	if opts.Notify == nil {
		opts.Notify = func(string) {}
	}
	c := &Client{Options: opts, clock: &clock{}, sleep: pause.For}
	c.statusField.Store(new(statusField))
	shared := &server{
		cloud: opts.Site.Host == "github.com" || auth.IsTenancy(opts.Site.Host), clock: c.clock, notify: opts.Notify,
	}
	connect := func(token *Token, purpose, cure string) *api {
		client := &http.Client{
			Transport: &retrier{
				Client: c, token: token, purpose: purpose, cure: cure,
				cache: etagCache{clock: c.clock, answers: map[string]cachedAnswer{}},
				rest:  meter{Quota: Quota{API: "REST"}}, graph: meter{Quota: Quota{API: "GraphQL"}},
			},
			// The transport adds the token to every request, so none may leave the API's host.
			CheckRedirect: func(req *http.Request, via []*http.Request) error {
				if req.URL.Host != via[0].URL.Host || req.URL.Scheme != via[0].URL.Scheme || len(via) > 5 {
					return http.ErrUseLastResponse
				}
				return nil
			},
		}
		rest := github.NewClient(client)
		rest.BaseURL, rest.UserAgent = base, "gh-wake"
		return &api{rest, githubv4.NewEnterpriseClient(opts.Site.GraphQL, client), shared}
	}
	c.home = connect(opts.Token, "token", loginAdvice(opts.Site.Host)+" to a valid one")
	c.projects, c.copilot = c.home, c.home
	if opts.ProjectToken != nil {
		c.projects = connect(opts.ProjectToken, "token for Projects",
			"replace WAKE_PROJECT_TOKEN, or the Action's project-token, with a valid one")
	}
	if opts.CopilotToken != nil {
		c.copilot = connect(opts.CopilotToken, "token for Copilot",
			"replace the Action's copilot-token with a valid one")
	}
	return c, nil
}

// Now returns the time by GitHub's clock, as of the last answer.
func (c *Client) Now() time.Time { return c.clock.now() }

func (c *Client) apiFor(repo model.Repo) *api {
	if c.isHome(repo) {
		return c.home
	}
	return c.projects
}

// isHome also knows the new name of a repository that was renamed.
func (c *Client) isHome(repo model.Repo) bool {
	return repo.Is(c.Site.Repo) || repo == c.currentName.Load()
}

// memo is a map that parallel reads share. A key that is not in it has the zero value.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K) V {
	entry, _ := m.entries.Load(key)
	value, _ := entry.(V)
	return value
}

func (m *memo[K, V]) set(key K, value V) { m.entries.Store(key, value) }
