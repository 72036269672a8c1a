// Package ghsource does all of gh-wake's GitHub API traffic: it reads the facts
// that a decision needs into a [wake.Snapshot], and applies its effects. Begin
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
	"time"

	"example.com/gh-wake/wake"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
	"golang.org/x/oauth2"
	"golang.org/x/sync/errgroup"
)

// GitHub allows 100 requests at once, but asks for far fewer.
const maxParallelReads = 6

// Options configure a [Client].
type Options struct {
	Site  Site
	Token *Token
	// ProjectToken reads Projects and other repositories. It defaults to Token.
	ProjectToken *Token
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

	currentName wake.Repo

	mu    sync.Mutex
	ids   map[wake.Ref]wake.NodeID
	feeds map[wake.Repo]*feeds
}

// api is both of GitHub's APIs under one token.
type api struct {
	rest  *github.Client
	graph *githubv4.Client
}

// New returns a client. It sends no request.
func New(opts Options) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(opts.Site.REST, "/") + "/")
	if err != nil || base.Host == "" {
		return nil, wake.Misused.Errorf("%q is no address of GitHub's API; check GITHUB_API_URL and GH_HOST", opts.Site.REST)
	}
	if opts.Notify == nil {
		opts.Notify = func(string) {}
	}
	c := &Client{Options: opts, clock: &clock{}, ids: map[wake.Ref]wake.NodeID{}, feeds: map[wake.Repo]*feeds{}}
	connect := func(token *Token) *api {
		client := &http.Client{
			Transport: &retrier{
				next:  &oauth2.Transport{Source: token, Base: newETagCache(http.DefaultTransport, c.clock)},
				token: token, clock: c.clock, notify: opts.Notify, sleep: sleep,
			},
			// The transport adds the token to every request, so none may leave the API's host.
			CheckRedirect: func(req *http.Request, via []*http.Request) error {
				if req.URL.Host != via[0].URL.Host || len(via) > 5 {
					return http.ErrUseLastResponse
				}
				return nil
			},
		}
		rest := github.NewClient(client)
		rest.BaseURL, rest.UserAgent = base, "gh-wake"
		return &api{rest, githubv4.NewEnterpriseClient(opts.Site.GraphQL, client)}
	}
	c.home = connect(opts.Token)
	c.projects = c.home
	if opts.ProjectToken != nil {
		c.projects = connect(opts.ProjectToken)
	}
	return c, nil
}

// Now returns the time by GitHub's clock, as of the last answer.
func (c *Client) Now() time.Time { return c.clock.now() }

func (c *Client) apiFor(repo wake.Repo) *api {
	if c.isHome(repo) {
		return c.home
	}
	return c.projects
}

// isHome also knows the name that a renamed repository has now.
func (c *Client) isHome(repo wake.Repo) bool { return repo.Is(c.Site.Repo) || repo == c.currentName }

// Fill reads what a decision needs into the snapshot.
func (c *Client) Fill(ctx context.Context, snapshot *wake.Snapshot, needs wake.Needs, config wake.Config) {
	at := c.Now()
	var group errgroup.Group
	group.SetLimit(maxParallelReads)
	var mu sync.Mutex
	// run reads in the background, and stores the result under the lock.
	run := func(read func() (store func())) {
		group.Go(func() error {
			store := read()
			mu.Lock()
			defer mu.Unlock()
			store()
			return nil
		})
	}
	home := snapshot.Home
	if needs.Backlog {
		run(func() func() {
			backlog, err := c.backlog(ctx, home, config.Backlog)
			return func() { snapshot.Backlog = wake.Read(backlog, err, at) }
		})
	}
	readEach(run, at, needs.Pulls, snapshot.Pulls, func(repo wake.Repo) ([]wake.Pull, error) { return c.pulls(ctx, repo) })
	readEach(run, at, needs.Writers, snapshot.Writers, func(member wake.Member) (bool, error) { return c.isWriter(ctx, member) })
	readEach(run, at, needs.Activity, snapshot.Activity, func(repo wake.Repo) (wake.Activity, error) {
		return c.activity(ctx, repo, at.Add(-config.Lookback()))
	})
	readBatches(run, at, batches(needs.Cards, func(wake.NodeID) bool { return true }), snapshot.Cards, func(ids []wake.NodeID) ([]wake.Card, error) {
		return c.cards(ctx, ids)
	})
	readBatches(run, at, batches(needs.Items, func(ref wake.Ref) wake.Repo { return ref.Repo }), snapshot.Items, func(refs []wake.Ref) ([]wake.Item, error) {
		return c.items(ctx, refs)
	})
	readBatches(run, at, batches(needs.Assigned, func(m wake.Member) wake.Repo { return m.Repo }), snapshot.Assigned, func(members []wake.Member) ([][]wake.Ref, error) {
		return c.assigned(ctx, members)
	})
	_ = group.Wait() // failures are stored as unknown facts
}

func readEach[K comparable, V any](run func(func() func()), at time.Time, keys []K, into map[K]wake.Fact[V], read func(K) (V, error)) {
	for _, key := range keys {
		run(func() func() {
			value, err := read(key)
			return func() { into[key] = wake.Read(value, err, at) }
		})
	}
}

// readBatches stores one value for each key of a batch, or the batch's error.
func readBatches[K comparable, V any](run func(func() func()), at time.Time, all [][]K, into map[K]wake.Fact[V], read func([]K) ([]V, error)) {
	for _, keys := range all {
		run(func() func() {
			values, err := read(keys)
			if err != nil {
				values = make([]V, len(keys))
			}
			return func() {
				for i, key := range keys {
					into[key] = wake.Read(values[i], err, at)
				}
			}
		})
	}
}

// batches groups keys, and cuts each group to what one query may ask for.
func batches[K any, G comparable](keys []K, groupOf func(K) G) [][]K {
	var all [][]K
	open := map[G]int{}
	for _, key := range keys {
		i, ok := open[groupOf(key)]
		if !ok || len(all[i]) == maxPage {
			i, all = len(all), append(all, nil)
			open[groupOf(key)] = i
		}
		all[i] = append(all[i], key)
	}
	return all
}
