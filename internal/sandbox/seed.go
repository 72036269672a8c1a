package sandbox

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	day        = 24 * time.Hour
	defaultAge = 30 * day
)

// seeder turns a checked world into a hub. Where the world does not say who did something or when,
// the viewer did it long ago.
type seeder struct {
	act
	world              World
	loadedAt, worldNow time.Time
}

func seed(world World, url, dir string) (*hub, error) {
	h := &hub{
		url: url, accounts: map[string]*account{}, nodes: map[string]node{},
		tokens: map[string]installationToken{}, addresses: map[string]signedAddress{},
	}
	h.version, _ = parseServerVersion(world.Enterprise) // The world is checked.
	for _, u := range world.Users {
		if a := h.account(u.Login); a != nil {
			a.role, a.bot, a.noProjects, a.noActions = parseRole(u.Role), a.bot || u.Bot, u.NoProjects, u.NoActions
			a.scopes = u.Scopes
		}
	}
	if h.viewer = h.account(world.Viewer); h.viewer == nil {
		return nil, fmt.Errorf("the viewer cannot be %q, which stands for a deleted account", ghostLogin)
	}
	now := h.now()
	s := &seeder{act{h, h.viewer, now.Add(-defaultAge)}, world, now, cmp.Or(world.Now, now).UTC()}
	for index, spec := range world.repositories() {
		if err := s.addRepository(spec, filepath.Join(dir, fmt.Sprintf("%d.git", index))); err != nil {
			return nil, fmt.Errorf("create %s: %w", spec.Repo, err)
		}
	}
	for _, spec := range world.Projects {
		s.addProject(spec)
	}
	return h, nil
}

// shift moves a time of the world onto the sandbox's clock.
func (s *seeder) shift(t time.Time) time.Time {
	if t.IsZero() {
		return s.at
	}
	return s.loadedAt.Add(t.Sub(s.worldNow)).Truncate(time.Second)
}

// onDay shifts by whole days, so that the world's today is still today.
func (s *seeder) onDay(t time.Time) time.Time {
	return t.Add(s.loadedAt.Truncate(day).Sub(s.worldNow.Truncate(day))).UTC()
}

// as is an act of the world's. The empty login is the viewer.
func (s *seeder) as(login string, at time.Time) act {
	return act{s.hub, s.account(cmp.Or(login, s.world.Viewer)), s.shift(at)}
}

func (s *seeder) viewerAt(at time.Time) act { return act{s.hub, s.viewer, at} }

func (s *seeder) addRepository(spec OtherRepo, dir string) error {
	ownerLogin, name, _ := strings.Cut(spec.Repo, "/")
	isNew := s.accounts[accountKey(ownerLogin)] == nil
	r := &repository{
		owner: s.account(ownerLogin), name: name, private: spec.Private, isMain: len(s.repos) == 0,
		git: gitRepo{dir: dir, env: []string{"GIT_DIR=" + dir}}, byNumber: map[int]*issue{},
		commits: map[string]*commit{}, checks: map[string][]*check{}, conflicts: map[mergePair]bool{},
		largeFiles: map[string][]byte{}, workflows: map[string]Workflow{}, actions: tokenSettings{"read", true},
	}
	if r.owner == nil {
		return fmt.Errorf("the owner cannot be %q, which stands for a deleted account", ghostLogin)
	}
	r.owner.organization = r.owner.organization || isNew
	insert(s.act, r, &s.repos, "R", r)
	r.fullName = r.owner.login + "/" + name
	r.url = s.url + "/" + r.fullName
	if r.isMain {
		s.fillMain(r)
	}
	history, err := s.importHistory(r, spec.Pulls)
	if err != nil {
		return err
	}
	for _, i := range spec.Issues {
		s.addIssue(r, i, nil)
	}
	for _, i := range spec.Issues {
		r.byNumber[i.Number].setParent(r.byNumber[i.Parent])
		for _, number := range i.BlockedBy {
			r.byNumber[i.Number].blockOn(r.byNumber[number])
		}
	}
	for _, p := range spec.Pulls {
		s.addPull(r, p, history[p.Number])
	}
	for _, list := range [][]*issue{r.issues, r.pulls} {
		slices.SortFunc(list, func(a, b *issue) int { return a.number - b.number })
	}
	return nil
}

func (s *seeder) fillMain(r *repository) {
	r.fork, r.rulesets = s.world.Fork, s.world.Rulesets
	r.actions = tokenSettings{cmp.Or(s.world.Actions.DefaultPermissions, "read"), !s.world.Actions.NoPulls}
	for _, workflow := range s.world.Workflows {
		workflow.Runs = convert(workflow.Runs, func(run WorkflowRun) WorkflowRun {
			run.CreatedAt = s.shift(run.CreatedAt)
			return run
		})
		r.workflows[workflow.File] = workflow
	}
	for index, tag := range s.world.Releases {
		age := time.Duration(len(s.world.Releases)-index) * time.Hour
		insert(s.viewerAt(s.at.Add(-age)), r, &r.releases, "RE", &release{Tag: tag, Name: tag})
	}
	for _, spec := range s.world.Milestones {
		m := s.milestoneNamed(r, spec.Title)
		m.state = cmp.Or(itemState(strings.ToUpper(spec.State)), stateOpen)
		if due, _ := parseDueDate(spec.DueOn); len(spec.DueOn) == len(time.DateOnly) {
			m.dueOn = s.onDay(due)
		} else if !due.IsZero() {
			m.dueOn = s.shift(due)
		}
	}
}

