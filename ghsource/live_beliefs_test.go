package ghsource

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

func (l *live) errorShapes(t *testing.T) {
	ctx := t.Context()
	equal(t, "a number never used", itemOf(t, l.Client, model.Ref{Repo: l.repo.Repo, Number: 1 << 30}).State, model.Missing)
	writer, err := l.isWriter(ctx, model.RepoLogin{Repo: l.repo.Repo, Login: model.Login(l.mark)})
	check(t, err)
	equal(t, "an unknown login writes", writer, false)
	head, err := l.Head(ctx, l.mark)
	check(t, err)
	equal(t, "the head of a missing branch", head, "")
	fails(t, comment(t, l.Client, l.task, strings.Repeat("x", 1<<19)), fault.Misused, "too long")
	_, err = endpoint{l.home, "user"}.get(ctx, nil)
	equal(t, "/user is refused, as to an App alone", hasStatus(err, http.StatusForbidden), l.repo.Viewer.IsBot())
	equal(t, "the clock is GitHub's", l.clock.synced, true)
}

func (l *live) unknownField(t *testing.T) {
	var invalid struct{ Viewer struct{ NoSuchField string } }
	err := l.home.query(t.Context(), &invalid, nil, nil)
	if strings.Contains(fmt.Sprint(err), "501") {
		t.Skip("the sandbox tells a wrong field only by GitHub's schema")
	}
	refusal, _ := errors.AsType[graphError](err)
	equal(t, fmt.Sprint("what the server lacks, by ", err), refusal.unknown(), "noSuchField")
}

func (l *live) freePolls(t *testing.T) {
	used := func() string {
		resp, err := l.at(l.repo.Repo, "/git/ref/heads/%s", l.repo.DefaultBranch).get(t.Context(), nil)
		check(t, err)
		return resp.Header.Get("X-RateLimit-Used")
	}
	if used() == "" {
		t.Skip("this server has no rate limits")
	}
	l.soon(t, "two polls leave the quota as it was", func() bool { before := used(); return used() == before })
}

