package wake_test

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
)

// As in internal/engine and ghsource.
const (
	configMaxAge = 30 * time.Second
	cardsPerPage = 100
)

// crew is what gh-wake's processes share: the config and the state branch.
type crew struct {
	*nightWorld
	config model.Config
	state  model.State
	head   int
}

// withWake runs a bridge on each machine, and the Action on its cron.
func withWake(s *nightWorld) { runCrew(s, "") }

// withRota has each bridge wake the whole team, so that they take turns at reading GitHub.
func withRota(s *nightWorld) { runCrew(s, model.TargetTeam) }

func runCrew(s *nightWorld, targets model.TargetSource) {
	f := &crew{nightWorld: s, config: model.DefaultConfig()}
	f.config.Reviews, f.config.Targets.Source = model.ReviewsCrossFamily, targets
	// The baselines have no such limits, and an agent at one would count as idle.
	f.config.Limits.OpenPRs, f.config.Limits.TurnsPerDay = len(s.issues), 1000
	for _, h := range s.hands {
		f.config.Agents = append(f.config.Agents, h.Agent)
	}
	for _, m := range s.machines {
		var last *bridgeModel
		m.start = func() { last = f.startBridge(m, last) }
		m.halt = func() { last.halt() }
	}
	for _, at := range s.crons {
		s.at(at, func() {
			s.spawn(func(p *process) {
				e := f.newEngine(p)
				if receipts := e.apply(e.commit(wake.Tick{Hosted: true}).Effects); len(receipts) > 0 {
					e.commit(receipts...)
				}
			})
		})
	}
}

// engineModel follows internal/engine, with virtual time for its I/O.
type engineModel struct {
	*crew
	process      *process
	snapshot     *model.Snapshot
	seenHead     int
	keepScan     bool
	configReadAt time.Time
}

func (f *crew) newEngine(p *process) *engineModel {
	return &engineModel{crew: f, process: p, snapshot: model.NewSnapshot(f.hub.home)}
}

func (e *engineModel) spend(time spread) { e.process.sleep(time.draw(e.jitter)) }

func (e *engineModel) prepare() {
	if e.hub.now.Sub(e.configReadAt) >= configMaxAge {
		e.spend(requestTime)
		e.configReadAt = e.hub.now
	}
}

// commit decides until its push wins. What it learns is as old as the request that asked for it.
func (e *engineModel) commit(commands ...wake.Command) wake.Plan {
	e.prepare()
	var began time.Time
	for attempt := 0; ; attempt++ {
		state, head := e.state, e.head
		if e.spend(fetchTime); attempt == 0 {
			began = e.hub.now
		}
		plan := e.decide(state, began, commands...)
		if e.seenHead = head; !plan.Changed {
			return plan
		}
		if wake.ReportOf[*deal.TickReport](plan) != nil {
			e.decide(plan.State, began, wake.Overview{Stored: true}) // for the digest
		}
		e.score.tried = append(e.score.tried, e.elapsed)
		if e.spend(pushTime); e.head == head {
			e.score.landed = append(e.score.landed, e.elapsed)
			e.state, e.head, e.seenHead = plan.State, head+1, head+1
			return plan
		}
		e.spend(spread{0, 40 * time.Millisecond << min(attempt, 6)})
	}
}

func (e *engineModel) decide(state model.State, began time.Time, commands ...wake.Command) wake.Plan {
	in := wake.Input{Began: began, Nonce: e.hub.newID(), Config: e.config, State: state, Snapshot: e.snapshot, KeepScan: e.keepScan}
	for range maxRounds {
		in.Now = e.hub.now
		plan := wake.Decide(in, commands...)
		if plan.Needs.Empty() && plan.Refusal == nil {
			return plan
		}
		e.hub.fill(e.snapshot, plan.Needs)
		for range e.requestsInARow(plan.Needs) {
			e.spend(requestTime)
		}
	}
	panic(fmt.Sprintf("seed %d at %s: no decision on %+v", e.seed, e.elapsed, commands))
}

// requestsInARow counts the requests of a round's longest read. The others run beside it.
func (e *engineModel) requestsInARow(needs model.Needs) int {
	switch {
	case needs.Backlog: // the Project, then its pages
		return 1 + (len(e.hub.cards)+cardsPerPage-1)/cardsPerPage
	case len(needs.Pulls) > 0 && slices.ContainsFunc(e.hub.pulls, func(p *model.Pull) bool { return p.Checks == model.ChecksFailed }):
		return 2 // the second names the checks
	}
	return 1
}

func (e *engineModel) apply(effects []model.Effect) (receipts []wake.Command) {
	for _, effect := range effects {
		at := e.hub.now
		e.spend(requestTime)
		receipt := e.hub.apply(effect)
		switch e.touch(); effect := effect.(type) {
		case model.Assigning:
			delete(e.snapshot.Items, effect.Item)
			receipt = wake.Mirrored{Effect: effect, At: at}
		case model.Moving:
			delete(e.snapshot.Items, effect.Item)
			e.hub.fill(e.snapshot, model.Needs{Cards: []model.NodeID{effect.Move.Card}})
			receipt = wake.Mirrored{Effect: effect, At: at}
		}
		receipts = append(receipts, receipt)
	}
	return receipts
}

// aside returns an engine that starts from what this one has read, and has no process yet.
func (e *engineModel) aside() *engineModel {
	return &engineModel{crew: e.crew, snapshot: e.snapshot.Clone(), keepScan: true}
}
