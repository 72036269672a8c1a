package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// act says who makes a change, and when.
type act struct {
	actor *account
	at    time.Time
}

func (h *hub) by(actor *account) act { return act{actor, h.now()} }

const (
	maxBodyLength  = 65536
	maxTitleLength = 256
	maxAssignees   = 10
)

func checkBody(body string) error {
	if utf8.RuneCountInString(body) > maxBodyLength {
		return subject{"IssueComment", "unprocessable", "data"}.invalid(
			"Body is too long (maximum is %d characters)", maxBodyLength)
	}
	return nil
}

func checkText(title, body string) error {
	if strings.TrimSpace(title) == "" {
		return unprocessable("Title can't be blank")
	}
	if utf8.RuneCountInString(title) > maxTitleLength {
		return unprocessable("Title is too long (maximum is %d characters)", maxTitleLength)
	}
	if utf8.RuneCountInString(body) > maxBodyLength {
		return subject{resource: "Issue", field: "body"}.invalid("body is too long (maximum is %d characters)",
			maxBodyLength)
	}
	return nil
}

func (i *issue) touch(at time.Time) { i.updatedAt = later(i.updatedAt, at) }

// insertIssue files an open issue or pull request, numbering it if need be.
func (h *hub) insertIssue(i *issue) *issue {
	r, prefix := i.repo, "I"
	if i.number == 0 {
		i.number = 1
		if len(r.issues) > 0 {
			i.number = r.issues[len(r.issues)-1].number + 1
		}
	}
	if i.pull != nil {
		r.pulls, prefix = append(r.pulls, i), "PR"
	}
	i.entity, i.state, i.updatedAt = h.register(prefix, i), stateOpen, i.createdAt
	r.issues, r.byNumber[i.number] = append(r.issues, i), i
	return i
}

func (h *hub) record(by act, i *issue, e event) {
	e.entity, e.issue, e.actor, e.at = h.register("E", &e), i, by.actor, by.at
	i.events, i.repo.events = append(i.events, &e), append(i.repo.events, &e)
	i.touch(by.at)
}

func (h *hub) createIssue(by act, r *repository, title, body string) (*issue, error) {
	if err := checkText(title, body); err != nil {
		return nil, err
	}
	return h.insertIssue(&issue{repo: r, title: title, body: body, author: by.actor, createdAt: by.at}), nil
}

// editText changes the title and the body, each unless it is nil.
func (h *hub) editText(by act, i *issue, newTitle, newBody *string) error {
	if newTitle == nil && newBody == nil {
		return nil
	}
	title, body := *cmp.Or(newTitle, &i.title), *cmp.Or(newBody, &i.body)
	if err := cmp.Or(i.requireAuthorOr(by.actor, roleWrite), checkText(title, body)); err != nil {
		return err
	}
	if title != i.title {
		h.record(by, i, event{kind: eventRenamed, from: i.title, to: title})
		i.title = title
	}
	if body != i.body {
		i.body, i.editor, i.lastEditedAt = body, by.actor, by.at
		i.touch(by.at)
		h.relink(i)
	}
	return nil
}

// setState closes or reopens on behalf of a caller.
func (h *hub) setState(by act, i *issue, state itemState, reason string) error {
	if err := i.requireAuthorOr(by.actor, roleTriage); err != nil {
		return err
	}
	switch {
	case state != stateOpen && state != stateClosed:
		return unprocessable("state must be open or closed")
	case !slices.Contains([]string{"", "COMPLETED", "NOT_PLANNED", "DUPLICATE", "REOPENED"}, reason):
		return unprocessable("state_reason must be completed, not_planned, duplicate or reopened")
	case i.state == stateMerged:
		return unprocessable("state cannot be changed. The pull request is merged.")
	case state == i.state:
		if state == stateClosed && i.pull == nil {
			i.stateReason = cmp.Or(reason, i.stateReason)
		}
		return nil
	case state == stateClosed:
		h.close(by, i, reason)
		return nil
	}
	return h.reopen(by, i)
}

func (h *hub) close(by act, i *issue, reason string) {
	i.state, i.closedAt = stateClosed, by.at
	if i.pull == nil {
		i.stateReason = cmp.Or(reason, "COMPLETED")
	}
	h.record(by, i, event{kind: eventClosed, stateReason: i.stateReason})
}