func (l *live) costs(t *testing.T) {
	type charged struct{ Cost int }
	var details struct {
		RateLimit charged
		Nodes     []itemNode `graphql:"nodes(ids: $ids)"`
	}
	var polls struct {
		RateLimit  charged
		Repository probedRepo `graphql:"repository(owner: $owner, name: $name)"`
	}
	var pulls struct {
		RateLimit  charged
		Repository struct {
			PullRequests struct{ Nodes []pullNode } `graphql:"pullRequests(first: $size)"`
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	ids, vars := slices.Repeat([]model.NodeID{itemOf(t, l.Client, l.task).ID}, maxPage), repoVariables(l.repo.Repo)
	check(t, l.home.query(t.Context(), &details, variables{"ids": list.Map(ids, graphID)}, nil))
	check(t, l.home.query(t.Context(), &polls, vars, graphError.hidden))
	vars["size"] = githubv4.Int(pullsPage)
	check(t, l.home.query(t.Context(), &pulls, vars, graphError.hidden))
	if got := []int{details.RateLimit.Cost, polls.RateLimit.Cost, pulls.RateLimit.Cost}; got[0] > 5 || got[1] > 1 || got[2] > 1 {
		t.Errorf("a hundred items, a probe and a page of pull requests cost %v points; want at most 5, 1 and 1", got)
	}
}

func (l *live) assignments(t *testing.T) {
	effect := model.Assigning{Item: l.task, Login: l.repo.Viewer}
	if l.repo.Viewer.IsBot() {
		fails(t, l.Assign(t.Context(), effect), fault.Denied) // an App cannot be assigned
		return
	}
	check(t, l.Assign(t.Context(), effect))
	member := model.RepoLogin{Repo: l.repo.Repo, Login: l.repo.Viewer}
	l.soon(t, "the issue is among the assigned ones", func() bool {
		return slices.Contains(known(t, fill(t, l.Client, model.Needs{Assigned: []model.RepoLogin{member}}).Assigned[member]), l.task)
	})
	effect.Undo = true
	check(t, l.Assign(t.Context(), effect))
	l.soon(t, "its timeline ends with the unassignment", func() bool {
		item := itemOf(t, l.Client, l.task)
		return item.Assignees == nil && len(item.Changes) == 2 && item.Changes[1].Kind == model.Unassigned && item.Changes[1].Actor == l.repo.Viewer
	})
}

func (l *live) recent(t *testing.T) model.Activity {
	activity, err := l.activity(t.Context(), l.repo.Repo, l.Now().Add(-time.Hour))
	check(t, err)
	return activity
}

func (l *live) comments(t *testing.T) {
	for _, edited := range []bool{false, true} {
		check(t, l.sleep(t.Context(), 2*time.Second)) // an edit shows only in whole seconds
		check(t, l.Pin(t.Context(), attempt(l.Client, l.repo.Viewer, l.task, 1), l.mark, []model.Login{l.repo.Viewer}, fmt.Sprint(l.mark, " ", edited)))
		l.soon(t, fmt.Sprint("the feed has the one comment, with edited ", edited), func() bool {
			text, err := l.text(t.Context(), l.task)
			check(t, err)
			return len(text.Posts) == 1 && slices.ContainsFunc(l.recent(t).Remarks, func(r model.Remark) bool {
				return r.ID == text.Posts[0].ID && r.Item == l.task && r.Author == l.repo.Viewer && r.Edited == edited
			})
		})
	}
}

func (l *live) blockers(t *testing.T) {
	if lacks := l.Limitations(); lacks != nil {
		t.Skip(lacks)
	}
	var m struct {
		AddBlockedBy struct{ Issue struct{ Number int } } `graphql:"addBlockedBy(input: $input)"`
	}
	type AddBlockedByInput struct {
		Issue   model.NodeID `json:"issueId"`
		Blocker model.NodeID `json:"blockingIssueId"`
	}
	check(t, l.home.mutate(t.Context(), &m, AddBlockedByInput{itemOf(t, l.Client, l.task).ID, itemOf(t, l.Client, l.before).ID}))
	blockedBy := func(count int) func() bool {
		return func() bool {
			item := itemOf(t, l.Client, l.task)
			return len(item.Blockers) == count && item.Revision.Blockers == count && !item.HiddenBlockers
		}
	}
	l.soon(t, "the list and the summary show one blocker", blockedBy(1))
	check(t, l.Close(t.Context(), l.before))
	l.soon(t, "they show none", blockedBy(0))
}

func (l *live) git(t *testing.T) git.Repo {
	return git.Repo{Dir: t.TempDir(), Server: l.Site.Server, Token: l.Token.Value}
}

func (l *live) staleLease(t *testing.T) {
	var branches [2]*statebranch.Branch
	var bases [2]*statebranch.Version
	for round := range 2 { // the first makes the branch
		for i := range branches {
			git := l.git(t)
			git.Dir = filepath.Join(git.Dir, "state.git")
			branches[i] = &statebranch.Branch{Name: l.mark + "-state", Remote: l.Site.Remote(l.repo.Repo), Git: git}
			var err error
			bases[i], err = branches[i].Read(t.Context())
			check(t, err)
		}
		won, err := branches[0].Commit(t.Context(), bases[0], statebranch.Change{Op: fmt.Sprint("won", round), At: l.Now()})
		check(t, err)
		if _, err := branches[1].Commit(t.Context(), bases[1], statebranch.Change{Op: fmt.Sprint("lost", round), At: l.Now()}); !errors.Is(err, statebranch.ErrLostRace) {
			t.Fatalf("the second push gave %v, want a lost race", err)
		}
		l.soon(t, "a poll sees the winner's commit", func() bool {
			head, err := l.Head(t.Context(), branches[0].Name)
			check(t, err)
			return head == won
		})
	}
}

func (l *live) pullRequest(t *testing.T) {
	ctx, git, branch := t.Context(), l.git(t), l.mark+"-work"
	for _, args := range [][]string{
		{"clone", "--quiet", "--depth=1", "--template=", l.Site.Remote(l.repo.Repo), "."},
		{"-c", "user.name=gh-wake", "-c", "user.email=live@gh-wake.invalid", "commit", "--quiet", "--no-gpg-sign", "--allow-empty", "-m", l.mark},
		{"push", "--quiet", "origin", "HEAD:refs/heads/" + branch},
	} {
		_, err := git.Run(ctx, nil, args...)
		check(t, err)
	}
	made, _, err := l.rest.PullRequests.Create(ctx, l.owner, l.name, &github.NewPullRequest{
		Title: &l.mark, Head: &branch, Base: &l.repo.DefaultBranch, Body: new(fmt.Sprint("Closes #", l.task.Number)),
	})
	check(t, err)
	commit := made.GetHead().GetSHA()
	_, _, err = l.rest.Repositories.CreateStatus(ctx, l.owner, l.name, commit, &github.RepoStatus{State: new("failure"), Context: &l.mark})
	check(t, err)
	l.soon(t, "it closes the issue, and has the failed check", func() bool {
		return slices.ContainsFunc(known(t, pullsOf(t, l.Client, l.repo.Repo)), func(pull model.Pull) bool {
			return slices.Contains(pull.Closes, l.task) && pull.Commit == commit && slices.Contains(pull.Failing, model.Check{Name: l.mark})
		})
	})
	l.soon(t, "the feed has its push", func() bool {
		return slices.ContainsFunc(l.recent(t).Pushes, func(push model.Push) bool {
			return push.Branch == branch && push.Commit == commit && push.Actor == l.repo.Viewer
		})
	})
	_, _, err = l.rest.PullRequests.Edit(ctx, l.owner, l.name, made.GetNumber(), &github.PullRequest{State: new("closed")})
	check(t, err)
	l.soon(t, "the issue knows that it was closed", func() bool {
		closers := itemOf(t, l.Client, l.task).Closers
		return len(closers) == 1 && closers[0].State == model.Closed
	})
}

func (l *live) board(t *testing.T) {
	ctx := t.Context()
	linked, _, err := l.candidateProjects(ctx, l.repo.Repo, model.ProjectSelector{})
	if len(linked) != 1 {
		t.Skipf("link one Project to the repository, and give the token the scope project (%v)", err)
	}
	project := linked[0]
	status := project.field(statusField)
	if cards, err := l.scan(ctx, project, ""); err != nil || slices.ContainsFunc(cards, func(card model.Card) bool { return card.Item.Repo != l.repo.Repo }) {
		t.Fatalf("the linked Project is unreadable (%v), or holds other work; link an empty one", err)
	}
	var added struct {
		Add struct{ Item struct{ ID model.NodeID } } `graphql:"addProjectV2ItemById(input: $input)"`
	}
	check(t, l.projects.mutate(ctx, &added, githubv4.AddProjectV2ItemByIdInput{ProjectID: project.ID, ContentID: itemOf(t, l.Client, l.task).ID}))
	id := added.Add.Item.ID
	card := func() model.Card {
		return known(t, fill(t, l.Client, model.Needs{Cards: []model.NodeID{id}}).Cards[id])
	}
	defer func() {
		var deleted struct {
			Delete struct{ DeletedItemID string } `graphql:"deleteProjectV2Item(input: $input)"`
		}
		check(t, l.projects.mutate(ctx, &deleted, githubv4.DeleteProjectV2ItemInput{ProjectID: project.ID, ItemID: id}))
		l.soon(t, "a deleted card reads as archived", func() bool { return card().Archived })
	}()
	// Priorities are ranked by this order, on which the schema is silent.
	if names := status.optionNames(); !slices.Equal(names, []string{"Todo", "In Progress", "Done"}) {
		t.Fatalf("the options of Status are %q; want those of a new Project, in the order of its settings", names)
	}
	check(t, l.sleep(ctx, 5*time.Second)) // the board's own workflow may set a Status first
	before, err := l.Probe(ctx, project.ID)
	check(t, err)
	to := status.Select.Options[1]
	check(t, l.Move(ctx, model.Moving{Item: l.task, Move: model.Move{Project: project.ID, Card: id, Field: status.Select.ID, To: to.ID}}))
	l.soon(t, "the card is in its new column", func() bool { return card().Status == to })
	l.soon(t, "a probe sees the move, which else waits for the timer", func() bool {
		after, err := l.Probe(ctx, project.ID)
		check(t, err)
		return after.board.After(before.board)
	})
}

func (l *live) everyRead(t *testing.T) {
	for _, trial := range l.TryReads(t.Context(), l.repo, model.Backlog{}) {
		if trial.Err != nil && (trial.Source != model.SourceProject || fault.Of(trial.Err) != fault.Denied) {
			t.Errorf("%s: %v", trial.Read, trial.Err)
		}
	}
}
