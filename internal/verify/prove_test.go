package verify

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

// byFiles stands in for the commands. A tree fails if its file "state" says red, and also at the first try if that
// says flaky.
type byFiles struct {
	*rig
	broken bool // nothing passes on this machine
	tried  map[string]bool
}

func (f *byFiles) Run(ctx context.Context, _ model.ProofOrder, commit, _ string) (model.Run, error) {
	state := f.bench.Checkouts.(Source).Objects(ctx).Run("grep", "-h", "", commit, "--", "*state")
	first := !f.tried[commit]
	if f.tried[commit] = true; f.broken || strings.Contains(state, "red") || strings.Contains(state, "flaky") && first {
		return model.Run{Failure: &model.Failure{Command: "test", How: "failed"}}, nil
	}
	return model.Run{}, nil
}

func scripted(t *testing.T) (*rig, *byFiles) {
	r := newRig(t, files{"state": "green", "a.md": "a"}, "test")
	runner := &byFiles{rig: r, tried: map[string]bool{}}
	r.runner = runner
	return r, runner
}

func TestWhoseAFailureIs(t *testing.T) {
	redBase := func(r *rig, _ *byFiles) { r.commit("main", files{"state": "red"}) }
	for _, c := range []struct {
		name    string
		before  func(*rig, *byFiles)
		change  files
		outcome model.ProofOutcome
		runs    int
	}{
		{"it passes", nil, files{"b.md": "b"}, model.ProofPassed, 1},
		{"it is flaky", nil, files{"state": "flaky"}, model.ProofPassed, 2},
		{"it fails", nil, files{"state": "red"}, model.ProofFailed, 3},
		{"the base is red", redBase, files{"b.md": "b"}, model.ProofRedBase, 5},
		{"the base has long been red", func(r *rig, f *byFiles) {
			redBase(r, f)
			for i := range 6 {
				r.commit("main", files{"a.md": fmt.Sprint(i)})
			}
		}, files{"b.md": "b"}, model.ProofRedBase, 8},
		{"it mends a red base", redBase, files{"state": "green"}, model.ProofPassed, 1},
		{"a repair that fails has itself to blame", func(r *rig, f *byFiles) { redBase(r, f); r.order.IsRepair = true }, files{"b.md": "b"}, model.ProofFailed, 5},
		{"nothing passes here", func(r *rig, f *byFiles) { f.broken = true; r.commit("main", files{"a.md": "2"}) }, files{"b.md": "b"}, model.ProofSetup, 5},
		{"not even what passed elsewhere", func(r *rig, f *byFiles) {
			f.broken, r.order.Passes = true, []model.Run{{Tree: r.git("rev-parse", "main^{tree}"), Commands: r.order.Sum()}}
		}, files{"b.md": "b"}, model.ProofSetup, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r, runner := scripted(t)
			if c.before != nil {
				c.before(r, runner)
			}
			result := r.prove(c.change)
			want(t, "the outcome", result.Outcome, c.outcome)
			want(t, "the runs", r.runs, c.runs)
			want(t, "flaky", result.Run.Flaky, c.change["state"] == "flaky")
			want(t, "the base is reported red", result.BaseRun != nil, c.outcome == model.ProofRedBase || r.order.IsRepair)
		})
	}
}

func TestTheWorkIsMergedWithTheNewestBase(t *testing.T) {
	r, _ := scripted(t)
	passes, conflicts := r.commit("one", files{"b.md": "b"}), r.commit("two", files{"a.md": "theirs"})
	prover := r.prover("laptop")
	r.commit("main", files{"a.md": "ours"})
	result, _ := prover.Prove(t.Context(), r.order, passes)
	want(t, "the tree", result.Run.Tree, r.git("merge-tree", "--write-tree", "main", "one"))
	result, _ = prover.Prove(t.Context(), r.order, conflicts)
	want(t, "a conflict", fmt.Sprint(result.Outcome, ": ", result.Run.Failure), "conflict: it conflicts with the base in a.md")
}

