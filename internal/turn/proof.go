package turn

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/verify"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// A turn's proof ends this long before the turn must, so that its work is still handed in.
const handInTime = time.Minute

// prover proves the commits of one workspace. See [verify.Prover].
type prover interface {
	Prove(ctx context.Context, order model.ProofOrder, head string) (model.ProofResult, error)
}

// proofFor says whose grants a proof has.
type proofFor struct {
	sub    config.Subscription
	hosted bool
	// own means that whoever wrote the code could run it on this machine unconfined, so that the proof may too
	// where nothing can be confined.
	own    bool
	redact func(string) string
}

// grantsFor returns whose grants a proof has outside a turn: the agent's, or else those of the first that has joined.
func (r *Runner) grantsFor(agent model.Name) config.Subscription {
	site := r.engine.Site
	machine, _ := r.engine.Dirs.Machine() // without it, nothing is granted
	sub, joined := machine.Find(site.Host, site.Repo, agent)
	if others := machine.For(site.Host, site.Repo); !joined && len(others) > 0 {
		return others[0]
	}
	return sub
}

// newProver returns a prover with an agent's grants, but with none of its files and without its model's login.
func (r *Runner) newProver(space *workspace.Workspace, repo model.Repo, of proofFor) *verify.Prover {
	dirs := r.engine.Dirs
	folder := filepath.Join(r.engine.Folder(dirs.State, repo), "proof")
	machine, _ := dirs.Machine() // whoever needs more of it has reported its fault
	bench := &verify.Bench{
		Checkouts: space, Dir: folder, Name: strings.ToLower(repo.Name()),
		Locks: filepath.Join(dirs.State, "proofs"), Places: machine.ProofsAtOnce(),
		Copy: of.sub.Copy, Redact: of.redact,
		Policy: func(folder string) (confine.Policy, error) { return r.homeOf(of.sub).In(folder).Policy() },
		Cure:   func(box *confine.Box, output []byte) string { return advice(of.sub.Agent, of.hosted, box, output) },
	}
	if !slices.ContainsFunc(r.engine.Names(), repo.Is) {
		bench.Copy = nil // those files are meant for the repository that was joined
	}
	if of.own {
		bench.Unconfined = list.Without(catalog.Of(of.sub).Environment(of.sub, git.Environ()), func(entry string) bool {
			name := harness.NameOf(entry)
			return slices.Contains(config.GitHubTokenVariables(), name) || strings.HasPrefix(name, "INPUT_")
		})
	}
	return &verify.Prover{Source: space, Runner: bench, Passes: verify.Passes(filepath.Join(folder, "passes"))}
}

func (m thisMachine) prover(t *turn) prover {
	return m.newProver(t.space.(*workspace.Workspace), t.repo(),
		proofFor{t.sub, t.taken.Hosted, !t.sub.Confined(), t.changes.redact})
}

// commands returns what proves the turn's work, if anything does.
func (t *turn) commands() (model.Commands, bool) {
	if foreign := t.taken.Foreign; len(foreign.Verify) > 0 {
		return foreign.Commands, true
	}
	return t.config.Commands(t.repo(), t.taken.Home)
}

// prove proves clean work. It returns nil where there is nothing to run, and also if that was cut short: the work is
// then handed in as it is, and a machine proves its pull request later.
func (t *turn) prove(ctx context.Context, work guarded) *model.ProofResult {
	if _, has := t.commands(); !has || work.refused() {
		return nil
	}
	if deadline, ok := ctx.Deadline(); ok {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(handInTime, t.taken.TimeLimit/10)))
		defer cancel()
	}
	state, _ := t.reader.State(ctx) // without it, some trees may be run twice
	order := evidence.OrderOf(t.config, state, t.taken, t.taken.Entry.Item, t.taken.Home)
	result, err := t.prover().Prove(ctx, order, work.Head)
	if err != nil {
		return nil
	}
	return &result
}

// blameProof holds an agent on whose machine nothing passes, or all its further work would be unproven too.
// What another repository needs must not end its work at home.
func blameProof(receipt *wake.Finish, atHome bool) {
	if proof := receipt.Proof; proof != nil && receipt.Submission != nil && receipt.Outcome == model.Finished {
		switch proof.Outcome {
		case model.ProofSetup:
			receipt.Setup, receipt.Detail = atHome, evidence.WhySetup(proof.Proof)
		case model.ProofFailed, model.ProofConflict:
			receipt.Detail = "its proof failed: " + proof.Run.Failure.String()
		}
	}
}

// CanConfine reports whether this machine may prove the work of agents that it does not run itself.
func (r *Runner) CanConfine(ctx context.Context) bool { return confine.Available(ctx) == nil }

// TryCommands runs a config's setup and verify once on the base, as a proof would. Dir is the user's checkout.
func TryCommands(ctx context.Context, e *engine.Engine, with engine.Result, dir string) (model.Run, error) {
	r, repo := New(e), with.Home.Repo
	space, err := r.Store(repo, e.Reader(with)).Open(ctx, workspace.Spec{
		Name: "trial", Base: cmp.Or(with.Config.Base, with.Home.DefaultBranch), Checkout: dir, Confined: true,
	})
	if err != nil {
		return model.Run{}, err
	}
	defer func() { _ = space.Close() }() // the process's end frees it too
	sub := r.grantsFor("")
	changes := r.newChanges(space, sub, with.Config, nil)
	return r.newProver(space, repo, proofFor{sub: sub, own: true, redact: changes.redact}).
		TryBase(ctx, evidence.OrderFor(with.Config, model.State{}, model.Ref{Repo: repo}))
}
