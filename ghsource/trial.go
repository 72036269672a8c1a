package ghsource

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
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
	source model.BacklogSource // the only one that needs the reads that are being tried, if any
	trials []Trial
}

// TryReads sends every kind of read once, whatever the config needs, and goes
// on past failures. inUse is the backlog, as far as it is known.
func (c *Client) TryReads(ctx context.Context, home model.Home, inUse model.Backlog) []Trial {
	r := &trialRun{Client: c, repo: home.Repo, source: model.SourceIssues}
	issues, err := c.openIssues(ctx, r.repo)
	r.note("open issues", err)
	r.source = model.SourceMilestone
	r.tryMilestones(ctx)
	r.source = model.SourceProject
	r.tryBoard(ctx, inUse)
	r.source = ""
	r.tryDetails(ctx, slices.Concat(inUse.Cards, issues.Cards))

	member := model.RepoLogin{Repo: r.repo, Login: home.Viewer}
	r.note("assigned issues", errOf(c.assigned(ctx, []model.RepoLogin{member})))
	r.note("permissions", errOf(c.isWriter(ctx, member)))
	r.note("activity", errOf(c.activity(ctx, r.repo, c.Now().Add(-time.Hour))))
	r.note("a branch's pushes", errOf(c.pushesTo(ctx, r.repo, home.DefaultBranch)))
	r.note("review bots", errOf(c.ReviewBots(ctx)))
	r.note("releases", errOf(c.releases(ctx, r.repo)))
	_, _, err = c.WorkflowFiles(ctx, r.repo)
	r.note("workflows", err)
	r.note("a branch's checks", errOf(c.Health(ctx, r.repo, home.DefaultBranch)))
	r.note("the rules of merging", errOf(c.mergeRules(ctx, home.DefaultBranch)))
	// A number that names no pull request tries the query just as well.
	r.note("whether a pull request can merge", errOf(c.mergeState(ctx, model.Ref{Repo: r.repo, Number: 1})))
	r.note("the repository's name", errOf(c.NameOf(ctx, r.repo)))
	r.note("changes", errOf(c.Probe(ctx, "")))
	r.note("the state branch's head", errOf(c.Head(ctx, c.StateBranch)))
	return r.trials
}

func (r *trialRun) note(read string, err error) {
	r.trials = append(r.trials, Trial{Read: read, Source: r.source, Err: err})
}

func (r *trialRun) skip(lacks string, reads ...string) {
	for _, read := range reads {
		r.trials = append(r.trials, Trial{Read: read, Lacks: lacks})
	}
}

func (r *trialRun) tryMilestones(ctx context.Context) {
	open, _, err := r.openMilestones(ctx, r.repo)
	if r.note("milestones", err); len(open) == 0 {
		r.skip("milestone", "a milestone's issues")
	} else {
		r.note("a milestone's issues", errOf(r.milestoneIssues(ctx, r.repo, open[0].Candidate)))
	}
}

func (r *trialRun) tryBoard(ctx context.Context, board model.Backlog) {
	linked, _, err := r.candidateProjects(ctx, r.repo, model.ProjectSelector{})
	r.note("linked Projects", err)
	// A number that names no Project tries the query just as well.
	_, _, err = r.candidateProjects(ctx, r.repo, model.ProjectSelector{Number: 1})
	r.note("a Project by number", err)
	switch err = nil; {
	case board.Project != "": // it has just been scanned
	case len(linked) > 0:
		board.Project = linked[0].ID
		board.Cards, err = r.scan(ctx, linked[0], "")
	default:
		r.skip("board", "a board", "a board's changes", "cards")
		return
	}
	r.note("a board", cmp.Or(err, errOf(r.lacksCards(ctx, board.Project, nil))))
	r.note("a board's changes", errOf(r.Probe(ctx, board.Project)))
	if card, found := list.Find(board.Cards, func(card model.Card) bool { return card.ItemID != "" }); found {
		r.note("an issue's boards", errOf(r.onBoards(ctx, []model.Card{card}, []project{})))
	}
	if card, found := list.Find(board.Cards, func(card model.Card) bool { return card.ID != "" }); found {
		r.note("cards", errOf(r.cards(ctx, []model.NodeID{card.ID})))
	} else {
		r.skip("card", "cards")
	}
}

func (r *trialRun) tryDetails(ctx context.Context, cards []model.Card) {
	pulls, err := r.pulls(ctx, r.repo)
	r.note("pull requests", err)
	var refs []model.Ref
	if len(pulls) > 0 {
		refs = append(refs, pulls[0].Ref)
	}
	if card, found := list.Find(cards, func(c model.Card) bool { return c.Open && r.isHome(c.Item.Repo) }); found {
		refs = append(refs, model.Ref{Repo: r.repo, Number: card.Item.Number})
	}
	if len(refs) == 0 {
		r.skip("open item", "items", "texts", "sub-issues", "named blockers", "an epic's issues",
			"checks", "conflicts")
		return
	}
	r.ids.set(refs[0], "") // so that it is looked up by number
	items, err := r.items(ctx, refs)
	r.note("items", err)
	r.note("texts", errOf(r.text(ctx, refs[0])))
	r.note("sub-issues", errOf(r.subIssues(ctx, refs[:1])))
	r.note("named blockers", r.readBlockers(ctx, refs[:1], map[model.Ref]model.Item{}))
	if len(items) == 0 || items[0].ID == "" {
		r.skip("readable item", "an epic's issues", "checks", "conflicts")
		return
	}
	ids := []model.NodeID{items[0].ID}
	r.note("an epic's issues", errOf(r.unseenSubIssues(ctx, []model.Card{{ItemID: ids[0]}}, nil)))
	r.note("checks", errOf(r.home.allChecks(ctx, ids[0])))
	r.note("conflicts", errOf(r.home.conflicts(ctx, ids)))
}
