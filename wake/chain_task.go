package wake

import (
	"cmp"
	"slices"
	"time"
)

const maxTaskReportBytes = 1000

// SetReport keeps a report, masked and cut, for the briefs of later tasks.
func (t *Task) SetReport(report string) { t.Report = cut(mask(report), maxTaskReportBytes) }

// followTask moves a task as its issue, claim and pull request show.
func (d *decision) followTask(p place) {
	task := p.task
	item, known := d.recentItem(task.Item)
	if !known || item.State == Missing && task.Item.Repo != d.home { // another token may well see it
		return
	}
	// A read that lags shows a closed issue as open, but not as reopened.
	_, reopened := reopenedSince(item, task.Since.Add(-clockSlack))
	work := d.state.Work[Lock{Item: task.Item}]
	parked := cmp.Or(work.Parked, d.state.Work[Lock{Item: work.Pull}].Parked)
	wave, sawWave := d.recentItem(p.wave.Item)
	switch {
	case d.inLiveTurn(work) && item.State != Open:
		// What comes next waits for this turn's end, and for its report.
	case item.State == Missing:
		d.move(p, StageSkipped, "its issue was deleted")
	case item.State != Open && item.NotPlanned:
		d.move(p, StageSkipped, "it was closed as not planned")
	case item.State != Open:
		d.move(p, StageComplete, "")
	case wave.State == Closed && wave.NotPlanned && task.Stage != StageComplete:
		d.takeAway(task, waveDropped.text)
		d.moveFor(p, StageSkipped, waveDropped)
		p.wave.Closed = true
	case task.Code == codeWaveDropped && sawWave && wave.State == Open:
		d.move(p, StagePending, "its wave was reopened")
		p.wave.Closed = false
	case task.Stage.done() && reopened:
		task.Kills = 0
		d.move(p, StagePending, "it was reopened")
	case task.Stage.done():
	case d.mergedFor(p, item) && !d.inLiveTurn(work):
		d.moveFor(p, StageComplete, pullMerged)
	case parked != nil && parked.Awaits != "":
		d.move(p, StageRunning, "waits for a person: "+parked.Reason)
	case parked != nil:
		d.move(p, StageFailed, parked.Reason)
	case task.Stage == StageFailed:
		task.Kills = 0
		d.move(p, StageRetry, "a person has set it going again")
	case work.Claim != nil:
		d.followClaim(p, work)
	case !work.Pull.IsZero():
		task.Pull, task.Attempts = work.Pull, max(1, task.Attempts)
		d.move(p, StageRunning, "waits for the merge of "+work.Pull.String())
	case task.Stage == StageRunning || task.Stage == StageStale:
		d.move(p, StagePending, "it was given back")
	}
}

// mergedFor reports whether a pull request for a task was merged, although its issue stayed open.
func (d *decision) mergedFor(p place, item Item) bool {
	reopening, _ := reopenedSince(item, time.Time{})
	return slices.ContainsFunc(item.Closers, func(c Closer) bool {
		return c.State == Merged && c.ClosedAt.After(reopening.At) && !c.ClosedAt.Before(p.chain.StartedAt.Add(-clockSlack))
	})
}

func (d *decision) followClaim(p place, work Work) {
	switch {
	case p.task.Stage == StageStale:
	case d.inLiveTurn(work) && d.traced(work.Claim.Agent) && d.age(d.renewedAt(work)) > d.Config.Windows.Stale:
		d.reap(p, "it showed no activity for "+Brief(d.Config.Windows.Stale))
	default:
		d.beginTask(work.Item, work.Claim.Agent)
		if pull, opened := d.pullOf(work); opened && pull.Draft {
			p.task.Why += ", with the draft " + pull.Ref.String()
		}
	}
}

// beginTask notes that an agent has the claim on a task.
func (d *decision) beginTask(ref Ref, name Name) {
	if p, is := d.taskOf(ref); is && !p.task.Stage.done() {
		if p.task.Stage == StageRetry || p.task.Attempts == 0 {
			p.task.Attempts++
		}
		d.move(p, StageRunning, string(name)+" has it")
		if p.wave.Stage == StagePending {
			d.move(place{p.chain, p.wave, nil}, StageRunning, p.wave.toGo())
		}
	}
}

// reap ends a stale attempt. One that is in a turn is retried only when that has ended, so that no two run at once.
func (d *decision) reap(p place, why string) {
	work := d.state.Work[Lock{Item: p.task.Item}]
	if d.move(p, StageStale, why); d.inLiveTurn(work) {
		d.stopTurn(work.Lock(), "its task went stale")
		return
	}
	d.kill(p, why)
	d.handOver(Handoff{Agent: work.Owner, Cause: SunsetStale, Why: why}, work.Item)
}

func (d *decision) kill(p place, why string) {
	lock := Lock{Item: p.task.Item}
	d.move(p, StageKilled, why)
	d.endClaim(lock, endStale, why)
	if p.task.Kills++; p.task.Kills <= d.Config.Chains.Retries {
		d.move(p, StageRetry, why)
		return
	}
	why = "it has failed " + plural(p.task.Kills, "attempt") + " in its chain; the last: " + why
	d.park(lock, why)
	d.move(p, StageFailed, why)
}

// staleTask handles the stale claim of a task, unless its agent was kept from working.
func (d *decision) staleTask(work Work, why string) (handled bool) {
	p, is := d.taskOf(work.Item)
	if !is || work.Duty != DutyWork || p.chain.Stage == StagePaused {
		return false
	}
	if hold, held := d.strictestHold(d.member(work.Claim.Agent)); held && hold.Cause != CauseBackoff || d.state.Agents[work.Claim.Agent].LastOutcome == Limited {
		return false
	}
	d.reap(p, why)
	return true
}

// judgeTask takes note of a turn on a task or on its pull request.
func (d *decision) judgeTask(pulse Pulse, item Item, receipt Finish) {
	work := d.state.Work[Lock{Item: pulse.Claimed.Item}]
	p, is := d.taskOf(cmp.Or(work.Issue, pulse.Claimed.Item))
	if !is || pulse.Claimed.lock().Duty != DutyWork {
		return
	}
	// Where a report may not be posted, the state branch may not have it either.
	if receipt.Report != "" && d.Config.PostsReports(item.Private) {
		p.task.SetReport(receipt.Report)
	}
	died := (receipt.Outcome == Lost || receipt.Outcome == TurnFailed) && receipt.counted() && !pulse.StartedAt.IsZero()
	switch p.task.Pull = cmp.Or(work.Pull, p.task.Pull); {
	case work.Claim == nil || work.Claim.Agent != pulse.Agent || work.Item != p.task.Item || d.publishing(work.Item):
	case p.task.Stage == StageStale && !died:
		d.reap(p, p.task.Why)
	case died:
		d.kill(p, "its turn "+map[Outcome]string{Lost: "was lost", TurnFailed: "failed"}[receipt.Outcome]+": "+receipt.Detail)
	}
}
