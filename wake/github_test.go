package wake_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const (
	home     model.Repo  = "acme/app"
	writer   model.Login = "alice" // whose token the bridge uses
	coworker model.Login = "carol" // another writer
	stranger model.Login = "mallory"
)

var (
	icebox     = model.Option{ID: "icebox", Name: "Icebox"}
	todo       = model.Option{ID: "todo", Name: "📋 To Do"}
	inProgress = model.Option{ID: "doing", Name: "In Progress"}
	inReview   = model.Option{ID: "review", Name: "In review"}
	columns    = []model.Option{icebox, todo, inProgress, inReview}
)

// source is a kind of fact that can be made unreadable.
type source string

const (
	backlogSource  source = "backlog"
	cardSource     source = "cards"
	itemSource     source = "items"
	pullSource     source = "pulls"
	activitySource source = "activity"
	assignedSource source = "assigned"
	roleSource     source = "roles"
)

var sources = []source{backlogSource, cardSource, itemSource, pullSource, activitySource, assignedSource, roleSource}

// github is a fake that answers [model.Needs]. Like the real one, it stamps
// events in whole seconds while the clock has milliseconds.
type github struct {
	now     time.Time
	home    model.Home
	items   map[model.Ref]*model.Item
	cards   []*model.Card
	pulls   []*model.Pull
	remarks []model.Remark
	pushes  []model.Push
	// pushesFrom is as in [model.Activity]. branchFeeds counts the reads that make up for it.
	pushesFrom  time.Time
	branchFeeds int
	notices     []model.Notice
	answers     []wake.Answer
	reports     []model.TurnReport
	pages       []model.ChainPage
	kin         map[model.Ref][]model.Ref // sub-issues
	tags        []string
	defined     []model.Definition
	base        model.BranchHealth
	down        source
	hidden      model.Repo // a repository that the token cannot read
	lastID      int

	worded   map[string]wake.Answer
	sent     []model.Write
	writeErr error // the answer to every write of the outbox

	words  words
	merges merges
}

// issue is an item with its card, so that a test can change either.
type issue struct {
	*model.Item
	card *model.Card
}

func ref(number int) model.Ref { return model.Ref{Repo: home, Number: number} }

func (g *github) wait(span time.Duration) { g.now = g.now.Add(span) }

func (g *github) second() time.Time { return g.now.Truncate(time.Second) }

func (g *github) newID() string {
	g.lastID++
	return fmt.Sprint("id", g.lastID)
}

// issue puts a writer's issue into the board's ready column.
func (g *github) issue(number int) issue {
	item := &model.Item{Ref: ref(number), State: model.Open, Author: writer}
	card := &model.Card{ID: model.NodeID(g.newID()), Type: model.CardIssue, Item: item.Ref, Open: true, Status: todo}
	g.items[item.Ref], g.cards = item, append(g.cards, card)
	return issue{item, card}
}

func (g *github) issues(count int) {
	for number := range count {
		g.issue(number + 1)
	}
}

// offBoard opens an issue that is no backlog item.
func (g *github) offBoard(number int) *model.Item {
	g.items[ref(number)] = &model.Item{Ref: ref(number), State: model.Open, Author: writer}
	return g.items[ref(number)]
}

// pull opens a green pull request.
func (g *github) pull(number int, author model.Login, closes ...int) *model.Pull {
	pull := &model.Pull{
		Ref: ref(number), Author: author, CreatedAt: g.second(), Head: fmt.Sprint("topic-", number), Base: "main",
		Commit: g.newID(), CommittedAt: g.second(), Checks: model.ChecksPassed,
	}
	for _, closed := range closes {
		pull.Closes = append(pull.Closes, ref(closed))
		item := g.items[ref(closed)]
		item.Closers = with(item.Closers, model.Closer{Ref: pull.Ref, State: model.Open, Author: author})
	}
	g.items[pull.Ref] = &model.Item{Ref: pull.Ref, IsPull: true, State: model.Open, Author: author}
	g.pulls = append(g.pulls, pull)
	return pull
}

func with[T any](list []T, item T) []T { return append(slices.Clone(list), item) }

