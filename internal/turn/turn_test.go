package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

const (
	token  = "the-token-that-the-bridge-acts-with"
	branch = "wake/issue-1"
)

var (
	entry   = model.Entry{Kind: model.KindBacklog, Item: model.Ref{Repo: "acme/app", Number: 1}}
	refused = proof.Verdict{
		Refusals: []proof.Refusal{{Path: "key.pem", Cause: "is a private key", Cure: "take it out"}},
	}
	protected = proof.Verdict{Protected: []model.Content{{Path: ".github/workflows/ci.yml"}}}
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// answer is what the agent does with one prompt.
type answer func(*bench) harness.Report

// commits is an answer that makes a commit, on which the guard gives a verdict.
func commits(verdict proof.Verdict) answer {
	return func(b *bench) harness.Report {
		b.commit(verdict)
		return doesNothing(b)
	}
}

func doesNothing(*bench) harness.Report {
	return harness.Report{Outcome: model.Finished, Session: harness.Session{ID: "s1"}, Spend: model.Spend{Cost: 1}}
}

// then is an answer that goes on to do something more.
func (a answer) then(more func(*bench, *harness.Report)) answer {
	return func(b *bench) harness.Report {
		report := a(b)
		more(b, &report)
		return report
	}
}

// bench is a turn whose workspace, harness and GitHub are scripted. It lists the steps that they see.
type bench struct {
	t    *testing.T
	turn *turn
	ctx  context.Context
	stop context.CancelCauseFunc

	answers           []answer
	work              workspace.Work
	verdict           proof.Verdict
	state             model.State
	gone              string // why the item is no work any more
	readErr           error
	pushErr, saveErr  error
	afterSaveErr      error
	steps, warnings   []string
	jobs              []harness.Job
	journalDuringPush journal.Record
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	// Opening an engine sends no request, and these turns only ask it for the time and its token.
	site := ghsource.Site{Host: "github.example", Repo: entry.Item.Repo, REST: "https://github.example"}
	e, err := engine.Open(ghsource.Options{Site: site, Token: ghsource.StaticToken(token)},
		config.Dirs{State: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	pulse := model.Pulse{ID: "p1", Agent: "ada", TakenAt: time.Now(), Claimed: entry}
	b := &bench{t: t, state: model.State{
		Agents: map[model.Name]model.AgentState{"ada": {Pulse: &pulse}},
		Work:   map[model.Lock]model.Work{entry.Lock(): {Claim: &model.Claim{Agent: "ada"}}},
	}}
	b.ctx, b.stop = context.WithCancelCause(t.Context())
	link := Link{
		Reader: &engine.Reader{Config: model.DefaultConfig()},
		Warn:   func(message string) { b.warnings = append(b.warnings, message) },
	}
	// This adapter gets no real workspace, so the turn keeps the bench as its own.
	sub := config.Subscription{Agent: "ada", Adapter: config.AdapterWebhook}
	b.turn = New(e).newTurn(model.Turn{Pulse: pulse, Entry: entry, Branch: branch, TimeLimit: time.Hour}, sub, link)
	b.turn.reader, b.turn.record.Work = b, &journal.Work{}
	b.turn.changes = b.turn.newChanges(b, sub, link.Reader.Config, nil)
	return b
}

func (b *bench) commit(verdict proof.Verdict) {
	b.work.Subjects = append(b.work.Subjects, "Change it")
	b.work.Head, b.work.Ahead, b.work.Committed = fmt.Sprint("commit", len(b.work.Subjects)), true, true
	b.verdict = verdict
}

// fromStart runs the whole turn. Without a [machineBench], it must end before it needs a harness.
func (b *bench) fromStart() wake.Finish { return b.receiptOf(b.turn.run(b.ctx)) }

// fromPrompt runs the turn from its first prompt on.
func (b *bench) fromPrompt(answers ...answer) wake.Finish {
	b.answers = answers
	b.turn.updateRecord(func(r *journal.Record) { r.Started = true })
	job := harness.Job{Files: b.turn.Journal.Files("p1"), Started: func(harness.SessionID) {}}
	a := &agent{turn: b.turn, adapter: b.Deliver, job: job, closeChannel: func() {}}
	receipt := a.work(b.ctx, brief.HandoffRequest(brief.Library{})) // any brief will do
	return b.receiptOf(b.turn.finish(b.ctx, b.turn.withCause(b.ctx, receipt, nil)))
}

// receiptOf returns the receipt as the journal has it, which is what a bridge finds after a crash.
func (b *bench) receiptOf(_ journal.Record, err error) wake.Finish {
	stored := b.stored()
	if err != nil || stored.Receipt == nil {
		b.t.Fatalf("no receipt in the journal: %v", err)
	}
	return *stored.Receipt
}

func (b *bench) stored() journal.Record {
	records, err := b.turn.Journal.Records()
	if err != nil || len(records) == 0 {
		b.t.Fatalf("no record in the journal: %v", err)
	}
	return records[len(records)-1]
}

func (b *bench) wantSteps(steps string) {
	b.t.Helper()
	equal(b.t, "steps", strings.Join(b.steps, " "), steps)
}

// step notes a step, which fails like a real one if its context has ended.
func (b *bench) step(ctx context.Context, name string, err error) error {
	b.steps = append(b.steps, name)
	if err != nil {
		return err
	}
	return ctx.Err()
}

func (b *bench) Deliver(_ context.Context, job harness.Job) harness.Report {
	b.steps, b.jobs = append(b.steps, "prompt"), append(b.jobs, job)
	if len(b.jobs) > len(b.answers) {
		b.t.Fatalf("a prompt too many: %v", b.steps)
	}
	job.Started("s1")
	return b.answers[len(b.jobs)-1](b)
}

func (b *bench) Decide(ctx context.Context, _ wake.Command) (wake.Plan, error) {
	found := &material.Material{Turn: b.turn.taken, NoSend: b.gone}
	return wake.Plan{Reports: []wake.Report{found}}, b.step(ctx, "reread", b.readErr)
}

func (b *bench) State(context.Context) (model.State, error)   { return b.state, b.readErr }
func (*bench) Branch() string                                 { return branch }
func (*bench) CopiedSecrets() []string                        { return nil }
func (*bench) SameFiles(context.Context, string, string) bool { return true }
func (*bench) Template(context.Context) string                { return "" }

func (b *bench) Collect(ctx context.Context, _ workspace.Launcher) (workspace.Work, error) {
	return b.work, ctx.Err()
}

func (b *bench) Peek(ctx context.Context, _ workspace.Launcher) (workspace.Work, error) {
	return b.work, ctx.Err()
}

func (b *bench) Guard(ctx context.Context, _ workspace.Work, _ proof.Rules) (proof.Verdict, error) {
	return b.verdict, b.step(ctx, "guard", nil)
}

func (b *bench) Push(
	ctx context.Context, _ workspace.Launcher, work workspace.Work, _ workspace.PushOptions,
) (string, error) {
	b.journalDuringPush = b.stored()
	return work.Head, b.step(ctx, "push", b.pushErr)
}

func (b *bench) Save(ctx context.Context, _ workspace.Work, _ proof.Verdict, _ workspace.PushOptions) (string, error) {
	if err := b.step(ctx, "save", b.saveErr); err != nil {
		return "", err
	}
	return "refs/wake/saved", b.afterSaveErr
}

// summary says what a receipt comes to.
func summary(receipt wake.Finish) string {
	words := []string{string(receipt.Outcome)}
	add := func(word string, applies bool) {
		if applies {
			words = append(words, word)
		}
	}
	add("submitted", receipt.Submission != nil)
	add("protected", receipt.Protected != nil)
	add("saved", receipt.Leftovers != nil && receipt.Leftovers.Saved != "")
	add("refused", receipt.Leftovers != nil && len(receipt.Leftovers.Refused) > 0)
	add("stopped", receipt.Stopped)
	add("outage", receipt.Outage)
	add("setup", receipt.Setup)
	return strings.Join(words, " ")
}

func TestEndings(t *testing.T) {
	type report = harness.Report
	clean := commits(proof.Verdict{})
	submit := func(b *bench, _ *report) { b.turn.record.Work.Words = model.Submission{Declared: true, Body: "Done."} }
	pause := func(b *bench, _ *report) { (&Live{turn: b.turn}).Pause() }
	crash := func(_ *bench, r *report) { r.Outcome = model.TurnFailed }
	loseClaim := func(b *bench, _ *report) { b.state.Work = nil }
	for _, c := range []struct {
		name           string
		answers        []answer
		steps, receipt string
	}{
		{"clean work is pushed", []answer{clean}, "prompt guard push", "finished submitted"},
		{"no work", []answer{doesNothing}, "prompt guard", "finished"},
		{"an answer needs no push", []answer{answer(doesNothing).then(submit)}, "prompt guard", "finished submitted"},
		{
			"mended work is pushed", []answer{commits(refused), clean}, "prompt guard prompt guard push",
			"finished submitted",
		},
		{
			"two rounds of mending at most", slices.Repeat([]answer{commits(refused)}, 3),
			"prompt guard prompt guard prompt guard save", "finished saved refused",
		},
		{
			"who mends nothing is not asked again", []answer{commits(refused), doesNothing},
			"prompt guard prompt guard save", "finished saved refused",
		},
		{
			"a protected file waits for a writer", []answer{commits(protected)}, "prompt guard save",
			"finished protected saved",
		},
		{
			"a failed turn is not mended", []answer{commits(refused).then(crash)}, "prompt guard save",
			"failed saved refused",
		},
		{"a failed turn's clean work is only saved", []answer{clean.then(crash)}, "prompt guard save", "failed saved"},
		{"a pause only saves", []answer{clean.then(pause)}, "prompt guard save", "finished saved"},
		{
			"submit outweighs a pause", []answer{clean.then(pause).then(submit)}, "prompt guard push",
			"finished submitted",
		},
		{"a lost claim only saves", []answer{clean.then(loseClaim)}, "prompt guard save", "finished saved"},
		{
			"a lost claim is not mended", []answer{commits(refused).then(loseClaim)},
			"prompt guard save", "finished saved refused",
		},
		{
			"a claim that cannot be checked only saves",
			[]answer{clean.then(func(b *bench, _ *report) { b.readErr = context.DeadlineExceeded })},
			"prompt guard save", "failed saved outage",
		},
		{
			"a stopped turn still saves", []answer{clean.then(func(b *bench, _ *report) { b.stop(Stopped("enough")) })},
			"prompt guard save", "failed saved stopped",
		},
		{
			"an overdue turn counts against its agent",
			[]answer{clean.then(func(b *bench, _ *report) { b.stop(Overdue(time.Hour)) })},
			"prompt guard save", "failed saved",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			equal(t, "receipt", summary(b.fromPrompt(c.answers...)), c.receipt)
			b.wantSteps(c.steps)
		})
	}
}

func TestFailedPush(t *testing.T) {
	for _, c := range []struct {
		name, receipt string
		err           error
		pushAgain     bool
	}{
		{"GitHub is down", "failed saved outage", &workspace.PushError{Advice: workspace.Advice{Fault: workspace.FaultNone}}, true},
		{"the token may not push", "failed saved setup", &workspace.PushError{Advice: workspace.Advice{Fault: workspace.FaultSetup}}, true},
		{
			"GitHub refuses the commits", "finished saved refused", &workspace.PushError{Advice: workspace.Advice{Fault: workspace.FaultAgent}},
			false,
		},
		{"a person's push conflicts", "finished saved", &workspace.ConflictError{Branch: branch}, false},
		{
			"the guard refuses the rebased work", "finished saved refused", &workspace.GuardError{Verdict: refused},
			false,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			b.pushErr = c.err
			receipt := b.fromPrompt(commits(proof.Verdict{}))
			b.wantSteps("prompt guard push save")
			equal(t, "receipt", summary(receipt), c.receipt)
			equal(t, "the cause is in "+receipt.Detail, strings.Contains(receipt.Detail, c.err.Error()), true)
			equal(t, "the next turn only pushes", b.stored().Work.Unpushed, c.pushAgain)
		})
	}
}

func TestWorkThatCannotBeSavedIsWarnedOf(t *testing.T) {
	b := newBench(t)
	b.saveErr = errors.New("no route")
	equal(t, "receipt", summary(b.fromPrompt(commits(refused), doesNothing)), "finished refused")
	equal(t, "warnings", fmt.Sprint(b.warnings), "[the work of ada on acme/app#1 stays in its workspace, as this turn could not save it on GitHub: no route]")
}

func TestWorkThatWasSavedIsNotWarnedOfAsUnsaved(t *testing.T) {
	b := newBench(t)
	b.afterSaveErr = errors.New("disk full")
	equal(t, "receipt", summary(b.fromPrompt(commits(refused), doesNothing)), "finished saved refused")
	equal(t, "warnings", fmt.Sprint(b.warnings), "[the work of ada on acme/app#1 is saved on GitHub, but its workspace could not note that: disk full]")
}

// A bridge that crashes during the push must be able to repeat it.
func TestJournalHasTheEndingDuringThePush(t *testing.T) {
	b := newBench(t)
	b.fromPrompt(commits(proof.Verdict{}))
	if ending := b.journalDuringPush.Work.Ending; ending == nil || ending.Outcome != model.Finished {
		t.Errorf("ending during the push: %+v", ending)
	}
	equal(t, "receipt during the push", b.journalDuringPush.Receipt, nil)
	equal(t, "ending afterwards", b.stored().Work.Ending, nil)
}

func TestMendGoesOnInTheSameSession(t *testing.T) {
	b := newBench(t)
	reports := func(_ *bench, r *harness.Report) { r.Message = "<wake-report>I used " + token + "</wake-report>" }
	receipt := b.fromPrompt(commits(refused).then(reports), commits(proof.Verdict{}))
	equal(t, "session", b.jobs[1].Resume.ID, "s1")
	equal(t, "the refusal is in the prompt", strings.Contains(b.jobs[1].Prompt(), refused.Refusals[0].String()), true)
	equal(t, "cost of both prompts", receipt.Spend.Cost, 2)
	equal(t, "head", receipt.Submission.Head, "commit2")
	equal(t, "the first answer's report is kept", strings.HasPrefix(receipt.Report, "I used "), true)
	equal(t, "it shows the token", strings.Contains(receipt.Report, token), false)
}

func TestFullSessionIsAskedForAHandoff(t *testing.T) {
	b := newBench(t)
	receipt := b.fromPrompt(commits(proof.Verdict{}).then(func(_ *bench, r *harness.Report) {
		r.Full = true
	}), doesNothing)
	b.wantSteps("prompt guard prompt guard push")
	equal(t, "only the same session may answer", b.jobs[1].OnlyResume, true)
	equal(t, "the receipt has a handoff", receipt.Sunset != nil, true)
	equal(t, "session for the next turn", b.stored().Session.ID, "")
}

func TestTurnsThatNeedNoHarness(t *testing.T) {
	// unpushed leaves the work of an earlier turn whose push has failed.
	unpushed := func(verdict proof.Verdict) func(*bench) {
		return func(b *bench) {
			b.commit(verdict)
			earlier := journal.Record{Pulse: "p0", Entry: entry, Branch: branch, Work: &journal.Work{Unpushed: true}}
			if err := b.turn.Journal.Save(earlier); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	for _, c := range []struct {
		name           string
		arrange        func(*bench)
		steps, receipt string
	}{
		{"finished work is only pushed", unpushed(proof.Verdict{}), "guard push", "finished submitted"},
		{"refused work goes on to the brief", unpushed(refused), "guard reread", "no-send stopped"},
		{"the item has gone", func(*bench) {}, "reread", "no-send stopped"},
		{"GitHub does not answer", func(b *bench) { b.readErr = context.DeadlineExceeded }, "reread", "failed outage"},
		{"the bridge stops it", func(b *bench) { b.stop(Stopped("enough")) }, "reread", "failed stopped"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			b.gone = "it was closed"
			c.arrange(b)
			receipt := b.fromStart()
			b.wantSteps(c.steps)
			equal(t, "receipt", summary(receipt), c.receipt)
			equal(t, "it counts as a turn that ran", receipt.Ran, false)
		})
	}
}
