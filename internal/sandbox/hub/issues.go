package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/gh-wake/internal/sandbox/lists"
)

const (
	maxBodyLength  = 65536
	maxTitleLength = 256
	maxAssignees   = 10
)

func checkBody(body string) error {
	if utf8.RuneCountInString(body) > maxBodyLength {
		return Detail{Resource: "IssueComment", Code: "unprocessable", Field: "data"}.Invalid(
			"Body is too long (maximum is %d characters)", maxBodyLength)
	}
	return nil
}

func checkText(title, body string) error {
	if strings.TrimSpace(title) == "" {
		return Unprocessable("Title can't be blank")
	}
	if utf8.RuneCountInString(title) > maxTitleLength {
		return Unprocessable("Title is too long (maximum is %d characters)", maxTitleLength)
	}
	if utf8.RuneCountInString(body) > maxBodyLength {
		return Detail{Resource: "Issue", Field: "body"}.Invalid("body is too long (maximum is %d characters)",
			maxBodyLength)
	}
	return nil
}

// insertIssue files an open issue or pull request, numbering it if need be.
func (r *Repository) insertIssue(by Act, i *Issue, body string) *Issue {
	if i.Number == 0 {
		i.Number = 1
		if len(r.Issues) > 0 {
			i.Number += lists.Last(r.Issues).Number
		}
	}
	prefix, folder := "I", "issues"
	if i.Pull != nil {
		i.Pull.Issue, prefix, folder = i, "PR", "pull"
		lists.Add(&r.pulls, i.Pull)
	}
	r.ByNumber[i.Number] = Insert(by, r, &r.Issues, prefix, i)
	i.State, i.Body, i.URL = Open, body, fmt.Sprintf("%s/%s/%d", r.URL, folder, i.Number)
	return i
}

func (i *Issue) addToTimeline(n Node) {
	lists.Add(&i.Timeline, n)
	i.Touch(CreatedAt(n))
}

func (i *Issue) record(by Act, e Event) {
	e.Issue = i
	lists.Add(&i.Events, Insert(by, i.Repo, &i.Repo.Events, "E", &e))
	i.addToTimeline(&e)
}

func (r *Repository) CreateIssue(by Act, title, body string) (*Issue, error) {
	if err := checkText(title, body); err != nil {
		return nil, err
	}
	return r.insertIssue(by, &Issue{Title: title}, body), nil
}

func (p *Post) edit(by Act, body string) {
	p.Body, p.Editor, p.EditedAt = body, by.Actor, by.At
	p.Touch(by.At)
}

// EditText changes the title and the body, each unless it is nil.
func (i *Issue) EditText(by Act, newTitle, newBody *string) error {
	if newTitle == nil && newBody == nil {
		return nil
	}
	title, body := *cmp.Or(newTitle, &i.Title), *cmp.Or(newBody, &i.Body)
	if err := cmp.Or(i.RequireAuthorOr(by.Actor, RoleWrite), checkText(title, body)); err != nil {
		return err
	}
	if title != i.Title {
		i.record(by, Event{Kind: EventRenamed, From: i.Title, To: title})
		i.Title = title
	}
	if body != i.Body {
		i.edit(by, body)
		if i.Pull != nil {
			i.Pull.relink(by)
		}
	}
	return nil
}

// SetState closes or reopens on behalf of a caller.
func (i *Issue) SetState(by Act, state State, reason string) error {
	if err := i.RequireAuthorOr(by.Actor, RoleTriage); err != nil {
		return err
	}
	switch {
	case !lists.IsOneOf(state, Open, Closed):
		return Unprocessable("state must be open or closed")
	case !lists.IsOneOf(reason, "", "COMPLETED", "NOT_PLANNED", "DUPLICATE", "REOPENED"):
		return Unprocessable("state_reason must be completed, not_planned, duplicate or reopened")
	case i.State == Merged:
		return Unprocessable("state cannot be changed. The pull request is merged.")
	case state == i.State:
		if state == Closed && i.Pull == nil {
			i.StateReason = cmp.Or(reason, i.StateReason)
		}
	case state == Closed:
		i.close(by, reason)
	default:
		return i.reopen(by)
	}
	return nil
}

func (i *Issue) close(by Act, reason string) {
	i.State, i.ClosedAt = Closed, by.At
	if i.Pull == nil {
		i.StateReason = cmp.Or(reason, "COMPLETED")
	}
	i.record(by, Event{Kind: EventClosed, StateReason: i.StateReason})
}

func (i *Issue) reopen(by Act) error {
	if i.Pull == nil {
		i.StateReason = "REOPENED"
	} else if err := i.Pull.reattachBranches(); err != nil {
		return err
	}
	i.State, i.ClosedAt = Open, time.Time{}
	i.record(by, Event{Kind: EventReopened, StateReason: i.StateReason})
	return nil
}

func (i *Issue) assign(by Act, assignee *Account) {
	if lists.Include(&i.Assignees, assignee) {
		i.record(by, Event{Kind: EventAssigned, Subject: assignee})
	}
}

