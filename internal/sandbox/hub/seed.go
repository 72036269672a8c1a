package hub

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

const (
	Day        = 24 * time.Hour
	defaultAge = 30 * Day
)

// seeder turns a checked world into a hub. Where the world does not say who did something or when,
// the viewer did it long ago.
type seeder struct {
	Act
	loadedAt, worldNow time.Time
}

// New makes a hub of a world, to be served at url. Its repositories go into dir.
func New(world worldfile.World, url, dir string) (*Hub, error) {
	world = world.WithDefaults()
	if err := world.Check(); err != nil {
		return nil, fmt.Errorf("invalid world: %w", err)
	}
	h := &Hub{
		BaseURL: url, Accounts: map[string]*Account{}, Nodes: map[string]Node{},
		lag: time.Duration(world.Lag) * time.Second,
	}
	h.Version, _ = worldfile.ParseVersion(world.Enterprise) // The world is checked.
	for _, u := range world.Users {
		if a := h.Account(u.Login); a != nil {
			a.role, a.Bot, a.noProjects, a.NoActions = parseRole(u.Role), a.Bot || u.Bot, u.NoProjects, u.NoActions
			a.Scopes, a.NoChecks, a.NoStatuses = u.Scopes, u.NoChecks, u.NoStatuses
		}
	}
	if h.Viewer = h.Account(world.Viewer); h.Viewer == nil {
		return nil, fmt.Errorf("the viewer cannot be %q, which stands for a deleted account", GhostLogin)
	}
	now := h.Now()
	s := &seeder{Act{h, h.Viewer, now.Add(-defaultAge)}, now, cmp.Or(world.Now, now).UTC()}
	for index, spec := range world.Repositories() {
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
		return s.At
	}
	return s.loadedAt.Add(t.Sub(s.worldNow)).Truncate(time.Second)
}

// onDay shifts by whole days, so that the world's today is still today.
func (s *seeder) onDay(t time.Time) time.Time {
	return t.Add(s.loadedAt.Truncate(Day).Sub(s.worldNow.Truncate(Day))).UTC()
}

// as is an act of the world's. The empty login is the viewer.
func (s *seeder) as(login string, at time.Time) Act {
	return Act{s.Hub, s.Account(cmp.Or(login, s.Viewer.Login)), s.shift(at)}
}

func (s *seeder) viewerAt(at time.Time) Act { return Act{s.Hub, s.Viewer, at} }

func (s *seeder) addRepository(spec worldfile.World, dir string) error {
	ownerLogin, name, _ := strings.Cut(spec.Repo, "/")
	isNew := s.Accounts[worldfile.AccountKey(ownerLogin)] == nil
	r := &Repository{
		Owner: s.Account(ownerLogin), Name: name, IsMain: len(s.Repos) == 0,
		Private: spec.Private, Fork: spec.Fork, PullsOff: spec.PullsOff, noDrafts: spec.NoDrafts,
		Rulesets: spec.Rulesets, MergeMethods: worldfile.MethodsOrAll(spec.MergeMethods),
		Actions: TokenSettings{cmp.Or(spec.Actions.DefaultPermissions, "read"), !spec.Actions.NoPulls},

		Git: gitrepo.Repo{Dir: dir, Env: []string{"GIT_DIR=" + dir}}, ByNumber: map[int]*Issue{},
		commits: map[string]*Commit{}, Checks: map[string][]*Check{}, Suites: map[string][]*Suite{},
		compared: map[mergePair]*Comparison{}, lastMethods: map[*Account]string{},
		LargeFiles: map[string][]byte{}, Workflows: map[string]worldfile.Workflow{},
	}
	if r.Owner == nil {
		return fmt.Errorf("the owner cannot be %q, which stands for a deleted account", GhostLogin)
	}
	r.Owner.Organization = r.Owner.Organization || isNew
	Insert(s.Act, r, &s.Repos, "R", r)
	r.FullName = r.Owner.Login + "/" + name
	r.URL = s.BaseURL + "/" + r.FullName
	s.fill(r, spec)
	history, err := s.importHistory(r, spec)
	if err != nil {
		return err
	}
	for _, i := range spec.Issues {
		s.addIssue(r, i, nil)
	}
	for _, i := range spec.Issues {
		r.ByNumber[i.Number].setParent(r.ByNumber[i.Parent])
		for _, number := range i.BlockedBy {
			r.ByNumber[i.Number].blockOn(r.ByNumber[number])
		}
	}
	for _, p := range spec.Pulls {
		s.addPull(r, p, history[p.Number])
	}
	slices.SortFunc(r.Issues, func(a, b *Issue) int { return a.Number - b.Number })
	slices.SortFunc(r.pulls, func(a, b *Pull) int { return a.Number - b.Number })
	return nil
}

