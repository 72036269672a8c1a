package wake_test

import (
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// As in internal/bridge and its config.
const (
	pollEvery    = 5 * time.Second
	startWindow  = 2 * time.Second
	mirrorWait   = 10 * time.Second
	machineTurns = 4
)

// bridgeModel follows internal/bridge and internal/dispatch, method by method.
type bridgeModel struct {
	*engineModel
	machine *machine
	last    model.State
	turns   map[*hand]*takenTurn
	news    []turnNews

	pending  []wake.Command
	receipts []wake.Command

	probedAt, sawChangeAt, tickAt, tookAt time.Time
	fingerprint                           time.Time // the newest change that the last probe saw
	settled                               bool
}

type takenTurn struct {
	pulse   model.PulseID
	setup   *process
	started bool
}

// turnNews says that a turn has started or, with a receipt, ended.
type turnNews struct {
	hand    *hand
	receipt *wake.Finish
}

// startBridge also takes over the journal of the machine's last bridge.
func (f *crew) startBridge(m *machine, dead *bridgeModel) *bridgeModel {
	b := &bridgeModel{machine: m, turns: map[*hand]*takenTurn{}}
	b.engineModel = f.newEngine(f.spawn(b.loop))
	if dead != nil {
		dead.drain()
		b.receipts = dead.receipts
		for _, h := range m.hands {
			if t := dead.turns[h]; t != nil {
				b.receipts = append(b.receipts, wake.Finish{Agent: h.Name, Pulse: t.pulse, Outcome: model.Lost, EndedAt: f.hub.now, Ran: t.started})
			}
		}
	}
	return b
}

func (b *bridgeModel) halt() {
	b.process.kill()
	for _, t := range b.turns {
		t.setup.kill()
	}
}

func (b *bridgeModel) loop(p *process) {
	const never = time.Duration(1 << 62)
	pollAt, startsAt := b.elapsed+pollEvery, never
	b.probe()
	b.step(true)
	for {
		due, tick := false, false
		switch {
		case len(b.news) > 0:
			before := len(b.receipts)
			b.drain()
			if due = len(b.receipts) > before || b.allStarted(); !due {
				startsAt = min(startsAt, b.elapsed+startWindow)
			}
		case b.elapsed >= startsAt:
			due = true
		case b.elapsed >= pollAt:
			for pollAt <= b.elapsed {
				pollAt += pollEvery
			}
			due, tick = b.look()
		default:
			p.doze(min(pollAt, startsAt) - b.elapsed)
		}
		if due {
			startsAt = never
			b.step(tick)
		}
	}
}

func (b *bridgeModel) look() (due, tick bool) {
	moved := b.head != b.seenHead
	b.spend(requestTime)
	now := b.hub.now
	tick = b.readsDue(now) || !b.tickAt.IsZero() && !now.Before(b.tickAt)
	writes := len(b.receipts) > 0 || len(b.pending) > 0 && (b.allStarted() || now.Sub(b.tookAt) >= mirrorWait)
	return tick || moved || writes, tick
}

func (b *bridgeModel) readsDue(now time.Time) bool {
	rota := schedule.PollingOf(b.last, b.config, b.machine.name)
	changed := !now.Before(rota.NextProbe(b.probedAt)) && b.probe()
	if b.keepScan = now.Before(rota.NextLook(b.snapshot, b.sawChangeAt)); changed || !b.keepScan {
		b.snapshot = b.snapshot.AfterChange()
		return true
	}
	return false
}

func (b *bridgeModel) probe() (changed bool) {
	b.prepare()
	newest := b.changedAt
	b.spend(requestTime)
	if changed = !b.settled || !newest.Equal(b.fingerprint); changed {
		b.sawChangeAt = b.hub.now
	}
	b.fingerprint, b.settled, b.probedAt = newest, b.hub.now.Sub(newest) > 2*time.Second, b.hub.now
	return changed
}

func (b *bridgeModel) step(tick bool) {
	b.drain()
	hadReceipts := len(b.receipts) > 0
	if hadReceipts {
		b.spend(requestTime) // it sets the clock
	}
	commands := slices.Concat(b.pending, b.receipts)
	var self []model.Name
	for _, h := range b.machine.hands {
		self = append(self, h.Name)
		commands = append(commands, wake.Join{Agent: h.Name, Route: model.Route{Machine: b.machine.name, Adapter: "exec"}, Serving: true})
	}
	free := slices.DeleteFunc(slices.Clone(b.machine.hands), func(h *hand) bool { return b.turns[h] != nil })
	slices.SortStableFunc(free, func(x, y *hand) int { return b.last.Agents[x.Name].SeenAt.Compare(b.last.Agents[y.Name].SeenAt) })
	if tick = tick || hadReceipts || len(free) > 0; tick {
		commands = append(commands, wake.Tick{Self: self})
	}
	for _, h := range free {
		commands = append(commands, wake.Take{Agent: h.Name, Machine: b.machine.name, Slots: machineTurns})
	}
	plan := b.commit(commands...)
	b.last, b.pending, b.receipts = plan.State, nil, nil
	if tick {
		b.tickAt = time.Time{}
	}
	if due := schedule.NextDue(plan.State, b.config, b.hub.now); b.tickAt.IsZero() || !due.IsZero() && due.Before(b.tickAt) {
		b.tickAt = due
	}
	for _, taken := range plan.Turns {
		b.tookAt = b.hub.now
		b.start(free[slices.IndexFunc(free, func(h *hand) bool { return h.Name == taken.Pulse.Agent })], taken)
	}
	b.stopLostTurns()
	b.pending = b.apply(plan.Effects)
	if hadReceipts && len(plan.Turns) == 0 {
		b.probedAt = time.Time{}
	}
}

func (b *bridgeModel) start(h *hand, taken model.Turn) {
	aside, state := b.aside(), b.last
	receipt := wake.Finish{Agent: h.Name, Pulse: taken.Pulse.ID}
	aside.process = b.spawn(func(*process) {
		aside.spend(worktreeTime)
		if gone := wake.ReportOf[*material.Material](aside.decide(state, b.hub.now, wake.Compose{Turn: taken})).NoSend; gone != "" {
			receipt.Outcome, receipt.Detail, receipt.Stopped, receipt.EndedAt = model.NoSend, gone, true, b.hub.now
			b.tell(turnNews{h, &receipt})
			return
		}
		at := map[model.Kind]stage{model.KindFix: broken, model.KindReview: unreviewed, model.KindContinue: unwritten, model.KindBacklog: unwritten}[taken.Entry.Kind]
		b.prompt(h, b.ticket(taken.Entry.Item.Number%pullOffset), at, func(how ending) {
			if how != endsWithMachine {
				b.tell(turnNews{h, b.receiptOf(h, receipt, how)})
			}
		})
		turn := h.turn
		if aside.spend(harnessTime); h.turn == turn {
			b.tell(turnNews{hand: h})
		}
	})
	b.turns[h] = &takenTurn{pulse: taken.Pulse.ID, setup: aside.process}
}

func (b *bridgeModel) receiptOf(h *hand, receipt wake.Finish, how ending) *wake.Finish {
	receipt.Outcome, receipt.Ran, receipt.EndedAt, receipt.Committed = model.Finished, true, b.hub.now, how == endsCommitted
	switch how {
	case endsCrashed, endsStopped:
		receipt.Outcome, receipt.Stopped = model.TurnFailed, how == endsStopped
	case endsLimited:
		receipt.Outcome, receipt.Envelope = model.Limited, &model.Envelope{UsageLimit: true, ExpiresAt: b.dusk.Add(h.quota.resetAt)}
	}
	return &receipt
}

func (b *bridgeModel) tell(news turnNews) {
	b.news = append(b.news, news)
	b.process.rouse()
}

func (b *bridgeModel) drain() {
	for _, news := range b.news {
		if t := b.turns[news.hand]; news.receipt == nil {
			t.started, b.pending = true, append(b.pending, wake.Started{Agent: news.hand.Name, Pulse: t.pulse})
		} else {
			delete(b.turns, news.hand)
			b.receipts = append(b.receipts, *news.receipt)
		}
	}
	b.news = nil
}

func (b *bridgeModel) allStarted() bool {
	return !slices.ContainsFunc(b.machine.hands, func(h *hand) bool { return b.turns[h] != nil && !b.turns[h].started })
}

func (b *bridgeModel) stopLostTurns() {
	for _, h := range b.machine.hands {
		if pulse := b.last.Agents[h.Name].Pulse; h.turn != nil && (pulse == nil || pulse.ID != b.turns[h].pulse || pulse.Stop != "") {
			b.end(h.turn, endsStopped)
		}
	}
}