func (s *seeder) addIssue(r *repository, spec Issue, p *pull) *issue {
	i := &issue{number: spec.Number, title: cmp.Or(spec.Title, fmt.Sprint("Item ", spec.Number)), pull: p}
	s.as(spec.Author, spec.CreatedAt).insertIssue(r, i, spec.Body)
	byViewer := s.viewerAt(i.createdAt)
	for _, login := range spec.Assignees {
		if assignee := s.account(login); assignee != nil {
			byViewer.assign(i, assignee)
		}
	}
	for _, name := range spec.Labels {
		byViewer.addLabel(i, s.labelNamed(r, name))
	}
	if spec.Milestone != "" {
		i.milestone = s.milestoneNamed(r, spec.Milestone)
	}
	for _, c := range spec.Comments {
		s.as(c.Author, c.CreatedAt).insertComment(i, c.Body)
	}
	switch {
	case itemState(spec.State) != stateClosed:
		i.stateReason = spec.StateReason
	case spec.ClosedAt.IsZero():
		s.viewerAt(i.updatedAt).close(i, spec.StateReason)
	default:
		s.as("", spec.ClosedAt).close(i, spec.StateReason)
	}
	return i
}

func (s *seeder) addPull(r *repository, spec Pull, history seededBranch) {
	p := &pull{
		head: spec.headBranch(), base: spec.baseBranch(), headSHA: history.head.sha,
		baseSHA: r.branch(spec.baseBranch()), fromFork: spec.Fork, draft: spec.Draft,
		linkedByHand: convert(spec.Closes, func(number int) *issue { return r.byNumber[number] }),
	}
	i := s.addIssue(r, spec.asIssue(), p)
	s.relink(i)
	pushed := s.pusher(spec)
	i.touch(pushed.at)
	if !spec.Fork {
		pushed.recordActivity(r, "push", refUpdate{branchRef(p.head), history.parent.sha, p.headSHA})
	}
	r.conflicts[mergePair{p.baseSHA, p.headSHA}], p.inventedSHA = false, p.headSHA
	if spec.Conflicting {
		p.conflictingSHA = p.headSHA
	}
	if spec.Checks != "" {
		state := strings.Replace(spec.Checks, "PENDING", "IN_PROGRESS", 1)
		run := pushed.setCheck(r, &check{sha: p.headSHA, name: "ci", state: state})
		if spec.CheckLog != "" {
			run.log = &spec.CheckLog
		}
	}
	s.addReviews(i, spec, history)
	switch itemState(spec.State) {
	case stateClosed:
		s.viewerAt(i.updatedAt).close(i, "")
	case stateMerged:
		s.viewerAt(i.updatedAt).markMerged(i, p.headSHA)
	}
}

func (s *seeder) pusher(spec Pull) act {
	return s.as(spec.Author, cmp.Or(spec.PushedAt, spec.CreatedAt))
}

func (s *seeder) addReviews(i *issue, spec Pull, history seededBranch) {
	for _, r := range sortedByTime(spec.Reviews, func(r Review) time.Time { return s.shift(r.CreatedAt) }, false) {
		by, reviewed := s.as(r.Author, r.CreatedAt), history.head
		if by.at.Before(s.pusher(spec).at) {
			reviewed = history.parent
		}
		by.insertReview(i, cmp.Or(r.State, "COMMENTED"), reviewed.sha, r.Body)
	}
	for _, request := range spec.ReviewRequests {
		reviewer, asked := s.account(request.Login), s.as(spec.Author, request.CreatedAt)
		asked.record(i, event{kind: eventReviewAsked, subject: reviewer})
		answered := slices.ContainsFunc(i.pull.reviews, func(r *review) bool {
			return r.author == reviewer && r.createdAt.After(asked.at)
		})
		if reviewer != nil && !answered {
			include(&i.pull.requests, reviewer)
		}
	}
}

func (s *seeder) addProject(spec Project) {
	p := insert(s.act, nil, &s.projects, "PVT", &project{
		owner: s.repos[0].owner, number: spec.Number, title: cmp.Or(spec.Title, fmt.Sprintf("Project %d", spec.Number)),
		closed: spec.Closed, private: spec.Private, unlinked: spec.Unlinked,
	})
	s.addFields(p, spec)
	for _, item := range spec.Items {
		c := &card{archived: item.Archived}
		switch {
		case item.Redacted:
		case item.Draft != "":
			c.draft = item.Draft
		default:
			c.content = s.anyRepository(cmp.Or(item.Repo, s.world.Repo)).byNumber[item.Number]
		}
		s.insertCard(p, c)
		for name, value := range item.Fields {
			field := p.field(name)
			if picked := find(field.choices, func(c *choice) bool { return c.name == value }); picked != nil {
				c.values[field] = fieldValue{picked, s.viewer, s.at}
			}
		}
	}
}

func (s *seeder) addFields(p *project, spec Project) {
	add := func(prefix, name, dataType string, choices []*choice) {
		field := &projectField{project: p, name: name, dataType: dataType, choices: choices}
		insert(s.act, nil, &p.fields, prefix, field)
		for index, c := range choices {
			c.id = fmt.Sprintf("%05x%03x", field.id&0xfffff, index)
		}
	}
	for _, name := range []string{"Title", "Assignees", "Labels", "Milestone", "Repository"} {
		if _, replaced := spec.Fields[name]; !replaced && spec.Iterations[name] == nil {
			add("PVTF", name, strings.ToUpper(name), nil)
		}
	}
	for _, name := range sortedKeys(spec.Fields) {
		add("PVTSSF", name, singleSelectField,
			convert(spec.Fields[name], func(option string) *choice { return &choice{name: option} }))
	}
	for _, name := range sortedKeys(spec.Iterations) {
		add("PVTIF", name, iterationField, convert(spec.Iterations[name], func(it Iteration) *choice {
			start, _ := time.Parse(time.DateOnly, it.StartDate)
			return &choice{name: it.Title, start: s.onDay(start), days: it.Duration}
		}))
	}
}