// fill adds the workflows, releases and milestones.
func (s *seeder) fill(r *Repository, world worldfile.World) {
	for _, workflow := range world.Workflows {
		workflow.Runs = lists.Map(workflow.Runs, func(run worldfile.WorkflowRun) worldfile.WorkflowRun {
			run.CreatedAt = s.shift(run.CreatedAt)
			return run
		})
		r.Workflows[workflow.File] = workflow
	}
	for index, tag := range world.Releases {
		age := time.Duration(len(world.Releases)-index) * time.Hour
		Insert(s.viewerAt(s.At.Add(-age)), r, &r.Releases, "RE", &Release{Tag: tag, Name: tag})
	}
	for _, spec := range world.Milestones {
		m := r.MilestoneNamed(s.Act, spec.Title)
		m.State = cmp.Or(State(strings.ToUpper(spec.State)), Open)
		if due, _ := worldfile.ParseDueDate(spec.DueOn); len(spec.DueOn) == len(time.DateOnly) {
			m.DueOn = s.onDay(due)
		} else if !due.IsZero() {
			m.DueOn = s.shift(due)
		}
	}
}

func (s *seeder) addIssue(r *Repository, spec worldfile.Issue, p *Pull) *Issue {
	i := &Issue{Number: spec.Number, Title: cmp.Or(spec.Title, fmt.Sprint("Item ", spec.Number)), Pull: p}
	r.insertIssue(s.as(spec.Author, spec.CreatedAt), i, spec.Body)
	byViewer := s.viewerAt(i.CreatedAt)
	for _, login := range spec.Assignees {
		if assignee := s.Account(login); assignee != nil {
			i.assign(byViewer, assignee)
		}
	}
	for _, name := range spec.Labels {
		i.addLabel(byViewer, r.LabelNamed(s.Act, name))
	}
	if spec.Milestone != "" {
		i.Milestone = r.MilestoneNamed(s.Act, spec.Milestone)
	}
	for _, c := range spec.Comments {
		i.InsertComment(s.as(c.Author, c.CreatedAt), c.Body)
	}
	switch {
	case State(spec.State) != Closed:
		i.StateReason = spec.StateReason
	case spec.ClosedAt.IsZero():
		i.close(s.viewerAt(i.UpdatedAt), spec.StateReason)
	default:
		i.close(s.as("", spec.ClosedAt), spec.StateReason)
	}
	return i
}

func (s *seeder) addPull(r *Repository, spec worldfile.Pull, history seededBranch) {
	p := &Pull{
		Head: spec.HeadBranch(), Base: spec.BaseBranch(), HeadSHA: history.head.SHA,
		BaseSHA: r.Branch(spec.BaseBranch()), FromFork: spec.Fork, Draft: spec.Draft,
		linkedByHand: lists.Map(spec.Closes, func(number int) *Issue { return r.ByNumber[number] }),
	}
	i := s.addIssue(r, spec.AsIssue(), p)
	p.relink(s.Act)
	pushed := s.pusher(spec)
	i.Touch(pushed.At)
	if !spec.Fork {
		r.recordActivity(pushed, "push",
			gitrepo.RefUpdate{Ref: gitrepo.BranchRef(p.Head), Before: history.parent.SHA, After: p.HeadSHA})
	}
	p.Compared().conflicts, p.inventedSHA = func() (bool, error) { return false, nil }, p.HeadSHA
	if spec.Conflicting {
		p.conflictingSHA = p.HeadSHA
	}
	if spec.Checks != "" {
		state := strings.Replace(spec.Checks, "PENDING", "IN_PROGRESS", 1)
		run := r.AddCheck(pushed, &Check{SHA: p.HeadSHA, Name: "ci", State: state})
		if spec.CheckLog != "" {
			run.Log = &spec.CheckLog
		}
	}
	for _, run := range spec.Runs {
		suite := r.addSuite(pushed, p.HeadSHA,
			&Suite{Workflow: run.Workflow, Event: cmp.Or(run.Event, "pull_request"), StateWithoutRuns: run.State})
		for _, job := range run.Jobs {
			r.AddCheck(pushed, &Check{SHA: p.HeadSHA, Name: job.Name, State: job.State, Suite: suite, Log: new("")})
		}
	}
	s.addReviews(p, spec, history)
	switch State(spec.State) {
	case Closed:
		i.close(s.viewerAt(i.UpdatedAt), "")
	case Merged:
		p.markMerged(s.viewerAt(i.UpdatedAt), p.HeadSHA)
	}
}

