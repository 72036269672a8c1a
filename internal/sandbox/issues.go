package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxBodyLength  = 65536
	maxTitleLength = 256
	maxAssignees   = 10
)

func checkBody(body string) error {
	if utf8.RuneCountInString(body) > maxBodyLength {
		return errorDetail{Resource: "IssueComment", Code: "unprocessable", Field: "data"}.invalid(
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
		return errorDetail{Resource: "Issue", Field: "body"}.invalid("body is too long (maximum is %d characters)",
			maxBodyLength)
	}
	return nil
}

// insertIssue files an open issue or pull request, numbering it if need be.
func (by act) insertIssue(r *repository, i *issue, body string) *issue {
	if i.number == 0 {
		i.number = 1
		if len(r.issues) > 0 {
			i.number += last(r.issues).number
		}
	}
	prefix, folder := "I", "issues"
	if i.pull != nil {
		r.pulls, prefix, folder = append(r.pulls, i), "PR", "pull"
	}
	r.byNumber[i.number] = insert(by, r, &r.issues, prefix, i)
	i.state, i.body, i.url = stateOpen, body, fmt.Sprintf("%s/%s/%d", r.url, folder, i.number)
	return i
}

// timelineItem is an event, a comment or a review, with the name by which GraphQL filters for its kind.
type timelineItem struct {
	node
	filter string
}

func (i *issue) addToTimeline(n node, filter string) {
	add(&i.timeline, timelineItem{n, filter})
	i.touch(createdAt(n))
}

func (by act) record(i *issue, e event) {
	e.issue = i
	add(&i.events, insert(by, i.repo, &i.repo.events, "E", &e))
	i.addToTimeline(&e, eventTypes[e.kind].filter)
}

func (by act) createIssue(r *repository, title, body string) (*issue, error) {
	if err := checkText(title, body); err != nil {
		return nil, err
	}
	return by.insertIssue(r, &issue{title: title}, body), nil
}

func (p *post) edit(by act, body string) {
	p.body, p.editor, p.editedAt = body, by.actor, by.at
	p.touch(by.at)
}

// editText changes the title and the body, each unless it is nil.
func (by act) editText(i *issue, newTitle, newBody *string) error {
	if newTitle == nil && newBody == nil {
		return nil
	}
	title, body := *cmp.Or(newTitle, &i.title), *cmp.Or(newBody, &i.body)
	if err := cmp.Or(i.requireAuthorOr(by.actor, roleWrite), checkText(title, body)); err != nil {
		return err
	}
	if title != i.title {
		by.record(i, event{kind: eventRenamed, from: i.title, to: title})
		i.title = title
	}
	if body != i.body {
		i.edit(by, body)
		by.relink(i)
	}
	return nil
}

// setState closes or reopens on behalf of a caller.
func (by act) setState(i *issue, state itemState, reason string) error {
	if err := i.requireAuthorOr(by.actor, roleTriage); err != nil {
		return err
	}
	switch {
	case !isOneOf(state, stateOpen, stateClosed):
		return unprocessable("state must be open or closed")
	case !isOneOf(reason, "", "COMPLETED", "NOT_PLANNED", "DUPLICATE", "REOPENED"):
		return unprocessable("state_reason must be completed, not_planned, duplicate or reopened")
	case i.state == stateMerged:
		return unprocessable("state cannot be changed. The pull request is merged.")
	case state == i.state:
		if state == stateClosed && i.pull == nil {
			i.stateReason = cmp.Or(reason, i.stateReason)
		}
	case state == stateClosed:
		by.close(i, reason)
	default:
		return by.reopen(i)
	}
	return nil
}

func (by act) close(i *issue, reason string) {
	i.state, i.closedAt = stateClosed, by.at
	if i.pull == nil {
		i.stateReason = cmp.Or(reason, "COMPLETED")
	}
	by.record(i, event{kind: eventClosed, stateReason: i.stateReason})
}

func (by act) reopen(i *issue) error {
	if i.pull == nil {
		i.stateReason = "REOPENED"
	} else if err := i.reattachBranches(); err != nil {
		return err
	}
	i.state, i.closedAt = stateOpen, time.Time{}
	by.record(i, event{kind: eventReopened, stateReason: i.stateReason})
	return nil
}

func (by act) assign(i *issue, assignee *account) {
	if include(&i.assignees, assignee) {
		by.record(i, event{kind: eventAssigned, subject: assignee})
	}
}

// setAssignees silently ignores what it may not do, as GitHub's REST API does.
func (by act) setAssignees(i *issue, wanted []*account) {
	if i.repo.roleOf(by.actor) < roleWrite {
		return
	}
	for _, current := range difference(i.assignees, wanted) {
		remove(&i.assignees, current)
		by.record(i, event{kind: eventUnassigned, subject: current})
	}
	for _, a := range wanted {
		if i.repo.canBeAssigned(a) && len(i.assignees) < maxAssignees && (!a.bot || !by.actor.bot) {
			by.assign(i, a)
		}
	}
}

func (r *repository) label(name string) *label {
	return find(r.labels, func(l *label) bool { return strings.EqualFold(l.name, name) })
}

// labelNamed finds a label or creates it.
func (by act) labelNamed(r *repository, name string) *label {
	if known := r.label(name); known != nil {
		return known
	}
	return insert(by, r, &r.labels, "LA", &label{name: name, color: "ededed"})
}

func (by act) addLabel(i *issue, l *label) {
	if include(&i.labels, l) {
		by.record(i, event{kind: eventLabeled, label: l})
	}
}

func (by act) setLabels(i *issue, wanted []*label) {
	for _, current := range difference(i.labels, wanted) {
		remove(&i.labels, current)
		by.record(i, event{kind: eventUnlabeled, label: current})
	}
	for _, l := range wanted {
		by.addLabel(i, l)
	}
}

func (i *issue) hasLabel(name string) bool { return slices.Contains(i.labels, i.repo.label(name)) }

// hasAssignee takes a login, "*" for any, or "" for no filter.
func (i *issue) hasAssignee(login string) bool {
	return login == "" || slices.ContainsFunc(i.assignees, func(a *account) bool { return login == "*" || a.is(login) })
}

// inMilestone takes a number, "*" for any, "none", or "" for no filter.
func (i *issue) inMilestone(wanted string) bool {
	if i.milestone == nil {
		return isOneOf(wanted, "", "none")
	}
	return isOneOf(wanted, "", "*", strconv.Itoa(i.milestone.number))
}

func (r *repository) milestoneTitled(title string) *milestone {
	return find(r.milestones, func(m *milestone) bool { return m.title == title })
}

// milestoneNamed finds a milestone or creates it.
func (by act) milestoneNamed(r *repository, title string) *milestone {
	if known := r.milestoneTitled(title); known != nil {
		return known
	}
	return insert(by, r, &r.milestones, "MI", &milestone{number: len(r.milestones) + 1, title: title, state: stateOpen})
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

func (by act) insertComment(i *issue, body string) *comment {
	c := insert(by, i.repo, &i.repo.comments, "IC", &comment{issue: i})
	c.setBody(body)
	add(&i.comments, c)
	i.addToTimeline(c, commentFilter)
	return c
}

func (c *comment) setBody(body string) {
	c.body, c.url = body, fmt.Sprintf("%s#issuecomment-%d", c.issue.url, c.id)
}

func (by act) editComment(c *comment, body string) error {
	if err := cmp.Or(c.requireAuthorOr(by.actor, roleWrite), checkComment(body)); err != nil {
		return err
	}
	c.edit(by, body)
	c.issue.touch(by.at)
	return nil
}
