package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

const maxBlockers = 10

// FileIssue opens an issue beside an agent's item. Nobody is given it until a person vouches for it.
type FileIssue struct {
	Agent     model.Name
	Item      model.Ref
	Pulse     model.PulseID
	Title     string
	Body      string
	SubIssue  bool        // of Item
	BlockedBy []model.Ref // what the new issue waits for
}

func (c FileIssue) check() error {
	if len(c.BlockedBy) > maxBlockers {
		return fault.Misused.Errorf("a new issue has at most %s; leave some out", prose.Plural(maxBlockers, "blocker"))
	}
	return cmp.Or(model.CheckTitle(c.Title), model.CheckText("the title", c.Title, publish.MaxCommentBytes, true),
		model.CheckText("the text", c.Body, publish.MaxCommentBytes, false))
}

func (c FileIssue) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := publish.SpeakOn(d.Ledger, c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	issue := model.NewIssue{
		Title: publish.FitTitle(c.Title), Text: publish.FitToPost(d.World, c.Body, model.MaxTextBytes),
	}
	if c.SubIssue {
		// A pull request has no sub-issues, so its issue stands for it.
		issue.Parent = cmp.Or(d.Record(s.Lock.Item).Issue, s.Lock.Item)
		err = checkRelative(d.World, issue.Parent, s.Lock.Item.Repo, "a parent")
	}
	for _, blocker := range c.BlockedBy {
		if blocker = d.Spelled(blocker); !slices.Contains(issue.BlockedBy, blocker) {
			issue.BlockedBy = append(issue.BlockedBy, blocker)
			err = cmp.Or(err, checkRelative(d.World, blocker, s.Lock.Item.Repo, "a blocker"))
		}
	}
	if c.SubIssue && slices.Contains(issue.BlockedBy, issue.Parent) {
		return fault.Misused.Errorf("%s would wait for its new sub-issue, and that for it; leave one of the two out",
			issue.Parent)
	}
	issue.Planned = c.SubIssue && publish.Plans(d.World, s.Name, s.Lock)
	if issue.Planned {
		err = cmp.Or(err, publish.PlanFull(d.World, s.Lock.Item))
	} else {
		err = cmp.Or(err, publish.CountPost(d.Ledger, &s, &s.Used.Issues, publish.MaxTurnIssues, "issue"))
	}
	if err != nil {
		return err
	}
	d.Enqueue(s.Lock.Item, s.Name, issue)
	return nil
}

// checkRelative keeps an agent from learning of, or writing to, a repository that is not its work.
func checkRelative(w *world.World, ref model.Ref, repo model.Repo, role string) error {
	if ref.Repo != repo && ref.Repo != w.Home {
		return fault.Denied.Errorf("%s is in another repository, and so cannot be %s; name it in the text instead",
			ref, role)
	}
	switch item, known := w.Item(ref); {
	case !known:
		return w.Unreadable(ref.String())
	case item.State == model.Missing:
		return fault.Misused.Errorf("%s does not exist, and so cannot be %s; check the number", ref, role)
	case item.IsPull:
		return fault.Misused.Errorf("%s is a pull request, and only an issue can be %s; name it in the text instead",
			ref, role)
	}
	return nil
}