func (s *seeder) pusher(spec worldfile.Pull) Act {
	return s.as(spec.Author, cmp.Or(spec.PushedAt, spec.CreatedAt))
}

func (s *seeder) addReviews(p *Pull, spec worldfile.Pull, history seededBranch) {
	when := func(r worldfile.Review) time.Time { return s.shift(r.CreatedAt) }
	for _, r := range lists.SortedByTime(spec.Reviews, when, false) {
		by, reviewed := s.as(r.Author, r.CreatedAt), history.head
		if by.At.Before(s.pusher(spec).At) {
			reviewed = history.parent
		}
		p.InsertReview(by, cmp.Or(r.State, "COMMENTED"), reviewed.SHA, r.Body)
	}
	for _, request := range spec.ReviewRequests {
		reviewer, asked := s.Account(request.Login), s.as(spec.Author, request.CreatedAt)
		p.record(asked, Event{Kind: EventReviewAsked, Subject: reviewer})
		answered := slices.ContainsFunc(p.Reviews, func(r *Review) bool {
			return r.Author == reviewer && r.CreatedAt.After(asked.At)
		})
		if reviewer != nil && !answered {
			lists.Include(&p.Requests, reviewer)
		}
	}
}

func (s *seeder) addProject(spec worldfile.Project) {
	p := Insert(s.Act, nil, &s.Projects, "PVT", &Project{
		Owner: s.Repos[0].Owner, Number: spec.Number, Title: cmp.Or(spec.Title, fmt.Sprintf("Project %d", spec.Number)),
		Closed: spec.Closed, Private: spec.Private, Unlinked: spec.Unlinked,
	})
	s.addFields(p, spec)
	for _, item := range spec.Items {
		c := &Card{Archived: item.Archived}
		switch {
		case item.Redacted:
		case item.Draft != "":
			c.Draft = item.Draft
		default:
			c.Content = s.anyRepository(cmp.Or(item.Repo, s.Repos[0].FullName)).ByNumber[item.Number]
		}
		p.insertCard(s.Act, c)
		for name, value := range item.Fields {
			field := p.Field(name)
			if picked := lists.Find(field.Choices, func(c *Choice) bool { return c.Name == value }); picked != nil {
				c.Values[field] = FieldValue{picked, s.Viewer, s.At}
			}
		}
	}
}

func (s *seeder) addFields(p *Project, spec worldfile.Project) {
	add := func(prefix, name, dataType string, choices []*Choice) {
		field := &ProjectField{Project: p, Name: name, DataType: dataType, Choices: choices}
		Insert(s.Act, nil, &p.Fields, prefix, field)
		for index, c := range choices {
			c.ID = fmt.Sprintf("%05x%03x", field.ID&0xfffff, index)
		}
	}
	for _, name := range []string{"Title", "Assignees", "Labels", "Milestone", "Repository"} {
		if _, replaced := spec.Fields[name]; !replaced && spec.Iterations[name] == nil {
			add("PVTF", name, strings.ToUpper(name), nil)
		}
	}
	for _, name := range lists.SortedKeys(spec.Fields) {
		add("PVTSSF", name, SingleSelectField,
			lists.Map(spec.Fields[name], func(option string) *Choice { return &Choice{Name: option} }))
	}
	for _, name := range lists.SortedKeys(spec.Iterations) {
		add("PVTIF", name, IterationField, lists.Map(spec.Iterations[name], func(it worldfile.Iteration) *Choice {
			start, _ := time.Parse(time.DateOnly, it.StartDate)
			return &Choice{Name: it.Title, Start: s.onDay(start), Days: it.Duration}
		}))
	}
}