// end closes or merges an item. A merge closes no issue by itself.
func (g *github) end(number int, state model.ItemState) {
	ended := g.items[ref(number)]
	ended.State, ended.ClosedAt = state, g.second()
	g.pulls = slices.DeleteFunc(g.pulls, func(p *model.Pull) bool { return p.Ref == ended.Ref })
	for _, card := range g.cards {
		card.Open = card.Open && card.Item != ended.Ref
	}
	for _, item := range g.items {
		item.Closers = slices.Clone(item.Closers)
		for i, closer := range item.Closers {
			if closer.Ref == ended.Ref {
				item.Closers[i].State, item.Closers[i].ClosedAt = state, g.second()
			}
		}
	}
}

func (g *github) comment(number int, author model.Login, body string) *model.Remark {
	g.remarks = append(g.remarks, model.Remark{
		ID: g.newID(), URL: fmt.Sprint("url", g.lastID), Kind: model.Comment, Item: ref(number), Author: author, At: g.second(), Speech: markdown.ParseSpeech(body),
	})
	return &g.remarks[len(g.remarks)-1]
}

func (g *github) review(pull *model.Pull, author model.Login, verdict model.Verdict) *model.Remark {
	review := g.comment(pull.Ref.Number, author, "")
	review.Kind, review.Verdict, review.Commit = model.Review, verdict, pull.Commit
	pull.Requests = slices.DeleteFunc(slices.Clone(pull.Requests), func(r model.ReviewRequest) bool { return r.Reviewer == author })
	return review
}

func (g *github) requestReview(pull *model.Pull, by, reviewer model.Login) {
	pull.Requests = with(pull.Requests, model.ReviewRequest{Reviewer: reviewer, By: by, At: g.second()})
}

func (g *github) push(pull *model.Pull, actor model.Login) {
	pull.Commit, pull.CommittedAt = g.newID(), g.second()
	g.pushes = append(g.pushes, model.Push{Actor: actor, Branch: pull.Head, Commit: pull.Commit, At: g.second()})
}

// change does something to an issue and adds it to the timeline. The subject
// is the label or the assignee.
func (g *github) change(number int, actor model.Login, kind model.ChangeKind, subject string) {
	item := g.items[ref(number)]
	change := model.Change{ID: g.newID(), Kind: kind, Actor: actor, At: g.second()}
	switch login := model.Login(subject); kind {
	case model.Assigned:
		change.Assignee, item.Assignees = login, with(remove(item.Assignees, login), login)
	case model.Unassigned:
		change.Assignee, item.Assignees = login, remove(item.Assignees, login)
	case model.Labeled:
		change.Label, item.Labels = subject, with(item.Labels, subject)
	case model.Unlabeled:
		change.Label, item.Labels = subject, remove(item.Labels, subject)
	case model.Reopened:
		item.State, item.NotPlanned = model.Open, false
	}
	item.Changes = with(item.Changes, change)
}

