package bridge

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const (
	minute = time.Minute
	hour   = time.Hour

	homeRepo model.Repo  = "acme/app"
	writer   model.Login = "alice" // whose token the bridges use
)

var (
	home    = model.Home{Repo: homeRepo, DefaultBranch: "main", Viewer: writer}
	columns = []model.Option{
		{ID: "todo", Name: "To Do"}, {ID: "doing", Name: "In Progress"}, {ID: "review", Name: "In review"},
	}
)

// github is a repository in memory, with a board and a state branch. A slice that
// was handed out is never changed, so what was read stays as old as its read.
type github struct {
	// A goroutine of a test holds this lock except while it waits, so only one runs at a time.
	sync.Mutex

	config model.Config
	state  model.State
	events []model.Event
	head   int // the number of commits on the state branch

	items     map[model.Ref]*model.Item
	cards     []model.Card
	pulls     []*model.Pull // the open ones
	activity  model.Activity
	changedAt time.Time // the newest change that a probe shows
	lastID    int
	slept     atomic.Int64

	tried, landed []time.Time // the pushes to the state branch, with and without those that lost a race
	pushedWork    []time.Time // all others

	// receive, if set, carries out the outbox's writes. Without it they change nothing.
	receive func(model.Write) wake.Sent
}

func newGitHub() *github {
	return &github{config: model.DefaultConfig(), items: map[model.Ref]*model.Item{}}
}

func ref(number int) model.Ref { return model.Ref{Repo: homeRepo, Number: number} }

// stamp is the time as GitHub gives it, in whole seconds.
func (g *github) stamp() time.Time { return g.now().UTC().Truncate(time.Second) }

// now is GitHub's time, which goes on while a machine sleeps and its timers stand still.
func (g *github) now() time.Time { return time.Now().Add(time.Duration(g.slept.Load())) }

func (g *github) touch() { g.changedAt = g.stamp() }

func (g *github) newID() string {
	g.lastID++
	return fmt.Sprint("id", g.lastID)
}

// openIssue puts a writer's issue into the board's first column.
func (g *github) openIssue(number int) *model.Item {
	item := &model.Item{Ref: ref(number), State: model.Open, Author: writer}
	card := model.Card{
		ID: model.NodeID(g.newID()), Type: model.CardIssue, Item: item.Ref, Open: true, Status: columns[0],
	}
	g.items[item.Ref], g.cards = item, append(g.cards, card)
	g.touch()
	return item
}

func (g *github) openPull(number int, author model.Login, branch string, closes int) *model.Pull {
	pull := &model.Pull{
		Ref: ref(number), Author: author, CreatedAt: g.stamp(), Head: branch, Base: "main",
		Closes: []model.Ref{ref(closes)},
	}
	g.items[ref(closes)].Closers = []model.Closer{{Ref: pull.Ref, State: model.Open, Author: author}}
	g.items[pull.Ref] = &model.Item{Ref: pull.Ref, IsPull: true, State: model.Open, Author: author}
	g.pulls = append(g.pulls, pull)
	return pull
}

func (g *github) closeIssue(number int) {
	g.items[ref(number)].State, g.items[ref(number)].ClosedAt = model.Closed, g.stamp()
	g.card(ref(number)).Open = false
	g.touch()
}

func (g *github) card(item model.Ref) *model.Card {
	return &g.cards[slices.IndexFunc(g.cards, func(c model.Card) bool { return c.Item == item })]
}

func (g *github) push(actor model.Login, branch, commit string) {
	g.pushedWork = append(g.pushedWork, time.Now())
	g.activity.Pushes = append(g.activity.Pushes, model.Push{Actor: actor, Branch: branch, Commit: commit, At: g.stamp()})
}

func (g *github) comment(item model.Ref, author model.Login, body string) *model.Remark {
	g.activity.Remarks = append(g.activity.Remarks, model.Remark{
		ID: g.newID(), Kind: model.Comment, Item: item, Author: author, At: g.stamp(), Speech: markdown.ParseSpeech(body),
	})
	g.touch()
	return &g.activity.Remarks[len(g.activity.Remarks)-1]
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}