// seededBranch is the head of a world's pull request and the commit before it.
type seededBranch struct{ parent, head *Commit }

// importStream is input for git fast-import, which writes a whole history in
// one process. A commit's id stays empty until git has run.
type importStream struct {
	bytes.Buffer
	marks map[*Commit]int // from 1
}

func (s *importStream) commit(ref string, parent *Commit, by Act, message string, files map[string]string) *Commit {
	c := &Commit{Message: message, CommittedAt: by.At}
	s.marks[c] = len(s.marks) + 1
	fmt.Fprintf(&s.Buffer, "commit %s\nmark :%d\ncommitter %s <%s> %d +0000\ndata %d\n%s\n",
		ref, s.marks[c], by.Actor.RESTLogin(), EmailOf(by.Actor), max(0, by.At.Unix()), len(message), message)
	if parent != nil {
		fmt.Fprintf(&s.Buffer, "from :%d\n", s.marks[parent])
	}
	for name, text := range files {
		mode := "100644"
		if strings.HasPrefix(text, "#!") {
			mode = "100755"
		}
		fmt.Fprintf(&s.Buffer, "M %s inline %s\ndata %d\n%s\n", mode, name, len(text), text)
	}
	fmt.Fprintf(&s.Buffer, "\nget-mark :%d\n", s.marks[c])
	return c
}

func (s *importStream) point(ref string, c *Commit) {
	fmt.Fprintf(&s.Buffer, "reset %s\nfrom :%d\n\n", ref, s.marks[c])
}

// importHistory creates the bare repository, with a branch for each pull request.
func (s *seeder) importHistory(r *Repository, spec worldfile.World) (map[int]seededBranch, error) {
	stream := &importStream{marks: map[*Commit]int{}}
	root := stream.commit(gitrepo.BranchRef(gitrepo.DefaultBranch), nil, s.Act, "Start the project", spec.Files)
	for _, published := range r.Releases {
		stream.point(gitrepo.TagRef(published.Tag), root)
	}
	tips, history := map[string]*Commit{gitrepo.DefaultBranch: root}, map[int]seededBranch{}
	for _, p := range spec.Pulls {
		base := cmp.Or(tips[p.BaseBranch()], root)
		tips[p.BaseBranch()], history[p.Number] = base, s.commitPull(stream, p, base)
		if !p.Fork && p.HeadBranch() != gitrepo.DefaultBranch {
			tips[p.HeadBranch()] = history[p.Number].head
		}
	}
	for branch, tip := range tips {
		stream.point(gitrepo.BranchRef(branch), tip)
	}
	shas, err := r.Git.Create(stream.Bytes())
	if err != nil {
		return nil, err
	}
	for c, mark := range stream.marks {
		c.SHA = shas[mark-1]
		r.commits[c.SHA] = c
	}
	return history, r.readRefs()
}

func (s *seeder) commitPull(stream *importStream, p worldfile.Pull, parent *Commit) seededBranch {
	write := func(by Act, text string) *Commit {
		files := map[string]string{fmt.Sprintf("changes/%d.txt", p.Number): text + "\n"}
		return stream.commit(gitrepo.PullRef(p.Number), parent, by, text, files)
	}
	pushed := s.pusher(p)
	// A review from before the last push needs an earlier commit to be about.
	if slices.ContainsFunc(p.Reviews, func(r worldfile.Review) bool { return s.shift(r.CreatedAt).Before(pushed.At) }) {
		parent = write(s.as(p.Author, p.CreatedAt), fmt.Sprint("Begin change ", p.Number))
	}
	return seededBranch{parent, write(pushed, fmt.Sprint("Make change ", p.Number))}
}
