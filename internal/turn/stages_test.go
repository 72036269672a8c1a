package turn

import (
	"context"
	"errors"
	"strings"
	"testing"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace"
)

// machineBench is a bench that also plays the machine, so that a turn goes through all its stages.
type machineBench struct {
	*bench
	dir, failsAt string
	isSetUp      bool
	duringSetup  func()
}

func newMachineBench(t *testing.T) *machineBench {
	s := &machineBench{bench: newBench(t), dir: t.TempDir(), duringSetup: func() {}}
	s.answers = []answer{commits(proof.Verdict{})}
	turn := s.turn
	turn.machine, turn.changes, turn.record.Work, turn.taken.Home = s, nil, nil, entry.Item.Repo
	turn.sub.Adapter, turn.sub.Permissions, turn.sub.Copy = config.AdapterExec, config.ProfileBypass, []string{".env"}
	turn.link.Engine, turn.link.Started = turn.engine, func() {}
	turn.link.Verbs = func(*Live) channel.Handler { return nil } // this agent calls no verb
	return s
}

func (s *machineBench) do(name string) error {
	if name == s.failsAt {
		return s.step(s.ctx, name, errors.New("it broke at "+name))
	}
	return s.step(s.ctx, name, nil)
}

func (s *machineBench) openWorkspace(context.Context, *turn, workspace.Spec) (space, error) {
	return s, s.do("open")
}

func (s *machineBench) Prepare(context.Context, workspace.Launcher) (workspace.Prepared, error) {
	return workspace.Prepared{Notes: []string{"It was rebased."}}, s.do("prepare")
}

func (s *machineBench) library(context.Context, Order) (brief.Library, error) {
	return brief.Library{Files: []brief.File{{Path: "AGENTS.md", Text: "Use tabs."}}}, s.do("library")
}

func (s *machineBench) prover(*turn) prover { return nil }

func (s *machineBench) adapter(config.Subscription) (harness.Adapter, error) {
	return s.Deliver, s.do("adapter")
}
func (s *machineBench) Copy([]string) error                    { s.duringSetup(); return s.do("copy") }
func (s *machineBench) PrepareNext(context.Context)            {}
func (s *machineBench) SetupDone(string) bool                  { return s.isSetUp }
func (s *machineBench) Close() error                           { return s.do("close") }
func (s *machineBench) Dir() string                            { return s.dir }
func (*machineBench) SetUp(_ string, steps func() error) error { return steps() }
func (*machineBench) Base() string                             { return "main" }
func (*machineBench) Grants() (read, write []string)           { return nil, nil }
func (*machineBench) PrepareGrants() (read, write []string)    { return nil, nil }

func TestOrderOfStages(t *testing.T) {
	failsAt := func(step string) func(*machineBench) { return func(s *machineBench) { s.failsAt = step } }
	for _, c := range []struct {
		name           string
		arrange        func(*machineBench)
		steps, receipt string
	}{
		{"a whole turn", func(*machineBench) {}, "open prepare copy reread library adapter prompt guard push close", "finished submitted"},
		{"a workspace is set up once", func(s *machineBench) { s.isSetUp = true }, "open prepare reread library adapter prompt guard push close", "finished submitted"},
		{"the item closes during setup", func(s *machineBench) { s.duringSetup = func() { s.gone = "it was closed" } }, "open prepare copy reread close", "no-send stopped"},
		{"finished work needs no setup and no brief", func(s *machineBench) {
			s.commit(proof.Verdict{})
			earlier := journal.Record{Pulse: "p0", Entry: entry, Branch: branch, Work: &journal.Work{Unpushed: true}}
			if err := s.turn.Journal.Save(earlier); err != nil {
				s.t.Fatal(err)
			}
		}, "open prepare guard push close", "finished submitted"},
		{"no workspace", failsAt("open"), "open", "failed setup"},
		{"preparing fails", failsAt("prepare"), "open prepare close", "failed setup"},
		{"a failed setup saves nothing", failsAt("copy"), "open prepare copy close", "failed setup"},
		{"no brief, no prompt", failsAt("library"), "open prepare copy reread library close", "failed setup"},
		{"no harness", failsAt("adapter"), "open prepare copy reread library adapter guard close", "failed setup"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newMachineBench(t)
			c.arrange(s)
			receipt := s.fromStart()
			s.wantSteps(c.steps)
			equal(t, "receipt", summary(receipt), c.receipt)
			equal(t, "it counts as a turn that ran", receipt.Ran, strings.Contains(c.steps, "prompt"))
			equal(t, "the cause is in "+receipt.Detail, strings.Contains(receipt.Detail, "it broke at "), s.failsAt != "")
		})
	}
}

func TestEarlierStagesReachTheHarness(t *testing.T) {
	s := newMachineBench(t)
	s.fromStart()
	job := s.jobs[0]
	equal(t, "folder", job.Dir, s.dir)
	equal(t, "base", job.Getenv("WAKE_BASE"), "main")
	for _, text := range []string{"It was rebased.", "Use tabs."} {
		equal(t, "the prompt has "+text, strings.Contains(job.Prompt(), text), true)
	}
}
