package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	day        = 24 * time.Hour
	defaultAge = 30 * day
)

// seeder turns a checked world into a hub.
type seeder struct {
	*hub
	world    World
	loadedAt time.Time
	worldNow time.Time
}

func seed(world World, clock *clock, url, dir string) (*hub, error) {
	h := &hub{clock: clock, url: url, accounts: map[string]*account{}, nodes: map[string]any{}}
	h.version, _ = parseServerVersion(world.Enterprise) // The world is checked.
	s := &seeder{hub: h, world: world, loadedAt: clock.now()}
	s.worldNow = cmp.Or(world.Now, s.loadedAt).UTC()
	for _, u := range world.Users {
		if a := h.account(u.Login); a != nil {
			a.role, a.bot, a.noProjects, a.noActions = parseRole(u.Role), a.bot || u.Bot, u.NoProjects, u.NoActions
			a.scopes = u.Scopes
		}
	}
	if h.viewer = h.account(world.Viewer); h.viewer == nil {
		return nil, fmt.Errorf("the viewer cannot be %q, which stands for a deleted account", ghostLogin)
	}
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

// at moves a time of the world onto the sandbox's clock.
func (s *seeder) at(t time.Time) time.Time {
	if t.IsZero() {
		return s.longAgo()
	}
	return s.loadedAt.Add(t.Sub(s.worldNow)).Truncate(time.Second)
}

// onDay shifts by whole days, so that the world's today is still today.
func (s *seeder) onDay(t time.Time) time.Time {
	return t.Add(s.loadedAt.Truncate(day).Sub(s.worldNow.Truncate(day))).UTC()
}

func (s *seeder) longAgo() time.Time { return s.loadedAt.Add(-defaultAge) }

func (s *seeder) author(login string) *account { return s.account(cmp.Or(login, s.world.Viewer)) }

func (s *seeder) addRepository(spec OtherRepo, dir string) error {
	ownerLogin, name, _ := strings.Cut(spec.Repo, "/")
	isNew := s.accounts[accountKey(ownerLogin)] == nil
	r := &repository{
		owner: s.account(ownerLogin), name: name, private: spec.Private, isMain: len(s.repos) == 0,
		createdAt: s.longAgo(), git: bareRepo(dir), byNumber: map[int]*issue{},
		commits: map[string]*commit{}, checks: map[string][]*check{}, conflicts: map[mergePair]bool{},
		largeFiles: map[string][]byte{},
	}
	if r.owner == nil {
		return fmt.Errorf("the owner cannot be %q, which stands for a deleted account", ghostLogin)
	}
	r.owner.organization = r.owner.organization || isNew
	r.entity = s.register("R", r)
	s.repos = append(s.repos, r)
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
		linkSeededIssue(r, i)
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
	r.fork, r.rulesets, r.actions = s.world.Fork, s.world.Rulesets, s.world.Actions
	r.workflows = map[string]Workflow{}
	for _, workflow := range s.world.Workflows {
		workflow.Runs = convert(workflow.Runs, func(run WorkflowRun) WorkflowRun {
			run.CreatedAt = s.at(run.CreatedAt)
			return run
		})
		r.workflows[workflow.File] = workflow
	}
	for index, tag := range s.world.Releases {
		age := time.Duration(len(s.world.Releases)-index) * time.Hour
		published := &release{repo: r, tag: tag, name: tag, author: s.viewer, createdAt: s.longAgo().Add(-age)}
		published.entity = s.register("RE", published)
		r.releases = append(r.releases, published)
	}
	for _, spec := range s.world.Milestones {
		m := s.milestoneNamed(r, spec.Title, s.longAgo())
		m.state = cmp.Or(itemState(strings.ToUpper(spec.State)), stateOpen)
		if due, _ := parseDueDate(spec.DueOn); len(spec.DueOn) == len(time.DateOnly) {
			m.dueOn = s.onDay(due)
		} else if !due.IsZero() {
			m.dueOn = s.at(due)
		}
	}
}

func (s *seeder) addIssue(r *repository, spec Issue, p *pull) *issue {
	created := s.at(spec.CreatedAt)
	i := s.insertIssue(&issue{
		repo: r, number: spec.Number, title: cmp.Or(spec.Title, fmt.Sprintf("Item %d", spec.Number)),
		body: spec.Body, author: s.author(spec.Author), createdAt: created, pull: p,
	})
	byViewer := act{s.viewer, created}
	for _, login := range spec.Assignees {
		if assignee := s.account(login); assignee != nil {
			s.assign(byViewer, i, assignee)
		}
	}
	for _, name := range spec.Labels {
		s.addLabel(byViewer, i, s.labelNamed(r, name))
	}
	if spec.Milestone != "" {
		i.milestone = s.milestoneNamed(r, spec.Milestone, s.longAgo())
	}
	for _, c := range spec.Comments {
		s.insertComment(act{s.author(c.Author), s.at(c.CreatedAt)}, i, c.Body)
	}
	if state := cmp.Or(itemState(spec.State), stateOpen); state == stateOpen {
		i.stateReason = spec.StateReason
	} else {
		closing := act{s.viewer, i.updatedAt}
		if !spec.ClosedAt.IsZero() {
			closing.at = s.at(spec.ClosedAt)
		}
		s.close(closing, i, spec.StateReason)
	}
	return i
}

func linkSeededIssue(r *repository, spec Issue) {
	i := r.byNumber[spec.Number]
	if spec.Parent != 0 {
		i.setParent(r.byNumber[spec.Parent])
	}
	for _, number := range spec.BlockedBy {
		i.blockOn(r.byNumber[number])
	}
}

func (s *seeder) addPull(r *repository, spec Pull, history seededBranch) {
	p := &pull{
		head: spec.headBranch(), base: spec.baseBranch(), headSHA: history.head,
		baseSHA: r.refs[branchRef(spec.baseBranch())], fromFork: spec.Fork, draft: spec.Draft,
		linkedByHand: convert(spec.Closes, func(number int) *issue { return r.byNumber[number] }),
	}
	i := s.addIssue(r, Issue{
		Number: spec.Number, Title: spec.Title, Body: spec.Body, Author: spec.Author, CreatedAt: spec.CreatedAt,
		Assignees: spec.Assignees, Labels: spec.Labels, Comments: spec.Comments,
	}, p)
	s.relink(i)
	pushed := s.pushTime(spec)
	i.touch(pushed)
	if !spec.Fork {
		s.recordActivity(act{i.author, pushed}, r, "push", refUpdate{branchRef(p.head), history.parent, history.head})
	}
	r.conflicts[mergePair{p.baseSHA, p.headSHA}], p.inventedSHA = false, p.headSHA
	if spec.Conflicting {
		p.conflictingSHA = p.headSHA
	}
	if spec.Checks != "" {
		state := strings.Replace(spec.Checks, "PENDING", "IN_PROGRESS", 1)
		s.setCheck(r, p.headSHA, &check{name: "ci", state: state, at: pushed, log: nullText(spec.CheckLog)})
	}
	s.addReviews(i, spec, history)
	switch itemState(spec.State) {
	case stateClosed:
		s.close(act{s.viewer, i.updatedAt}, i, "")
	case stateMerged:
		s.markMerged(act{s.viewer, i.updatedAt}, i, p.headSHA)
	}
}

func (s *seeder) pushTime(spec Pull) time.Time { return s.at(cmp.Or(spec.PushedAt, spec.CreatedAt)) }

func (s *seeder) addReviews(i *issue, spec Pull, history seededBranch) {
	for _, r := range sortedByTime(spec.Reviews, func(r Review) time.Time { return s.at(r.CreatedAt) }, false) {
		by, reviewed := act{s.author(r.Author), s.at(r.CreatedAt)}, history.head
		if by.at.Before(s.pushTime(spec)) {
			reviewed = history.parent
		}
		s.insertReview(by, i, &review{state: cmp.Or(r.State, "COMMENTED"), body: r.Body, commitSHA: reviewed})
	}
	for _, request := range spec.ReviewRequests {
		reviewer, asked := s.account(request.Login), s.at(request.CreatedAt)
		s.record(act{i.author, asked}, i, event{kind: eventReviewAsked, subject: reviewer})
		answered := slices.ContainsFunc(i.pull.reviews, func(r *review) bool {
			return r.author == reviewer && r.submittedAt.After(asked)
		})
		if reviewer != nil && !answered && !slices.Contains(i.pull.requests, reviewer) {
			i.pull.requests = append(i.pull.requests, reviewer)
		}
	}
}

func (s *seeder) addProject(spec Project) {
	p := &project{
		owner: s.repos[0].owner, number: spec.Number, title: cmp.Or(spec.Title, fmt.Sprintf("Project %d", spec.Number)),
		closed: spec.Closed, private: spec.Private, unlinked: spec.Unlinked, createdAt: s.longAgo(),
		updatedAt: s.longAgo(),
	}
	p.entity = s.register("PVT", p)
	s.projects = append(s.projects, p)
	s.addFields(p, spec)
	for _, item := range spec.Items {
		c := &card{archived: item.Archived}
		switch {
		case item.Redacted:
		case item.Draft != "":
			c.draft = item.Draft
		default:
			name := cmp.Or(item.Repo, s.world.Repo)
			c.content = find(s.repos, func(r *repository) bool {
				return strings.EqualFold(r.fullName(), name)
			}).byNumber[item.Number]
		}
		s.insertCard(p, c, s.longAgo())
		for name, value := range item.Fields {
			field := p.field(name)
			if picked := find(field.choices, func(c *choice) bool { return c.name == value }); picked != nil {
				c.values[field] = fieldValue{picked, s.viewer, s.longAgo()}
			}
		}
	}
}

func (s *seeder) addFields(p *project, spec Project) {
	add := func(prefix, name, dataType string, choices []*choice) {
		field := &projectField{name: name, dataType: dataType, choices: choices}
		field.entity = s.register(prefix, field)
		for index, c := range choices {
			c.id = fmt.Sprintf("%05x%03x", field.id&0xfffff, index)
		}
		p.fields = append(p.fields, field)
	}
	for _, name := range []string{"Title", "Assignees", "Labels", "Milestone", "Repository"} {
		if _, replaced := spec.Fields[name]; !replaced && spec.Iterations[name] == nil {
			add("PVTF", name, strings.ToUpper(name), nil)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Fields)) {
		add("PVTSSF", name, singleSelectField,
			convert(spec.Fields[name], func(option string) *choice { return &choice{name: option} }))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Iterations)) {
		add("PVTIF", name, iterationField, convert(spec.Iterations[name], func(it Iteration) *choice {
			start, _ := time.Parse(time.DateOnly, it.StartDate)
			return &choice{name: it.Title, start: s.onDay(start), days: it.Duration}
		}))
	}
}
