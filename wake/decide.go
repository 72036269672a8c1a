package wake

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// Input is everything that a decision may depend on.
type Input struct {
	Now      time.Time
	Began    time.Time // when the caller began this operation; facts age from here
	Nonce    string    // unique to the operation; new ids derive from it
	Machine  string    // who decides; without it, no chain's issues are made
	Config   model.Config
	State    model.State
	Snapshot *model.Snapshot
	// Called is the name by which home was reached, which may be one that it had before.
	Called model.Repo
	// ConfigError means that Config only stands in for a file that is wrong. It
	// is the refusal of every command that deals or claims work.
	ConfigError error
	// KeepScan means that it is another bridge's turn to scan a large board.
	KeepScan bool
	// Accounts is set on a machine that has joined the repository.
	Accounts model.SharedAccounts
	// Process takes the leases on the outbox. Ended are those of its machine that hold one and have died.
	Process model.Process
	Ended   []model.Process
	// WordAnswer renders the reply to a comment's commands, which is stored as it will be posted.
	WordAnswer func(Answer) string
}

// Command is a verb. Each is documented with what it adds to the [Plan].
type Command interface {
	apply(d *decision) error
}

// Plan is what some commands come to. It stands only if Needs is empty.
type Plan struct {
	Needs model.Needs

	// Refusal says why the commands were turned down. Nothing else is set then.
	Refusal error
	// Problems are the failed reads that left part of the work undone.
	Problems []error
	Warnings []string
	// Notes tell a person what was done.
	Notes []string

	Changed bool
	PutOff  bool // see [Unhurried]
	State   model.State
	Events  []model.Event
	Effects []model.Effect
	Turns   []model.Turn
	Queued  []string // the keys of the writes that were put into the outbox
	// Accounts is what the repository now uses of the deciding machine's accounts.
	Accounts []model.AccountUse

	// Reports has what the commands answer, in their order. See [ReportOf].
	Reports []Report
}

// Report is what one command answers. Each command says of which type its report is.
type Report any

// ReportOf returns a plan's last report of one type, or the zero value if it has none.
func ReportOf[R Report](plan Plan) R { return lastReport[R](plan.Reports) }

func lastReport[R Report](reports []Report) (none R) {
	for _, report := range slices.Backward(reports) {
		if found, is := report.(R); is {
			return found
		}
	}
	return none
}

// Decide applies the commands in order. It changes none of its input.
func Decide(in Input, commands ...Command) Plan {
	if in.ConfigError != nil && slices.ContainsFunc(commands, needsConfig) {
		return Plan{Refusal: in.ConfigError, State: in.State}
	} else if in.ConfigError != nil {
		in.Config.Reports = new(false) // the key that is wrong may be the one that says so
	}
	var problems []error
	d := newDecision(in, &problems)
	if in.ConfigError != nil {
		d.Warn("nobody is woken until this is mended: %v", in.ConfigError)
	}
	if err := followHome(d); err != nil {
		return Plan{Needs: d.Needs, Refusal: err, State: in.State}
	}
	for _, command := range commands {
		if err := calledNow(d, command).apply(d); err != nil {
			return Plan{Needs: d.Needs, Refusal: err, State: in.State}
		}
	}
	answerQuestions(d)
	chain.Show(d.Ledger, lastReport[*deal.TickReport](d.reports) != nil)
	publish.SendOutbox(d.Ledger)
	plan := Plan{
		Needs: d.Needs, Problems: problems, Warnings: d.Warnings, Notes: d.Notes, Changed: d.Changed, State: in.State,
		Events: d.Events, Effects: d.Effects, Turns: d.turns, Queued: d.Queued, Reports: d.reports,
		Accounts: signals.UsedHere(d.World),
	}
	if d.Changed && d.unhurried && onlyKeepsBooks(d) {
		return putOff(plan, in.State)
	} else if d.Changed {
		if d.State.Team.SweptTo.IsZero() {
			d.State.Team.SweptTo = d.Now.Add(-firstSweep)
		}
		plan.State = d.State
	}
	return plan
}

// decision is what the commands of one call of [Decide] work on.
type decision struct {
	*ledger.Ledger
	in      Input
	turns   []model.Turn
	reports []Report

	settled   bool
	swept     bool
	unhurried bool
	imagining bool
	answers   []Answer      // to be worded at the end
	nudged    []model.Pulse // sent by a comment's commands
}

func (d *decision) report(report Report) { d.reports = list.With(d.reports, report) }

func newDecision(in Input, problems *[]error) *decision {
	seen := world.New(world.Sources{
		Now: in.Now, Began: in.Began, Config: in.Config, Stored: in.State, Snapshot: in.Snapshot, KeepScan: in.KeepScan,
		Accounts: in.Accounts,
	}, problems)
	return &decision{
		in: in, Ledger: &ledger.Ledger{
			World: seen, Nonce: in.Nonce, Machine: in.Machine, Process: in.Process, Ended: in.Ended,
		},
	}
}
