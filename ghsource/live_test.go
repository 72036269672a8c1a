package ghsource

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// TestLive checks on a real GitHub what the sandbox only believes. It writes
// to the repository that it is given; docs/testing.md says how to run it.
func TestLive(t *testing.T) {
	name := os.Getenv("WAKE_LIVE_REPO")
	if name == "" {
		t.Skip("set WAKE_LIVE_REPO to [HOST/]OWNER/REPO of a scratch repository")
	}
	site, err := Locate(name)
	check(t, err)
	c, err := New(Options{Site: site, Token: HostToken(site.Host), StateBranch: "wake-state", Notify: func(message string) { t.Log(message) }})
	check(t, err)
	checkBeliefs(t, c)
}

func TestTheSandboxPassesTheLiveTest(t *testing.T) {
	for login, version := range map[string]string{"owner": "", "waker": "3.18"} {
		t.Run(login, func(t *testing.T) {
			h := serveChecked(t, `"repo":"acme/scratch", "enterprise":"`+version+`", "projects":[{"title":"v1", "fields":{"Status":["Todo","In Progress","Done"]}}]`, os.Getenv("WAKE_TEST_SCHEMA"))
			c := h.clientWith(Options{Site: Site{Repo: "acme/scratch"}, Token: StaticToken(login)})
			t.Run("live", func(t *testing.T) { checkBeliefs(t, c) })

			open, _, err := c.home.rest.Issues.ListByRepo(t.Context(), "acme", "scratch", nil)
			check(t, err)
			refs, _, err := c.home.rest.Git.ListMatchingRefs(t.Context(), "acme", "scratch", &github.ReferenceListOptions{Ref: "heads/"})
			check(t, err)
			equal(t, "open items, branches and cards that are left", []int{len(open), len(refs), len(h.board(c).Cards)}, []int{0, 1, 0})
		})
	}
}

func TestTheLiveTestRefusesARepositoryInUse(t *testing.T) {
	h := serve(t, `"others": [{"repo":"acme/scratch", "issues":[{"number":1, "title":"Real work"}]}]`)
	for repo, why := range map[model.Repo]string{app: `no "scratch" in its name`, "acme/scratch": "Real work"} {
		fails(t, requireScratch(t.Context(), h.clientWith(Options{Site: Site{Repo: repo}, Token: StaticToken("owner")})), fault.Failed, why)
	}
}

// liveMark begins the title or name of all that the live test makes.
const liveMark = "gh-wake-live-"

func requireScratch(ctx context.Context, c *Client) error {
	repo := c.Site.Repo
	if !strings.Contains(strings.ToLower(repo.Name()), "scratch") {
		return fmt.Errorf(`%s has no "scratch" in its name, and this test writes to it; make a repository for it`, repo)
	}
	open, _, err := c.home.rest.Issues.ListByRepo(ctx, repo.Owner(), repo.Name(), &github.IssueListByRepoOptions{ListOptions: github.ListOptions{PerPage: maxPage}})
	for _, item := range open {
		if !strings.HasPrefix(item.GetTitle(), liveMark) {
			return fmt.Errorf("%s looks to be in use, as %q is open; close it, or name another repository", repo, item.GetTitle())
		}
	}
	return err
}

// live is one run, with the issues that its checks share.
type live struct {
	*Client
	rest               *github.Client
	repo               model.Home
	owner, name, mark  string
	epic, task, before model.Ref
}

func checkBeliefs(t *testing.T, c *Client) {
	check(t, requireScratch(t.Context(), c))
	home, err := c.Home(t.Context())
	check(t, err)
	l := &live{Client: c, rest: c.home.rest, repo: home, owner: home.Repo.Owner(), name: home.Repo.Name(), mark: liveMark + strings.ToLower(rand.Text()[:8])}
	t.Cleanup(func() { l.sweep(t) })
	l.makeIssues(t)
	for _, belief := range []struct {
		name  string
		check func(*testing.T)
	}{
		{"errors have the known shapes", l.errorShapes},
		{"a field that it lacks is named", l.unknownField},
		{"an unchanged answer costs no quota", l.freePolls},
		{"queries cost what the formula says", l.costs},
		{"assignments read back", l.assignments},
		{"a comment has one id in both APIs", l.comments},
		{"a blocker shows until it closes", l.blockers},
		{"a stale push loses", l.staleLease},
		{"a pull request shows its issue, push and checks", l.pullRequest},
		{"a card moves and goes", l.board},
		{"every read is answered", l.everyRead},
	} {
		check(t, c.sleep(t.Context(), writeGap))
		t.Run(belief.name, belief.check)
	}
}

// sweep also removes what an interrupted run has left. Only an admin can delete an issue.
func (l *live) sweep(t *testing.T) {
	ctx := context.WithoutCancel(t.Context())
	open, _, listErr := l.rest.Issues.ListByRepo(ctx, l.owner, l.name, &github.IssueListByRepoOptions{ListOptions: github.ListOptions{PerPage: maxPage}})
	refs, _, err := l.rest.Git.ListMatchingRefs(ctx, l.owner, l.name, &github.ReferenceListOptions{Ref: "heads/" + liveMark})
	for _, item := range open {
		if strings.HasPrefix(item.GetTitle(), liveMark) {
			_, _, closeErr := l.rest.Issues.Edit(ctx, l.owner, l.name, item.GetNumber(), &github.IssueRequest{State: new("closed")})
			err = errors.Join(err, closeErr)
		}
	}
	for _, ref := range refs {
		_, deleteErr := l.rest.Git.DeleteRef(ctx, l.owner, l.name, ref.GetRef())
		err = errors.Join(err, deleteErr)
	}
	check(t, errors.Join(listErr, err))
}

// soon waits for GitHub's reads, which lag behind its writes.
func (l *live) soon(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for waited := 0; !holds(); waited++ {
		if waited == 30 {
			t.Fatalf("after a minute it is still not so that %s", what)
		}
		check(t, l.sleep(t.Context(), 2*time.Second))
	}
}

func (l *live) makeIssues(t *testing.T) {
	order := model.BuildOrder{Chain: l.mark, Repos: []model.Repo{l.repo.Repo}, Since: l.Now(), Until: l.Now().Add(time.Hour)}
	for _, key := range []string{"", "task", "before"} {
		order.Issues = append(order.Issues, model.Blueprint{Key: key, Repo: l.repo.Repo, Title: l.mark + " " + key})
	}
	built, err := l.Build(t.Context(), l.repo, order, func() {})
	check(t, err)
	l.epic, l.task, l.before = built[""], built["task"], built["before"]
	l.soon(t, "the parent counts two open sub-issues", func() bool { return itemOf(t, l.Client, l.epic).OpenSubIssues == 2 })
	equal(t, "sub-issues", known(t, fill(t, l.Client, model.Needs{SubIssues: []model.Ref{l.epic}}).SubIssues[l.epic]), []model.Ref{l.task, l.before})
	equal(t, "the author, who is the viewer", itemOf(t, l.Client, l.task).Author, l.repo.Viewer)
}