func (h *hub) reopen(by act, i *issue) error {
	if i.pull == nil {
		i.stateReason = "REOPENED"
	} else if err := i.reattachBranches(); err != nil {
		return err
	}
	i.state, i.closedAt = stateOpen, time.Time{}
	h.record(by, i, event{kind: eventReopened, stateReason: i.stateReason})
	return nil
}

func (h *hub) assign(by act, i *issue, assignee *account) {
	if !slices.Contains(i.assignees, assignee) {
		i.assignees = append(i.assignees, assignee)
		h.record(by, i, event{kind: eventAssigned, subject: assignee})
	}
}

// setAssignees silently ignores what it may not do, as GitHub's REST API does.
func (h *hub) setAssignees(by act, i *issue, wanted []*account) {
	if i.repo.roleOf(by.actor) < roleWrite {
		return
	}
	for _, current := range i.assignees {
		if !slices.Contains(wanted, current) {
			i.assignees = without(i.assignees, current)
			h.record(by, i, event{kind: eventUnassigned, subject: current})
		}
	}
	for _, a := range wanted {
		if i.repo.canBeAssigned(a) && len(i.assignees) < maxAssignees && (!a.bot || !by.actor.bot) {
			h.assign(by, i, a)
		}
	}
}

func (r *repository) label(name string) *label {
	return find(r.labels, func(l *label) bool { return strings.EqualFold(l.name, name) })
}

// labelNamed finds a label or creates it.
func (h *hub) labelNamed(r *repository, name string) *label {
	l := r.label(name)
	if l == nil {
		l = &label{name: name, color: "ededed"}
		l.entity = h.register("LA", l)
		r.labels = append(r.labels, l)
	}
	return l
}

func (h *hub) addLabel(by act, i *issue, l *label) {
	if !slices.Contains(i.labels, l) {
		i.labels = append(i.labels, l)
		h.record(by, i, event{kind: eventLabeled, label: l})
	}
}

func (h *hub) setLabels(by act, i *issue, wanted []*label) {
	for _, current := range i.labels {
		if !slices.Contains(wanted, current) {
			i.labels = without(i.labels, current)
			h.record(by, i, event{kind: eventUnlabeled, label: current})
		}
	}
	for _, l := range wanted {
		h.addLabel(by, i, l)
	}
}

func (i *issue) hasLabel(name string) bool { return slices.Contains(i.labels, i.repo.label(name)) }

func (i *issue) isAssignedTo(login string) bool {
	return slices.ContainsFunc(i.assignees, func(a *account) bool { return login == "*" || a.is(login) })
}

// milestoneNamed finds a milestone or creates it.
func (h *hub) milestoneNamed(r *repository, title string, at time.Time) *milestone {
	m := find(r.milestones, func(m *milestone) bool { return m.title == title })
	if m == nil {
		m = &milestone{repo: r, number: len(r.milestones) + 1, title: title, state: stateOpen, createdAt: at}
		m.entity = h.register("MI", m)
		r.milestones = append(r.milestones, m)
	}
	return m
}

func (r *repository) milestone(number int) *milestone {
	return find(r.milestones, func(m *milestone) bool { return m.number == number })
}

func (m *milestone) issues() []*issue {
	return filter(m.repo.issues, func(i *issue) bool { return i.milestone == m })
}

func isOpen(i *issue) bool  { return i.state == stateOpen }
func isIssue(i *issue) bool { return i.pull == nil }

func checkComment(body string) error {
	if strings.TrimSpace(body) == "" {
		return unprocessable("Body can't be blank")
	}
	return checkBody(body)
}

func (h *hub) insertComment(by act, i *issue, body string) *comment {
	c := &comment{issue: i, author: by.actor, body: body, createdAt: by.at, updatedAt: by.at}
	c.entity = h.register("IC", c)
	i.comments, i.repo.comments = append(i.comments, c), append(i.repo.comments, c)
	i.touch(by.at)
	return c
}

func (c *comment) requireEditor(a *account) error {
	if a == c.author {
		return nil
	}
	return c.issue.repo.require(a, roleWrite)
}

func (c *comment) edit(by act, body string) error {
	if err := cmp.Or(c.requireEditor(by.actor), checkComment(body)); err != nil {
		return err
	}
	c.body, c.editor, c.updatedAt = body, by.actor, by.at
	c.issue.touch(by.at)
	return nil
}
