package waits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// NoReviewer is why a finished pull request waits when nobody was asked to review it.
const NoReviewer = "it has no reviewer"

// All lists what the state alone shows to be waiting for a person.
func All(w *world.World) (waits []model.Wait) {
	waits = slices.Concat(questions(w), plans(w), parkedFor(w, model.WaitProtected), outboxWaits(w))
	for _, hold := range w.State.Team.Holds {
		if hold.Account == "" && hold.ExpiresAt.IsZero() {
			waits = append(waits, model.Wait{Kind: model.WaitHold, Why: hold.String(), Cure: "gh wake resume --all"})
		}
	}
	waits = append(waits, work.ExposureWaits(w)...)
	if red := w.State.Proofs.Red; red != nil && !red.Issue.IsZero() {
		notice := model.Notice{Kind: model.WaitRedBase, Item: red.Issue}
		waits = append(waits, model.Wait{
			Kind: notice.Kind, Item: red.Issue, Cure: notice.Cure(),
			Why: fmt.Sprintf("%s is red until this is mended and merged: %s", evidence.BaseOf(w), red.Why()),
		})
	}
	for _, agent := range w.Roster().Members {
		state, holds := w.State.Agents[agent.Name], signals.Holds(w, agent)
		stopped := slices.IndexFunc(state.Holds, func(h model.Hold) bool { return h.ExpiresAt.IsZero() })
		long := slices.IndexFunc(holds, model.Hold.OutlastsANight)
		_, zoned := w.State.HoursOf(w.Config, agent.Agent)
		switch setup := slices.IndexFunc(holds, func(h model.Hold) bool { return h.Cause == model.CauseSetup }); {
		case agent.Status != model.Active:
		case setup >= 0 && agent.Leader != agent.Name: // its leader stands for it
		case setup >= 0:
			waits = append(waits, model.Wait{
				Kind: model.WaitSetup, Agent: agent.Name, Why: holds[setup].Reason, Cure: "gh wake doctor",
			})
		case stopped >= 0:
			waits = append(waits, model.Wait{
				Kind: model.WaitHold, Agent: agent.Name, Why: state.Holds[stopped].String(),
				Cure: "gh wake resume " + string(agent.Name),
			})
		case long >= 0 && agent.Leader == agent.Name:
			waits = append(waits, model.Wait{
				Kind: model.WaitHold, Agent: agent.Name, Why: holds[long].String(),
				Cure: "gh wake resume " + string(agent.Name),
			})
		case !zoned && agent.Leader == agent.Name:
			waits = append(waits, model.Wait{
				Kind: model.WaitSetup, Agent: agent.Name, Why: signals.NoZone, Cure: signals.NoZoneCure,
			})
		case state.Pulse.Live():
		case state.Unanswered || state.Pulse.Waiting() && !w.Now.Before(state.Pulse.ExpiresAt):
			waits = append(waits, agent.Silence())
		case state.LastOutcome == model.NoSend:
			waits = append(waits, muteComposer(w, agent.Name)...)
		}
	}
	waits = append(waits,
		parkedFor(w, model.WaitParked, model.WaitAnswer, model.WaitDroppedBlocker, model.WaitCircle)...)
	for _, damage := range w.State.Damaged {
		if item := damage.Lock.Item; !item.IsZero() {
			waits = append(waits, model.Wait{
				Kind: model.WaitParked, Item: item, Why: "its record on the state branch is corrupt",
				Cure: "gh wake unclaim " + item.String(),
			})
		}
	}
	return slices.Concat(waits, chainWaits(w), unpublished(w), OfRelease(w), routineWaits(w),
		parkedFor(w, model.WaitFiled))
}

// unpublished lists the items that were closed lately with work that no pull request has.
func unpublished(w *world.World) (waits []model.Wait) {
	for _, notice := range w.State.Team.Unpublished {
		if w.Age(notice.At) < model.UnpublishedShownFor {
			waits = append(waits, model.Wait{
				Kind: notice.Kind, Item: notice.Item, Agent: notice.Agent, Cure: notice.Cure(),
				Why: notice.Why + "; to let it go, run gh wake unclaim " + notice.Item.String(),
			})
		}
	}
	return waits
}

func parkedFor(w *world.World, kinds ...model.WaitKind) (waits []model.Wait) {
	for _, work := range w.WorkWhere(func(r model.Work) bool { return r.Parked != nil }) {
		if slices.Contains(kinds, model.ParkingWait(work).Kind) && !world.InUnfinishedPlan(w, work) {
			waits = append(waits, model.ParkingWait(work))
		}
	}
	return waits
}

