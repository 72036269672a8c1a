package ledger

import (
	"cmp"
	"path"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// PeopleFor returns who is to hear that some work waits: those that the config names, or else the people among the
// given logins, the item's author and whoever runs its agent. Failing those, it is the repository's owner.
func PeopleFor(w *world.World, work model.Work, also ...model.Login) []model.Login {
	if len(w.Config.Mention) > 0 {
		return w.Config.Mention
	}
	issue, _ := w.Item(cmp.Or(w.Record(work.Item).Issue, work.Item))
	isPerson := func(login model.Login) bool {
		return login != "" && !w.IsAgent(login) && !login.IsBot() && world.Trusted(w, work.Item.Repo, login)
	}
	people := list.Only(slices.Concat(also, []model.Login{issue.Author, work.Login}), isPerson)
	if len(people) == 0 {
		people = list.Only([]model.Login{model.LoginOf(w.Home.Owner(), false)}, isPerson)
	}
	return list.SortedSet(people)
}

// MentionOrDefer returns those of some people whom a comment from here would notify. GitHub tells nobody of their own
// comment, so the mention of this token's person is left to the workflow, which is started for it.
func MentionOrDefer(l *Ledger, item model.Ref, kind model.WaitKind, people []model.Login) []model.Login {
	viewer := l.Snapshot.Home.Viewer
	if !slices.Contains(people, viewer) {
		return people
	}
	call := model.Call{Item: item, Kind: kind, Login: viewer}
	if !slices.Contains(l.State.Team.Calls, call) {
		l.State.Team.Calls, l.Changed = list.With(l.State.Team.Calls, call), true
	}
	workflows, _ := world.Ask(l.World, model.WorkflowsOf{Repo: l.Home}, l.Began.Add(-world.FeedMaxAge))
	if slices.ContainsFunc(workflows.Files, func(w model.Workflow) bool {
		return path.Base(w.File) == model.TickWorkflow
	}) {
		DropEffects(l, func(model.TickRequest) bool { return true })
		l.Effects = append(l.Effects, model.TickRequest{Branch: l.Snapshot.Home.DefaultBranch})
	}
	return list.Without(people, func(login model.Login) bool { return login == viewer })
}

// SendDeferredMentions mentions the people whom this token can notify, and drops those for what waits no more.
func SendDeferredMentions(l *Ledger) {
	if len(l.State.Team.Calls) == 0 {
		return
	}
	var kept []model.Call
	all := waits.All(l.World)
	for _, call := range l.State.Team.Calls {
		switch wait, waiting := list.Newest(all, func(w model.Wait) bool {
			return w.Item == call.Item && w.Kind == call.Kind
		}); {
		case !waiting:
		case call.Login == l.Snapshot.Home.Viewer:
			kept = append(kept, call)
		default:
			l.Enqueue(call.Item, "", model.CallNote{Login: call.Login, Kind: call.Kind, Why: wait.Why})
		}
	}
	l.State.Team.Calls = kept
}
