package turns

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// A record keeps this many turns, which is more than an item gets unattended.
const keptSpans = 12

// TakeWaiting passes an agent's waiting pulse through the gate once more.
func TakeWaiting(l *ledger.Ledger, agent model.Member, machine string) (turn model.Turn, taken bool) {
	waiting := *l.PulseOf(agent.Name)
	if !world.MayJudgeIdle(l.World, agent.Name) {
		return model.Turn{}, false
	}
	if why := world.WhyDisabled(l.World); why != "" && !waiting.Explicit {
		ledger.CancelPulse(l, agent.Name, why, false)
		return model.Turn{}, false
	}
	for _, gate := range []signals.Signal{signals.Idle(l.World, agent), signals.Ready(l.World, agent, waiting.Forced)} {
		if !gate.On {
			ledger.CancelPulse(l, agent.Name, gate.Evidence, false)
			return model.Turn{}, false
		}
	}
	free := StillFree(l.World, agent, waiting)
	if len(free) > 0 && world.Reread(l.World, free[0].Item) {
		if _, known := world.ForeignProof(l.World, free[0].Item.Repo); !known {
			return model.Turn{}, false // its work would go out without its proof
		}
		return Take(l, agent, waiting, free[0], machine), true
	} else if len(free) == 0 && l.AllRead(waiting.Repos()...) {
		ledger.CancelPulse(l, agent.Name, "its work has gone", false)
	}
	return model.Turn{}, false
}

// RunningAt counts the turns that a machine is running.
func RunningAt(w *world.World, machine string) (running int) {
	for _, state := range w.State.Agents {
		if state.Pulse.Live() && state.Pulse.Machine == machine {
			running++
		}
	}
	return running
}

// StillFree returns the entries of a pulse that the agent could start now.
func StillFree(w *world.World, agent model.Member, pulse model.Pulse) []model.Entry {
	duties, room := work.Duties(w, agent), world.RoomForItems(w) > 0
	var free []model.Entry
	for _, entry := range pulse.Queue {
		if duty, is := list.Find(duties, func(duty model.Entry) bool { return duty.Lock() == entry.Lock() }); is {
			entry = duty
		} else if item, ok := w.Item(entry.Item); ok && entry.Kind == model.KindBacklog &&
			work.Wants(w, agent, item) && backlog.Obstacle(w, item).Kind == "" {
			entry = work.BacklogEntry(w, item)
		} else {
			if len(free) == 0 && backlog.LockObstacle(w, entry.Lock(), agent.Name).Kind == "" {
				world.CatchUp(w, agent, entry, pulse.SentAt)
			}
			continue
		}
		if (room || !work.IsNewItem(w, entry)) && !work.ExposedSinceDealt(w, agent, entry) {
			free = append(free, entry)
		}
	}
	return free
}

// Take claims an entry of a pulse for a machine, and returns what that needs to run the turn.
func Take(l *ledger.Ledger, agent model.Member, pulse model.Pulse, entry model.Entry, machine string) model.Turn {
	ledger.DropSummons(l, pulse.ID)
	// A hosted agent may have joined a machine too.
	joined := slices.ContainsFunc(l.State.Agents[agent.Name].Routes,
		func(r model.Route) bool { return r.Machine == machine })
	if joined {
		pulse.Dispatch = nil
	}
	pulse.Machine, pulse.Claimed, pulse.TakenAt = machine, model.Entry{Item: entry.Item, Kind: entry.Kind}, l.Now
	pulse.ExpectedAction, pulse.Request = work.Action(entry), model.Request{By: entry.By, URL: entry.URL}
	if entry.Kind != model.KindFix {
		pulse.Request = model.Request{}
	}
	resubmit := publish.Resubmission(l.World, l.Work(entry.Lock()))
	pulse.Resubmits = resubmit != nil
	budget := signals.Budget(l.World, agent)
	if agent.HostedBy(model.HostedWorkflow) && agent.Slots > 1 || signals.IsShared(l.World, agent.Account) {
		pulse.Budget = budget
	}
	l.Log(model.Event{
		Type: model.EventPulseTaken, Agent: agent.Name, Item: entry.Item, Pulse: pulse.ID, Detail: string(entry.Kind),
	})

	state := signals.Seen(l.World, agent.Name)
	state.Pulse, state.Prompted = &pulse, false
	l.PutAgent(agent.Name, state)

	work := ledger.Claim(l, agent, entry)
	if world.TouchedSinceLastTurn(l.World, work) {
		work.Counts = model.Counts{}
	}
	pull, isPull := l.OpenPull(entry.Item)
	draft, hasDraft := world.PullOf(l.World, work)
	work.Login = l.Snapshot.Home.Viewer
	work.Spans = list.Tail(list.With(work.Spans,
		model.Span{
			Agent: agent.Name, Login: work.Login, Start: world.MomentAt(l.World, l.Now, entry.Item),
			Head: cmp.Or(pull.Commit, draft.Commit), Wording: wordingFor(l.World, work),
		}), keptSpans)

	if entry.Kind == model.KindReview {
		claim := *work.Claim
		claim.Head, work.Claim = pull.Commit, &claim
	}
	l.PutWork(work)

	item, _ := l.Item(entry.Item)
	turn := model.Turn{
		Pulse: pulse, Entry: entry, URL: item.URL, Home: l.Home, Private: item.Private,
		Branch: work.Branch, TimeLimit: l.Config.Limits.Turn, Stall: l.Config.Limits.Stall, Budget: budget,
		Hosted: agent.Route != nil && !joined, Allowed: publish.AllowedFor(l.World, work), Resubmit: resubmit,
	}
	turn.SunsetAt, turn.Footing = l.State.SunsetOf(agent.Name), ledger.FootingFor(l, entry)
	turn.Foreign, _ = world.ForeignProof(l.World, entry.Item.Repo)
	if entry.Item.Repo == l.Home {
		turn.Base = evidence.BaseOf(l.World)
		turn.From = turn.Base
	}
	if isPull {
		turn.Base = pull.Base
		// A fork's code is a stranger's, and a harness may run what it finds in a checkout.
		if !pull.FromFork {
			turn.From = pull.Head
		}
	} else if hasDraft && !draft.FromFork {
		turn.Draft, turn.Branch = draft.Ref, draft.Head
	}
	return turn
}

// wordingFor returns the wording of the issue that some work is for. A turn's brief is read just after it.
func wordingFor(w *world.World, work model.Work) model.Wording {
	if work.Duty != model.DutyWork {
		return ""
	}
	issue, _ := w.ItemSince(cmp.Or(work.Issue, work.Item), w.Began)
	return issue.Wording
}

// Start counts a taken pulse as a turn of its agent.
func Start(l *ledger.Ledger, name model.Name, id model.PulseID) {
	state := l.State.Agents[name]
	if !state.Pulse.Live() || state.Pulse.ID != id || !state.Pulse.StartedAt.IsZero() {
		return
	}
	pulse := *state.Pulse
	// A resubmission that needs its agent after all is a turn like any other.
	pulse.StartedAt, pulse.Resubmits, state.Pulse = l.Now, false, &pulse
	state.TurnsToday = list.With(signals.TurnsToday(l.World, name), l.Now)
	l.PutAgent(name, state)
	l.Log(model.Event{Type: model.EventPulseStarted, Agent: name, Item: pulse.Claimed.Item, Pulse: pulse.ID})
}