// write carries out an effect, and returns its receipt.
func (g *github) write(effect model.Effect) wake.Command {
	g.touch()
	switch e := effect.(type) {
	case model.Write:
		if g.receive != nil {
			return g.receive(e)
		}
		return wake.Sent{Write: e, At: g.stamp()}
	case model.Moving:
		id, card := e.Move.To, g.card(e.Item)
		if e.Undo {
			id = e.Move.From
		}
		card.Status = columns[slices.IndexFunc(columns, func(o model.Option) bool { return o.ID == id })]
		card.StatusAt = g.stamp()
	case model.Assigning:
		item := g.items[e.Item]
		change := model.Change{ID: g.newID(), Kind: model.Unassigned, Actor: writer, Assignee: e.Login, At: g.stamp()}
		if item.Assignees = without(item.Assignees, e.Login); !e.Undo {
			change.Kind, item.Assignees = model.Assigned, append(item.Assignees, e.Login)
		}
		item.Changes = append(item.Changes, change)
	default:
		panic(fmt.Sprintf("the GitHub of these tests cannot write %T", effect))
	}
	return wake.Mirrored{Effect: effect, At: g.now()}
}

func fact[T any](g *github, value T) model.Fact[T] { return model.Read(value, nil, g.now()) }

// read puts into a snapshot what a decision needs.
func (g *github) read(snapshot *model.Snapshot, needs model.Needs) {
	if needs.Backlog {
		backlog := model.Backlog{
			Project: "board", StatusField: "status", Statuses: columns, Cards: slices.Clone(g.cards),
		}
		for i, card := range g.cards {
			backlog.Cards[i].Revision = revisionOf(g.items[card.Item])
		}
		snapshot.SetBacklog(fact(g, backlog))
	}
	for _, id := range needs.Cards {
		snapshot.Cards[id] = fact(g, g.cards[slices.IndexFunc(g.cards, func(c model.Card) bool { return c.ID == id })])
	}
	for _, wanted := range needs.Items {
		item := *g.items[wanted]
		item.Revision = revisionOf(&item)
		snapshot.Items[wanted] = fact(g, item)
	}
	for _, repo := range needs.Pulls {
		var pulls []model.Pull
		for _, pull := range g.pulls {
			pulls = append(pulls, *pull)
		}
		snapshot.Pulls[repo] = fact(g, pulls)
	}
	for _, repo := range needs.Activity {
		snapshot.Activity[repo] = fact(g, g.activity)
	}
	for _, member := range needs.Assigned {
		var assigned []model.Ref
		for _, card := range g.cards {
			if card.Open && slices.Contains(g.items[card.Item].Assignees, member.Login) {
				assigned = append(assigned, card.Item)
			}
		}
		snapshot.Assigned[member] = fact(g, assigned)
	}
	for _, member := range needs.Writers {
		snapshot.Writers[member] = fact(g, member.Login == writer)
	}
	for _, query := range needs.Queries {
		switch q := query.(type) {
		case model.TextOf:
			model.Answer(snapshot, q, fact(g, g.text(q.Item)))
		case model.ChecksOf:
			model.Answer(snapshot, q, fact(g, []model.CheckResult(nil)))
		case model.WorkflowsOf:
			model.Answer(snapshot, q, fact(g, model.Workflows{}))
		case model.ProofSettingsOf:
			model.Answer(snapshot, q, fact(g, model.ProofSettings{}))
		case model.HealthOf:
			model.Answer(snapshot, q, fact(g, model.BranchHealth{}))
		case model.ClaimsIn:
			model.Answer(snapshot, q, fact(g, model.SharedClaims{}))
		case model.ChainDefinitions:
			model.Answer(snapshot, q, fact(g, []model.Definition(nil)))
		}
	}
}

func revisionOf(item *model.Item) model.Revision {
	revision := model.Revision{Blockers: len(item.Blockers)}
	if len(item.Changes) > 0 {
		revision.UpdatedAt = item.Changes[len(item.Changes)-1].At
	}
	return revision
}

func (g *github) text(item model.Ref) model.Text {
	text := model.Text{Body: "the body of " + item.String()}
	for _, remark := range g.activity.Remarks {
		if remark.Item == item {
			text.Posts = append(text.Posts, model.Post{Remark: remark, Body: "by " + string(remark.Author)})
		}
	}
	for _, pull := range g.pulls {
		if pull.Ref == item {
			text.Branch = model.Branch{Head: pull.Head, Commit: pull.Commit, Base: pull.Base, Closes: pull.Closes}
		}
	}
	return text
}