func TestNoTreeIsProvenTwice(t *testing.T) {
	r, _ := scripted(t)
	head := r.commit("topic", files{"b.md": "b"})
	first, _ := r.prover("laptop").Prove(t.Context(), r.order, head)
	_, _ = r.prover("laptop").Prove(t.Context(), r.order, head)
	r.order.Passes = first.Passes
	elsewhere, _ := r.prover("other").Prove(t.Context(), r.order, r.commit("same-files", files{"b.md": "b"}))
	want(t, "after two more turns, one on another machine", fmt.Sprint(elsewhere.Outcome, " ", r.runs), "passed 1")

	r.order.Verify = []string{"other test"}
	_, _ = r.prover("laptop").Prove(t.Context(), r.order, head)
	want(t, "with other commands", r.runs, 2)
}

func TestATurnForgetsWhatFailedOnABrokenMachine(t *testing.T) {
	r, machine := scripted(t)
	head, turn := r.commit("topic", files{"b.md": "b"}), r.prover("laptop")
	for _, outcome := range []model.ProofOutcome{model.ProofSetup, model.ProofPassed} {
		machine.broken = outcome == model.ProofSetup
		result, _ := turn.Prove(t.Context(), r.order, head)
		want(t, "the outcome", result.Outcome, outcome)
	}
}

func TestWhichChangeHasOnlyDocs(t *testing.T) {
	r, _ := scripted(t)
	for other, only := range map[string]bool{"docs/b.png": true, "b.go": false, "testdata/b.md": false} {
		want(t, other, r.prove(files{"a.md": "new", other: "b"}).Size.OnlyDocs, only)
	}
}

func TestATestInsideRustSourceIsSeenToBeSwitchedOff(t *testing.T) {
	r, _ := scripted(t)
	r.commit("main", files{"pay/src/lib.rs": "#[test]\nfn adds() {}\n"})
	result := r.prove(files{"pay/src/lib.rs": "#[test]\n#[ignore]\nfn adds() {}\n"})
	want(t, "it skips a test", result.Tests.Skips, true)
}

func TestWorkIsProvenOnTopOfTheRepair(t *testing.T) {
	r, _ := scripted(t)
	r.commit("main", files{"state": "red"})
	r.order.Red = r.prove(files{"b.md": "b"}).BaseRun
	r.runs = 0
	want(t, "before there is a repair", fmt.Sprint(r.prove(files{"c.md": "c"}).Outcome, " ", r.runs), "red-base 2")

	r.order.Repair = model.Repair{Pull: model.Ref{Repo: "acme/app", Number: 9}, Head: r.commit("repair", files{"state": "green"})}
	mended := r.prove(files{"b.md": "b"})
	want(t, "on the repair", fmt.Sprint(r.summary(mended), " ", mended.Repair == r.order.Repair), "proven low true")
	want(t, "a fault of its own", r.prove(files{"own-state": "red"}).Outcome, model.ProofFailed)

	r.commit("main", files{"state": "green", "a.md": "mended by a person"})
	alone := r.prove(files{"b.md": "b"})
	want(t, "on a base that passes again", fmt.Sprint(alone.Repair.Head == "", alone.BaseRun.Failure == nil), "true true")
}

// A process that ended sooner would leave a checkout behind, with the files that were copied into it.
func TestNoCallReturnsBeforeItsCheckoutsAreDeleted(t *testing.T) {
	t.Parallel()
	r, _ := scripted(t)
	ctx, head := t.Context(), r.commit("topic", files{"b.md": "b"})
	for name, call := range map[string]func(*Prover) error{
		"Prove":   func(p *Prover) error { _, err := p.Prove(ctx, r.order, head); return err },
		"TryBase": func(p *Prover) error { _, err := p.TryBase(ctx, r.order); return err },
		"Build": func(p *Prover) error {
			_, err := p.Build(ctx, model.Job{Kind: model.JobBase, Order: r.order})
			return err
		},
	} {
		before := r.runs
		r.must(call(r.prover(name)))
		want(t, name+" has run and waited", r.runs > before && !r.deleting, true)
	}
}