func remove[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

func (g *github) move(number int, column model.Option) {
	for _, card := range g.cards {
		if card.Item == ref(number) {
			card.Status, card.StatusAt = column, g.second()
		}
	}
}

// apply carries out a mirror's write or one of the outbox, and returns its receipt.
func (g *github) apply(effect model.Effect) wake.Command {
	switch e := effect.(type) {
	case model.Write:
		if g.writeErr != nil {
			return wake.Sent{Write: e, Err: g.writeErr}
		}
		return g.send(e)
	case model.Merging:
		return g.merge(e)
	case model.Moving:
		id := e.Move.To
		if e.Undo {
			id = e.Move.From
		}
		g.move(e.Item.Number, columns[slices.IndexFunc(columns, func(o model.Option) bool { return o.ID == id })])
	case model.Summons:
		g.change(e.Item.Number, g.home.Viewer, model.Assigned, string(model.Copilot))
	case model.Assigning:
		kind := model.Assigned
		if e.Undo {
			kind = model.Unassigned
		}
		g.change(e.Item.Number, g.home.Viewer, kind, string(e.Login))
	}
	return wake.Mirrored{Effect: effect, At: g.now}
}

// send posts what the rules read back with the marks that the real senders give it.
func (g *github) send(w model.Write) wake.Sent {
	sent := wake.Sent{Write: w, At: g.second()}
	post := func(body string) { sent.Remarks = []string{g.comment(w.Item.Number, g.home.Viewer, body).ID} }
	g.sent = append(g.sent, w)
	switch message := w.Message.(type) {
	case model.Reply:
		g.answers = append(g.answers, g.worded[message.Comment])
	case model.ChainPage:
		g.pages = append(g.pages, message)
		for _, item := range message.Close {
			g.end(item.Number, model.Closed)
		}
	case model.TurnReport:
		g.reports = append(g.reports, message)
	case model.Notice:
		g.notices = append(g.notices, message)
	case model.ProtectedNote:
		post(model.ReplyMark + "\n\n" + markdown.KeyMark(w.Key))
	case model.AgentComment:
		post(markdown.RelayMark(w, "", "") + "\n\n" + message.Text)
	case model.Question:
		if message.Handoff == "" {
			post(markdown.RelayMark(w, "", "") + "\n\n" + message.Text)
		}
	case model.AgentReview:
		post(markdown.RelayMark(w, message.Verdict, message.Head) + "\n\n" + message.Text)
	case model.NewIssue:
		filed := g.issue(g.freeNumber(50))
		filed.Title, filed.Author, filed.CreatedAt, sent.Made = message.Title, g.home.Viewer, g.second(), filed.Ref
		if message.Planned {
			g.kin[message.Parent] = append(g.kin[message.Parent], filed.Ref)
		}
	case model.Discard:
		g.end(w.Item.Number, model.Closed)
		g.items[w.Item].NotPlanned = true
	case model.RepairIssue:
		repair := g.offBoard(g.freeNumber(50))
		repair.Author, sent.Made = workflowBot, repair.Ref
	case model.RoutineIssue:
		made := g.offBoard(g.freeNumber(50))
		made.Author, made.CreatedAt, sent.Made = workflowBot, g.second(), made.Ref
	case model.Revert:
		sent.Made = g.pull(g.freeNumber(100), g.home.Viewer).Ref
	case model.Return:
		g.change(w.Item.Number, g.home.Viewer, model.Reopened, "")
	case model.EvidenceNote:
		if pull := g.openPull(w.Item.Number); pull != nil && message.Draft != nil {
			pull.Draft = *message.Draft
		}
	case model.RepairDone, model.Closing:
		g.end(w.Item.Number, model.Closed)
	case model.PullRequest:
		sent.Made, sent.Opened = g.publish(w, message)
	}
	return sent
}

// publish numbers new pull requests from 100.
func (g *github) publish(w model.Write, message model.PullRequest) (made model.Ref, opened bool) {
	for _, pull := range g.pulls {
		if pull.Ref == message.Pull || pull.Head == message.Branch {
			pull.Draft = pull.Draft && !slices.Contains(message.Readies, pull.Author)
			return pull.Ref, false
		}
	}
	pull := g.pull(g.freeNumber(100), g.home.Viewer, message.Issue.Number)
	pull.Head, pull.Commit, pull.Draft = message.Branch, message.Head, message.Draft
	g.comment(pull.Ref.Number, g.home.Viewer, markdown.RelayMark(w, "", "")).Kind = model.Opening
	return pull.Ref, true
}

func (g *github) freeNumber(from int) int {
	for g.items[ref(from)] != nil {
		from++
	}
	return from
}

// word keeps an answer as it is, so that a test can look into it.
func (g *github) word(answer wake.Answer) string {
	if g.worded == nil {
		g.worded = map[string]wake.Answer{}
	}
	g.worded[answer.Comment] = answer
	return ""
}

func read[T any](g *github, from source, repo model.Repo, value T) model.Fact[T] {
	if g.down == from || repo == g.hidden {
		return model.Read(value, errors.New("could not read "+string(from)), g.now)
	}
	return model.Read(value, nil, g.now)
}

func (g *github) fill(snapshot *model.Snapshot, needs model.Needs) {
	if needs.Backlog {
		snapshot.Backlog = read(g, backlogSource, home, g.backlog())
	}
	for _, id := range needs.Cards {
		card := g.cards[slices.IndexFunc(g.cards, func(c *model.Card) bool { return c.ID == id })]
		snapshot.Cards[id] = read(g, cardSource, home, *card)
	}
	for _, wanted := range needs.Items {
		item := model.Item{Ref: wanted, State: model.Missing}
		if found, ok := g.items[wanted]; ok {
			item = *found
			item.Revision = revisionOf(found)
		}
		snapshot.Items[wanted] = read(g, itemSource, wanted.Repo, item)
	}
	for _, repo := range needs.Pulls {
		snapshot.Pulls[repo] = read(g, pullSource, repo, g.openPulls(repo))
	}
	for _, repo := range needs.Activity {
		var activity model.Activity
		if repo == home {
			activity = model.Activity{Remarks: slices.Clone(g.remarks), PushesFrom: g.pushesFrom}
			activity.Pushes = list.Without(g.pushes, func(p model.Push) bool { return p.At.Before(g.pushesFrom) })
		}
		snapshot.Activity[repo] = read(g, activitySource, repo, activity)
	}
	for _, member := range needs.Assigned {
		snapshot.Assigned[member] = read(g, assignedSource, member.Repo, g.assignedTo(member))
	}
	g.fillWords(snapshot, needs)
	for _, parent := range needs.SubIssues {
		snapshot.SubIssues[parent] = read(g, itemSource, parent.Repo, slices.Clone(g.kin[parent]))
	}
	for _, member := range needs.Writers {
		snapshot.Writers[member] = read(g, roleSource, member.Repo, member.Login == writer || member.Login == coworker)
	}
}

func (g *github) backlog() model.Backlog {
	backlog := model.Backlog{Project: "board", StatusField: "status", Statuses: columns, Priorities: []string{"P0", "P1"}}
	for _, card := range g.cards {
		scanned := *card
		scanned.Revision = revisionOf(g.items[card.Item])
		backlog.Cards = append(backlog.Cards, scanned)
	}
	return backlog
}

func revisionOf(item *model.Item) (revision model.Revision) {
	if item == nil {
		return revision
	}
	for _, change := range item.Changes {
		revision.UpdatedAt = change.At
	}
	revision.Blockers, revision.OpenSubIssues = len(item.Blockers), item.OpenSubIssues
	return revision
}

func (g *github) openPulls(repo model.Repo) (pulls []model.Pull) {
	for _, pull := range g.pulls {
		if pull.Ref.Repo == repo {
			pulls = append(pulls, *pull)
		}
	}
	return pulls
}

// under opens an issue as the sub-issue of another.
func (g *github) under(parent, number int) *model.Item {
	g.kin[ref(parent)] = append(g.kin[ref(parent)], ref(number))
	return g.offBoard(number)
}

// build numbers the issues of a chain from 201.
func (g *github) build(order model.BuildOrder) wake.Built {
	built := wake.Built{Chain: order.Chain, Run: order.Run, Issues: map[string]model.Ref{}}
	for _, issue := range order.Issues {
		item := issue.Adopt
		if item.IsZero() {
			for item = ref(201); g.items[item] != nil; {
				item.Number++
			}
			made := g.offBoard(item.Number)
			made.Title, made.Labels, made.CreatedAt = issue.Title, issue.Labels, g.second()
		}
		if built.Issues[issue.Key] = item; issue.Key != "" {
			parent := cmp.Or(issue.Parent, built.Issues[issue.ParentKey])
			g.kin[parent] = append(g.kin[parent], item)
		}
	}
	return built
}

func (g *github) assignedTo(member model.RepoLogin) []model.Ref {
	return g.openIssues(func(item *model.Item) bool {
		return item.Ref.Repo == member.Repo && slices.Contains(item.Assignees, member.Login)
	})
}

func (g *github) openIssues(wanted func(*model.Item) bool) (refs []model.Ref) {
	for item := range maps.Values(g.items) {
		if item.State == model.Open && wanted(item) {
			refs = append(refs, item.Ref)
		}
	}
	slices.SortFunc(refs, func(a, b model.Ref) int { return a.Number - b.Number })
	return refs
}
