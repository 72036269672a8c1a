package chain

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/handover"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// followTask moves a task as its issue, claim and pull request show.
func followTask(l *ledger.Ledger, p model.Place) {
	task := p.Task
	item, known := l.RecentItem(task.Item)
	if !known || item.State == model.Missing && task.Item.Repo != l.Home { // another token may well see it
		return
	}
	// A read that lags shows a closed issue as open, but not as reopened.
	_, reopened := model.ReopenedSince(item, task.Since.Add(-model.ClockSlack))
	work := l.Record(task.Item)
	parked := cmp.Or(work.Parked, l.Record(work.Pull).Parked)
	wave, sawWave := l.RecentItem(p.Wave.Item)
	switch {
	case world.InLiveTurn(l.World, work) && item.State != model.Open:
		// What comes next waits for this turn's end, and for its report.
	case item.State == model.Missing:
		ledger.SetStage(l, p, model.StageSkipped, "its issue was deleted")
	case item.State != model.Open && item.NotPlanned:
		ledger.SetStage(l, p, model.StageSkipped, "it was closed as not planned")
	case item.State != model.Open:
		ledger.SetStage(l, p, model.StageComplete, "")
	case wave.State == model.Closed && wave.NotPlanned && task.Stage != model.StageComplete:
		takeAway(l, task, waveDropped.Text)
		ledger.SetStageFor(l, p, model.StageSkipped, waveDropped)
		p.Wave.Closed = true
	case task.Code == model.CodeWaveDropped && sawWave && wave.State == model.Open:
		ledger.SetStage(l, p, model.StagePending, "its wave was reopened")
		p.Wave.Closed = false
	case task.Stage.Done() && reopened:
		task.Kills = 0
		ledger.SetStage(l, p, model.StagePending, "it was reopened")
	case task.Stage.Done():
	case mergedFor(p, item) && !world.InLiveTurn(l.World, work):
		ledger.SetStageFor(l, p, model.StageComplete, ledger.PullMerged)
	case parked != nil && parked.Awaits != "":
		ledger.SetStage(l, p, model.StageRunning, "waits for a person: "+parked.Reason)
	case parked != nil:
		ledger.SetStage(l, p, model.StageFailed, parked.Reason)
	case task.Stage == model.StageFailed:
		task.Kills = 0
		ledger.SetStage(l, p, model.StageRetry, "a person has set it going again")
	case work.Claim != nil:
		followClaim(l, p, work)
	case !work.Pull.IsZero():
		task.Pull, task.Attempts = work.Pull, max(1, task.Attempts)
		ledger.SetStage(l, p, model.StageRunning, "waits for the merge of "+work.Pull.String())
	case task.Stage == model.StageRunning || task.Stage == model.StageStale:
		ledger.SetStage(l, p, model.StagePending, "it was given back")
	}
}

// mergedFor reports whether a pull request for a task was merged, although its issue stayed open.
func mergedFor(p model.Place, item model.Item) bool {
	reopening, _ := model.ReopenedSince(item, time.Time{})
	return slices.ContainsFunc(item.Closers, func(c model.Closer) bool {
		return c.State == model.Merged && c.ClosedAt.After(reopening.At) &&
			!model.ClearlyBefore(c.ClosedAt, p.Chain.StartedAt)
	})
}

func followClaim(l *ledger.Ledger, p model.Place, work model.Work) {
	switch {
	case p.Task.Stage == model.StageStale:
	case world.InLiveTurn(l.World, work) && world.Traced(l.World, work.Claim.Agent) &&
		l.Age(world.RenewedAt(l.World, work)) > l.Config.Windows.Stale:
		reap(l, p, "it showed no activity for "+times.Short(l.Config.Windows.Stale))
	default:
		ledger.BeginTask(l, work.Item, work.Claim.Agent)
		if pull, opened := world.PullOf(l.World, work); opened && pull.Draft {
			p.Task.Why += ", with the draft " + pull.Ref.String()
		}
	}
}

// reap ends a stale attempt. One that is in a turn is retried only when that has ended, so that no two run at once.
func reap(l *ledger.Ledger, p model.Place, why string) {
	work := l.Record(p.Task.Item)
	if ledger.SetStage(l, p, model.StageStale, why); world.InLiveTurn(l.World, work) {
		ledger.StopTurn(l, work.Lock(), "its task went stale")
		return
	}
	kill(l, p, why)
	handover.Write(l, model.Handoff{Agent: work.Owner, Cause: model.SunsetStale, Why: why}, work.Item)
}

func kill(l *ledger.Ledger, p model.Place, why string) {
	lock := model.Lock{Item: p.Task.Item}
	ledger.SetStage(l, p, model.StageKilled, why)
	ledger.EndClaim(l, lock, model.EndStale, why)
	next := model.StageRetry
	if p.Task.Kills++; p.Task.Kills > l.Config.Chains.Retries {
		why = "it has failed " + prose.Plural(p.Task.Kills, "attempt") + " in its chain; the last: " + why
		if ledger.GiveUp(l, lock, why) {
			next = model.StageFailed
		}
	}
	ledger.SetStage(l, p, next, why)
}

// StaleTask handles the stale claim of a task, unless its agent was kept from working.
func StaleTask(l *ledger.Ledger, work model.Work, why string) (handled bool) {
	p, is := world.TaskOf(l.World, work.Item)
	if !is || work.Duty != model.DutyWork || p.Chain.Stage == model.StagePaused {
		return false
	}
	if hold, held := signals.StrictestHold(l.World, l.Member(work.Claim.Agent)); held &&
		hold.Cause != model.CauseBackoff || l.State.Agents[work.Claim.Agent].LastOutcome == model.Limited {
		return false
	}
	reap(l, p, why)
	return true
}

// JudgeTask takes note of a turn on a task or on its pull request.
func JudgeTask(l *ledger.Ledger, pulse model.Pulse, item model.Item, receipt model.Receipt) {
	work := l.Record(pulse.Claimed.Item)
	p, is := world.TaskOf(l.World, cmp.Or(work.Issue, pulse.Claimed.Item))
	if !is || pulse.Claimed.Lock().Duty != model.DutyWork {
		return
	}
	// Where a report may not be posted, the state branch may not have it either.
	if receipt.Report != "" && l.Config.PostsReports(item.Private) {
		p.Task.SetReport(receipt.Report)
	}
	died := (receipt.Outcome == model.Lost || receipt.Outcome == model.TurnFailed) && receipt.Counted() &&
		!pulse.StartedAt.IsZero()
	switch p.Task.Pull = cmp.Or(work.Pull, p.Task.Pull); {
	case work.Claim == nil || work.Claim.Agent != pulse.Agent || work.Item != p.Task.Item ||
		world.Publishing(l.World, work.Item):
	case p.Task.Stage == model.StageStale && !died:
		reap(l, p, p.Task.Why)
	case died && receipt.Outcome == model.Lost:
		p.Task.Kills-- // a machine that slept or died uses up no retry; limits.item-turns bounds these
		kill(l, p, "its turn was lost: "+receipt.Detail)
	case died:
		kill(l, p, "its turn failed: "+receipt.Detail)
	}
}

var waveDropped = model.StageReason{Text: "its wave was closed as not planned", Code: model.CodeWaveDropped}
