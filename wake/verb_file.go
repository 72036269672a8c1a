package wake

import (
	"cmp"
	"slices"
)

const maxBlockers = 10

// FileIssue opens an issue beside an agent's item. Nobody is given it until a person vouches for it.
type FileIssue struct {
	Agent     Name
	Item      Ref
	Pulse     PulseID
	Title     string
	Body      string
	SubIssue  bool  // of Item
	BlockedBy []Ref // what the new issue waits for
}

// NewIssue is the [Message] of [FileIssue]. It goes to the repository of the write's item.
type NewIssue struct {
	Title     string `json:"title"`
	Text      string `json:"text,omitempty"`
	Parent    Ref    `json:"parent,omitzero"`
	BlockedBy []Ref  `json:"blockedBy,omitempty"`
}

func (c FileIssue) check() error {
	if len(c.BlockedBy) > maxBlockers {
		return Misused.Errorf("a new issue has at most %s; leave some out", plural(maxBlockers, "blocker"))
	}
	return cmp.Or(checkTitle(c.Title), checkText("the title", c.Title, maxCommentBytes, true), checkText("the text", c.Body, maxCommentBytes, false))
}

func (c FileIssue) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := d.speakOn(c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	issue := NewIssue{Title: fitTitle(c.Title), Text: d.fitToPost(c.Body, maxTextBytes)}
	if c.SubIssue {
		// A pull request has no sub-issues, so its issue stands for it.
		issue.Parent = cmp.Or(d.state.Work[Lock{Item: s.lock.Item}].Issue, s.lock.Item)
		err = d.checkRelative(issue.Parent, s.lock.Item.Repo, "a parent")
	}
	for _, blocker := range c.BlockedBy {
		if blocker = d.spelled(blocker); !slices.Contains(issue.BlockedBy, blocker) {
			issue.BlockedBy, err = append(issue.BlockedBy, blocker), cmp.Or(err, d.checkRelative(blocker, s.lock.Item.Repo, "a blocker"))
		}
	}
	if c.SubIssue && slices.Contains(issue.BlockedBy, issue.Parent) {
		return Misused.Errorf("%s would wait for its new sub-issue, and that for it; leave one of the two out", issue.Parent)
	}
	if err = cmp.Or(err, d.use(&s, &s.used.Issues, maxTurnIssues, "issue")); err != nil {
		return err
	}
	d.enqueue(s.lock.Item, s.Name, issue)
	return nil
}

// checkRelative keeps an agent from learning of, or writing to, a repository that is not its work.
func (d *decision) checkRelative(ref Ref, repo Repo, role string) error {
	if ref.Repo != repo && ref.Repo != d.home {
		return Denied.Errorf("%s is in another repository, and so cannot be %s; name it in the text instead", ref, role)
	}
	switch item, known := d.item(ref); {
	case !known:
		return d.unreadable(ref.String())
	case item.State == Missing:
		return Misused.Errorf("%s does not exist, and so cannot be %s; check the number", ref, role)
	case item.IsPull:
		return Misused.Errorf("%s is a pull request, and only an issue can be %s; name it in the text instead", ref, role)
	}
	return nil
}

func (NewIssue) kind() messageKind       { return "issue" }
func (NewIssue) describe(w Write) string { return "an issue that " + string(w.Agent) + " filed" }

// arrived sets the issue aside. It has a writer's login for its author, and would otherwise pass for a person's.
func (NewIssue) arrived(d *decision, w Write, receipt Sent) {
	work := d.work(Lock{Item: receipt.Made})
	if work.Opened {
		return // an earlier attempt got this far
	}
	work.Opened, work.EndedAt = true, d.Now
	work.Parked = &Parking{
		Reason: string(w.Agent) + " filed it while working on " + w.Item.String() + ", and no person has vouched for it",
		Since:  Moment{At: w.At.Add(-2 * clockSlack)}, Awaits: WaitFiled,
	}
	d.putWork(work)
	d.log(Event{Type: EventFiled, Agent: w.Agent, Item: receipt.Made, Detail: w.Item.String()})
}

// beingFiled keeps an issue out of every queue between its making and its receipt.
func (d *decision) beingFiled(item Item) obstacle {
	if !d.state.Work[Lock{Item: item.Ref}].Opened && waitsInOutbox(d, func(w Write, issue NewIssue) bool {
		return w.Item.Repo == item.Ref.Repo && OneLine(item.Title) == issue.Title && !item.CreatedAt.Before(w.At.Add(-clockSlack))
	}) {
		return because(ExcludedWaiting, "was just filed by an agent, and no person has vouched for it")
	}
	return obstacle{}
}
