package ghsource

import (
	"context"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
)

// Trial is how one kind of read went.
type Trial struct {
	Read   string
	Source model.BacklogSource // set if only that source needs it
	Lacks  string              // what there was none of, so that it was not sent
	Err    error
}

type trialRun struct {
	*Client
	repo   model.Repo
	trials []Trial
}

// TryReads sends every kind of read once, whatever the config needs, and goes
// on past failures. inUse is the backlog, as far as it is known.
func (c *Client) TryReads(ctx context.Context, home model.Home, inUse model.Backlog) []Trial {
	r := &trialRun{Client: c, repo: home.Repo}
	issues, err := c.openIssues(ctx, r.repo)
	r.note("open issues", model.SourceIssues, err)
	r.tryMilestones(ctx)
	r.tryBoard(ctx, inUse)
	r.tryDetails(ctx, slices.Concat(inUse.Cards, issues.Cards))

	member := model.RepoLogin{Repo: r.repo, Login: home.Viewer}
	_, err = c.assigned(ctx, []model.RepoLogin{member})
	r.note("assigned issues", "", err)
	_, err = c.isWriter(ctx, member)
	r.note("permissions", "", err)
	_, err = c.activity(ctx, r.repo, c.Now().Add(-time.Hour))
	r.note("activity", "", err)
	_, err = c.releases(ctx, r.repo)
	r.note("releases", "", err)
	_, _, err = c.WorkflowFiles(ctx, r.repo)
	r.note("workflows", "", err)
	_, err = c.Probe(ctx, "")
	r.note("changes", "", err)
	_, err = c.Head(ctx, c.StateBranch)
	r.note("the state branch's head", "", err)
	return r.trials
}

func (r *trialRun) note(read string, source model.BacklogSource, err error) {
	r.trials = append(r.trials, Trial{Read: read, Source: source, Err: err})
}

func (r *trialRun) skip(lacks string, reads ...string) {
	for _, read := range reads {
		r.trials = append(r.trials, Trial{Read: read, Lacks: lacks})
	}
}

func (r *trialRun) tryMilestones(ctx context.Context) {
	open, _, err := r.openMilestones(ctx, r.repo)
	r.note("milestones", model.SourceMilestone, err)
	if len(open) == 0 {
		r.skip("milestone", "a milestone's issues")
		return
	}
	_, err = r.milestoneIssues(ctx, r.repo, open[0])
	r.note("a milestone's issues", model.SourceMilestone, err)
}

func (r *trialRun) tryBoard(ctx context.Context, board model.Backlog) {
	linked, _, err := r.candidateProjects(ctx, r.repo, model.ProjectSelector{})
	r.note("linked Projects", model.SourceProject, err)
	// A number that names no Project tries the query just as well.
	_, _, err = r.candidateProjects(ctx, r.repo, model.ProjectSelector{Number: 1})
	r.note("a Project by number", model.SourceProject, err)
	switch err = nil; {
	case board.Project != "": // it has just been scanned
	case len(linked) > 0:
		board.Project = linked[0].ID
		board.Cards, err = r.scan(ctx, linked[0], "")
	default:
		r.skip("board", "a board", "a board's changes", "cards")
		return
	}
	r.note("a board", model.SourceProject, err)
	_, err = r.Probe(ctx, board.Project)
	r.note("a board's changes", model.SourceProject, err)
	i := slices.IndexFunc(board.Cards, func(card model.Card) bool { return card.ID != "" })
	if i < 0 {
		r.skip("card", "cards")
		return
	}
	_, err = r.cards(ctx, []model.NodeID{board.Cards[i].ID})
	r.note("cards", model.SourceProject, err)
}

func (r *trialRun) tryDetails(ctx context.Context, cards []model.Card) {
	pulls, err := r.pulls(ctx, r.repo)
	r.note("pull requests", "", err)
	var refs []model.Ref
	if len(pulls) > 0 {
		refs = append(refs, pulls[0].Ref)
	}
	if i := slices.IndexFunc(cards,
		func(card model.Card) bool { return card.Open && r.isHome(card.Item.Repo) }); i >= 0 {
		refs = append(refs, model.Ref{Repo: r.repo, Number: cards[i].Item.Number})
	}
	if len(refs) == 0 {
		r.skip("open item", "items", "texts", "sub-issues", "checks", "conflicts")
		return
	}
	r.mu.Lock()
	delete(r.ids, refs[0]) // so that it is looked up by number
	r.mu.Unlock()
	items, err := r.items(ctx, refs)
	r.note("items", "", err)
	_, err = r.text(ctx, refs[0])
	r.note("texts", "", err)
	_, err = r.subIssues(ctx, refs[:1])
	r.note("sub-issues", "", err)
	if len(items) == 0 || items[0].ID == "" {
		r.skip("readable item", "checks", "conflicts")
		return
	}
	_, err = r.home.failures(ctx, []model.NodeID{items[0].ID})
	r.note("checks", "", err)
	_, err = r.home.conflicts(ctx, []model.NodeID{items[0].ID})
	r.note("conflicts", "", err)
}