// muteComposer is the wait of an agent whose composer turns work down without saying so.
func muteComposer(w *world.World, name model.Name) []model.Wait {
	var reasons []string
	for _, work := range w.WorkWhere(func(r model.Work) bool { return len(r.Declines) > 0 }) {
		for _, decline := range work.Declines {
			if decline.Agent == name && decline.Mute {
				reasons = append(reasons, decline.Reason)
			}
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	why := fmt.Sprintf("its composer gave no verdict on %s (%s); mend it and join again, or remove it",
		prose.Plural(len(reasons), "item"), reasons[0])
	return []model.Wait{{
		Kind: model.WaitComposer, Agent: name, Why: why, Cure: fmt.Sprintf("gh wake join %s --compose ''", name),
	}}
}

// OfPulls lists the agents' pull requests with which no agent has anything more to do.
func OfPulls(w *world.World) (waits []model.Wait, known bool) {
	inReview := map[model.Ref]bool{}
	for _, agent := range w.Roster().Members {
		if agent.Status == model.Active && !agent.HostedBy(model.HostedCopilot) {
			for _, entry := range work.Reviews(w, agent) {
				inReview[entry.Item] = true
			}
		}
	}
	pulls, known := world.AllPulls(w)
	for _, pull := range pulls {
		record := w.Record(pull.Ref)
		if pull.Draft || world.Owner(w, pull) == "" || inReview[pull.Ref] || record.Claim != nil ||
			record.Parked != nil {
			continue
		}
		if found, troubled := work.FixNeeded(w, pull); !troubled {
			waits = append(waits, OfPull(w, pull))
		} else if w.Member(world.Owner(w, pull)).HostedBy(model.HostedCopilot) {
			wait := OfPull(w, pull)
			wait.Why = found.Why + ", and Copilot mends it only when a person asks"
			wait.Cure = fmt.Sprintf("gh pr comment %d -R %s --body '@copilot please fix this'", pull.Ref.Number,
				pull.Ref.Repo)
			waits = append(waits, wait)
		}
	}
	return waits, known
}

// OfPull says what a pull request waits for, and what a person can do.
func OfPull(w *world.World, pull model.Pull) model.Wait {
	wait := model.Wait{
		Kind: model.WaitPull, Item: pull.Ref, Agent: world.Owner(w, pull), Title: pull.Title, Why: NoReviewer,
		Cure: model.ReviewCommand(pull.Ref),
	}
	a, mayMerge := evidence.Of(w, pull), pull.Author == w.Snapshot.Home.Viewer && !pull.Author.IsBot()
	a.Aboard = train.IsAboard(w, pull.Ref)
	for _, request := range pull.Requests {
		wait.Why = "it waits for a team's review"
		if request.Reviewer != "" {
			wait.Why = "it waits for the review of " + string(model.Person(request.Reviewer))
		}
	}
	for _, remark := range world.SincePush(w, pull) {
		if remark.Verdict == model.Approve && world.SpeaksToAgents(w, remark) {
			wait.Why, mayMerge = world.WhoWrote(w, remark)+" approved it", true
		}
	}
	view := fmt.Sprintf("gh pr view %d -R %s --comments", pull.Ref.Number, pull.Ref.Repo)
	wait.Why += "; " + cmp.Or(a.Obstacle, a.Headline())
	switch {
	case a.State == model.PullHeld:
		wait.Cure = "gh wake allow " + pull.Ref.String()
	case a.Pending:
		wait.Cure = "gh wake bridge"
	case mayMerge && a.Obstacle == "" && len(a.StandsOn) == 0: // GitHub takes no approval from its author
		wait.Cure = fmt.Sprintf("gh pr merge %d -R %s", pull.Ref.Number, pull.Ref.Repo)
	case pull.Checks == model.ChecksHeld || pull.Checks == model.ChecksMissing:
		wait.Cure = fmt.Sprintf("gh pr view %d -R %s --web", pull.Ref.Number, pull.Ref.Repo)
	case mayMerge:
		wait.Cure = view
	}
	issue, _ := world.IssueWork(w, pull)
	switch veto, trouble := world.Cancelled(w, pull), work.TroubleOf(w, pull).Why; {
	case veto.Close:
		wait.Why, wait.Cure = veto.Text, fmt.Sprintf("gh pr close %d -R %s", pull.Ref.Number, pull.Ref.Repo)
	case veto.Text != "":
		wait.Why, wait.Cure = veto.Text+", so no agent works on it", view
	case trouble != "":
		wait.Why, wait.Cure = trouble, view
		if left := work.LeftToPerson(w, pull); left != "" {
			wait.Why += ", and " + left + ", so its agent waits for a comment"
		}
	case issue.Parked != nil:
		wait.Why, wait.Cure = "its issue is set aside: "+issue.Parked.Reason, model.ParkingWait(issue).Cure
	case world.Unheard(w, pull) != "":
		wait.Why, wait.Cure = wait.Why+"; "+world.Unheard(w, pull), view
	}
	for _, note := range work.BotNotes(w, pull) {
		if !strings.Contains(wait.Why, note) {
			wait.Why += "; " + note
		}
	}
	return wait
}

// NoticeWanted reports whether what a notice announces is still waiting.
func NoticeWanted(w *world.World, n model.Notice) (still, known bool) {
	if n.Kind == model.WaitPull {
		if _, known := w.Pulls(n.Item.Repo); !known {
			return false, false
		}
	}
	if !n.Unmarked {
		return stillWaits(w, n), true
	}
	activity, known := w.Activity(n.Item.Repo)
	posted := slices.ContainsFunc(activity.Remarks, func(r model.Remark) bool {
		return r.Ours && r.Key == "" && r.Item == n.Item && !model.ClearlyBefore(r.At, n.At)
	})
	return !posted && stillWaits(w, n), known
}

func stillWaits(w *world.World, notice model.Notice) bool {
	if notice.Kind == model.WaitPull {
		pull, open := w.OpenPull(notice.Item)
		return open && len(pull.Requests) == 0
	}
	return slices.ContainsFunc(All(w), func(wait model.Wait) bool {
		return wait.Kind == notice.Kind && (wait.Item == notice.Item || wait.Agent != "" && wait.Agent == notice.Agent)
	})
}

// MaxBuildFailures is how often the making of a chain's issues may fail before a person must look.
const MaxBuildFailures = 5

// chainWaits lists what in the chains needs a person. A failed task is among the parked items.
func chainWaits(w *world.World) (waits []model.Wait) {
	for _, chain := range w.Chains() {
		if chain.Ended() || chain.AwaitsApproval() {
			continue
		}
		if chain.Code == model.CodeRootClosed {
			waits = append(waits, model.Wait{
				Kind: model.WaitChain, Item: chain.Item, Why: "the chain " + chain.Name + " is paused: " + chain.Why,
				Cure: "gh issue reopen " + strconv.Itoa(chain.Item.Number),
			})
		}
		if chain.Build != nil && chain.Build.Failures >= MaxBuildFailures {
			waits = append(waits, model.Wait{
				Kind: model.WaitChain, Item: chain.Item, Why: "the chain " + chain.Name + " " + chain.Why,
				Cure: "gh wake chain start " + chain.Name,
			})
		}
		for _, p := range chain.Places()[1:] {
			if node := p.Node(); node.Asked && node.OpenedAt.IsZero() && !node.Approved && !node.Stage.Done() {
				waits = append(waits, model.Wait{
					Kind: model.WaitApproval, Item: node.Item, Why: p.String() + " waits for a writer's approval",
					Cure: model.Notice{Kind: model.WaitApproval, Item: node.Item}.Cure(),
				})
			} else if node.Code == model.CodeClosedInstead && node.OpenedAt.IsZero() {
				waits = append(waits, model.Wait{
					Kind: model.WaitChain, Item: node.Item, Why: p.String() + " " + node.Why,
					Cure: "gh wake chain dispatch " + p.String(),
				})
			} else if p.Task != nil && p.Task.Waiting && node.Code != model.CodeAllBusy {
				waits = append(waits, model.Wait{
					Kind: model.WaitChain, Item: node.Item, Why: p.String() + " has not started: " + node.Why,
					Cure: "gh wake why " + node.Item.String(),
				})
			}
		}
	}
	return waits
}

// outboxWaits lists the writes that keep failing.
func outboxWaits(w *world.World) (waits []model.Wait) {
	for _, write := range w.State.Outbox {
		if cure := "gh wake retry " + write.Item.String(); write.Stuck {
			if write.Item.IsZero() {
				cure = "gh wake doctor" // a later tick tries again
			}
			waits = append(waits, model.Wait{
				Kind: model.WaitWrite, Item: write.Item, Agent: write.Agent, Why: write.WhyStuck(),
				Cure: cure,
			})
		}
	}
	return waits
}