// SetAssignees silently ignores what it may not do, as GitHub's REST API does.
func (i *Issue) SetAssignees(by Act, wanted []*Account) {
	if i.Repo.RoleOf(by.Actor) < RoleWrite {
		return
	}
	for _, current := range lists.Difference(i.Assignees, wanted) {
		lists.Remove(&i.Assignees, current)
		i.record(by, Event{Kind: EventUnassigned, Subject: current})
	}
	for _, a := range wanted {
		if i.Repo.CanBeAssigned(a) && len(i.Assignees) < maxAssignees && (!a.Bot || !by.Actor.Bot) {
			i.assign(by, a)
		}
	}
}

func (r *Repository) Label(name string) *Label {
	return lists.Find(r.Labels, func(l *Label) bool { return strings.EqualFold(l.Name, name) })
}

// LabelNamed finds a label or creates it.
func (r *Repository) LabelNamed(by Act, name string) *Label {
	if known := r.Label(name); known != nil {
		return known
	}
	return Insert(by, r, &r.Labels, "LA", &Label{Name: name, Color: "ededed"})
}

func (i *Issue) addLabel(by Act, l *Label) {
	if lists.Include(&i.Labels, l) {
		i.record(by, Event{Kind: EventLabeled, Label: l})
	}
}

func (i *Issue) SetLabels(by Act, wanted []*Label) {
	for _, current := range lists.Difference(i.Labels, wanted) {
		lists.Remove(&i.Labels, current)
		i.record(by, Event{Kind: EventUnlabeled, Label: current})
	}
	for _, l := range wanted {
		i.addLabel(by, l)
	}
}

func (i *Issue) HasLabel(name string) bool { return slices.Contains(i.Labels, i.Repo.Label(name)) }

// HasAssignee takes a login, "*" for any, or "" for no filter.
func (i *Issue) HasAssignee(login string) bool {
	return login == "" || slices.ContainsFunc(i.Assignees, func(a *Account) bool { return login == "*" || a.Is(login) })
}

// InMilestone takes a number, "*" for any, "none", or "" for no filter.
func (i *Issue) InMilestone(wanted string) bool {
	if i.Milestone == nil {
		return lists.IsOneOf(wanted, "", "none")
	}
	return lists.IsOneOf(wanted, "", "*", strconv.Itoa(i.Milestone.Number))
}

func (r *Repository) MilestoneTitled(title string) *Milestone {
	return lists.Find(r.Milestones, func(m *Milestone) bool { return m.Title == title })
}

// MilestoneNamed finds a milestone or creates it.
func (r *Repository) MilestoneNamed(by Act, title string) *Milestone {
	if known := r.MilestoneTitled(title); known != nil {
		return known
	}
	return Insert(by, r, &r.Milestones, "MI", &Milestone{Number: len(r.Milestones) + 1, Title: title, State: Open})
}

func (r *Repository) Milestone(number int) *Milestone {
	return lists.Find(r.Milestones, func(m *Milestone) bool { return m.Number == number })
}

func (m *Milestone) Issues() []*Issue {
	return lists.Filter(m.Repo.Issues, func(i *Issue) bool { return i.Milestone == m })
}

func IsOpen(i *Issue) bool { return i.State == Open }

func IsIssue(i *Issue) bool { return i.Pull == nil }

func IsPull(i *Issue) bool { return i.Pull != nil }

func CheckComment(body string) error {
	if strings.TrimSpace(body) == "" {
		return Unprocessable("Body can't be blank")
	}
	return checkBody(body)
}

func (i *Issue) InsertComment(by Act, body string) *Comment {
	c := Insert(by, i.Repo, &i.Repo.Comments, "IC", &Comment{Issue: i})
	c.setBody(body)
	lists.Add(&i.Comments, c)
	i.addToTimeline(c)
	return c
}

func (c *Comment) setBody(body string) {
	c.Body, c.URL = body, fmt.Sprintf("%s#issuecomment-%d", c.Issue.URL, c.ID)
}

func (c *Comment) EditComment(by Act, body string) error {
	if err := cmp.Or(c.RequireAuthorOr(by.Actor, RoleWrite), CheckComment(body)); err != nil {
		return err
	}
	c.edit(by, body)
	c.Issue.Touch(by.At)
	return nil
}

func (c *Comment) Delete(by Act) error {
	if err := c.RequireAuthorOr(by.Actor, RoleWrite); err != nil {
		return err
	}
	lists.Remove(&c.Repo.Comments, c)
	lists.Remove(&c.Issue.Comments, c)
	lists.Remove(&c.Issue.Timeline, Node(c))
	delete(by.Nodes, c.NodeID)
	return nil
}

func (i *Issue) RESTState() string {
	if IsOpen(i) {
		return "open"
	}
	return "closed"
}

func (m *Milestone) RESTState() string { return strings.ToLower(string(m.State)) }
