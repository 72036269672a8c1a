package wake

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Input is everything that a decision may depend on.
type Input struct {
	Now      time.Time
	Began    time.Time // when the caller began this operation; facts age from here
	Nonce    string    // unique to the operation; new ids derive from it
	Machine  string    // who decides; without it, no chain's issues are made
	Config   Config
	State    State
	Snapshot *Snapshot
	// ConfigError means that Config only stands in for a file that is wrong. It
	// is the refusal of every command but those that halt agents.
	ConfigError error
	// KeepScan means that it is another bridge's turn to scan a large board.
	KeepScan bool
	// Process takes the leases on the outbox. Ended are those of its machine that hold one and have died.
	Process Process
	Ended   []Process
	// WordAnswer renders the reply to a comment's commands, which is stored as it will be posted.
	WordAnswer func(Answer) string
}

// Command is a verb. Each is documented with what it adds to the [Plan].
type Command interface {
	apply(d *decision) error
}

// Plan is what some commands come to. It stands only if Needs is empty.
type Plan struct {
	Needs Needs

	// Refusal says why the commands were turned down. Nothing else is set then.
	Refusal error
	// Problems are the failed reads that left part of the work undone.
	Problems []error
	Warnings []string
	// Notes tell a person what was done.
	Notes []string

	Changed bool
	State   State
	Events  []Event
	Effects []Effect
	Turns   []Turn
	Queued  []string // the keys of the writes that were put into the outbox

	Tick        *TickReport
	Queue       *QueueReport
	Who         *WhoReport
	Status      *StatusReport
	Claimed     *ClaimReport
	Overview    *OverviewReport
	Why         *WhyReport
	Handoffs    []Handoff
	Material    *Material
	Reading     *Reading
	Chains      []Chain
	Definitions []Definition

	answers []Answer // to be worded at the end
	due     []string // the keys of the writes to be tried again
}

// Decide applies the commands in order. It changes none of its input.
func Decide(in Input, commands ...Command) Plan {
	if in.ConfigError != nil && !onlyHalts(commands) {
		return Plan{Refusal: in.ConfigError, State: in.State}
	}
	d := newDecision(in)
	if in.ConfigError != nil {
		d.warn("nobody is woken until this is mended: %v", in.ConfigError)
	}
	for _, command := range commands {
		if err := command.apply(d); err != nil {
			return Plan{Needs: d.plan.Needs, Refusal: err, State: in.State}
		}
	}
	d.answerQuestions()
	d.showChains()
	d.sendOutbox()
	d.plan.State = in.State
	if d.plan.Changed {
		if d.state.Team.SweptTo.IsZero() {
			d.state.Team.SweptTo = d.Now.Add(-firstSweep)
		}
		d.plan.State = d.state
	}
	return d.plan
}

// decision is the working memory of one call of Decide.
type decision struct {
	Input
	state State
	plan  Plan
	home  Repo

	asked    map[any]bool    // facts already listed in plan.Needs
	reported map[string]bool // problems and warnings already listed
	lenient  bool            // a failed read is only a warning
	settled  bool
	swept    bool
	order    *order  // set while a comment's commands are applied
	nudged   []Pulse // sent by those commands

	// Derived on first use.
	team     *roster
	board    *board
	merged   map[Repo][]Remark
	threads  map[Repo]map[Ref][]Remark
	mentions map[Repo]map[string][]*Remark
	indexes  map[Repo]*pullIndex
	traces   *traces
	memo     memo
	placed   map[Ref]place

	dealing map[Name]bool // the agents that the latest tick, real or imagined, could wake
}

func newDecision(in Input) *decision {
	d := &decision{
		Input: in, state: in.State.clone(), home: in.Snapshot.Home.Repo,
		asked: map[any]bool{}, reported: map[string]bool{},
		threads: map[Repo]map[Ref][]Remark{}, mentions: map[Repo]map[string][]*Remark{}, indexes: map[Repo]*pullIndex{},
	}
	for _, name := range d.storedAgents() {
		if state := d.state.Agents[name]; state.Pulse != nil && len(state.Pulse.Queue) == 0 {
			d.warn("the pulse of %s on the state branch is corrupt and reads as none", name)
			state.Pulse = nil
			d.state.Agents[name] = state
		}
	}
	for _, damage := range in.State.Damaged {
		if damage.Lock.Item.IsZero() {
			d.warn("%s and reads as empty; the next commit replaces it", damage)
		} else {
			d.warn("%s, so nobody may claim %s; to clear it, run: gh wake unclaim %[2]s", damage, damage.Lock.Item)
		}
	}
	return d
}

func (d *decision) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !d.reported[text] {
		d.reported[text] = true
		d.plan.Warnings = append(d.plan.Warnings, text)
	}
}

func (d *decision) note(format string, args ...any) {
	d.plan.Notes = append(d.plan.Notes, fmt.Sprintf(format, args...))
}

func (d *decision) problem(err error) {
	if d.lenient {
		d.warn("%v", err)
	} else if !d.reported[err.Error()] {
		d.reported[err.Error()] = true
		d.plan.Problems = append(d.plan.Problems, err)
	}
}

// leniently runs a step whose failed reads must not fail the command.
func (d *decision) leniently(step func()) {
	before := d.lenient
	d.lenient = true
	step()
	d.lenient = before
}

// waiting reports whether this plan will be discarded for want of facts.
func (d *decision) waiting() bool { return !d.plan.Needs.Empty() }

func (d *decision) putAgent(name Name, state AgentState) {
	d.state.Agents[name] = state
	d.plan.Changed = true
}

func (d *decision) putWork(work Work) {
	d.state.Work[work.Lock()], d.memo = work, memo{}
	d.plan.Changed = true
}

// work returns the record of a lock, or a blank one.
func (d *decision) work(lock Lock) Work {
	if work, ok := d.state.Work[lock]; ok {
		return work
	}
	return Work{Item: lock.Item, Duty: lock.Duty}
}

func (d *decision) storedAgents() []Name { return slices.Sorted(maps.Keys(d.state.Agents)) }

func (d *decision) locks() []Lock {
	return slices.SortedFunc(maps.Keys(d.state.Work), compareLocks)
}

// age never goes below zero, although two machines' clocks may differ by a second.
func (d *decision) age(t time.Time) time.Duration { return max(0, d.Now.Sub(t)) }
