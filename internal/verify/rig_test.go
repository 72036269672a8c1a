package verify

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/secrets"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
)

func TestMain(m *testing.M) {
	confine.Main()
	workspace.Main()
	testenv.Suite{M: m}.Run()
}

// files is a change by path. An empty text removes the file.
type files map[string]string

// rig is a repository on GitHub's side, and a machine that proves its branches.
type rig struct {
	testing.TB
	dir, remote string
	order       model.ProofOrder
	bench       Bench
	runner      *byFiles // in place of the bench
	runs        int
	commits     int
	deleting    bool // nobody has waited since the last run
}

func newRig(t testing.TB, base files, verify ...string) *rig {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = hostile.RemoveAll(dir) })
	r := &rig{TB: t, dir: dir, remote: filepath.Join(dir, "acme", "app")}
	r.order = model.ProofOrder{Commands: model.Commands{Verify: verify}, Limit: time.Minute}
	r.bench = Bench{
		Dir: filepath.Join(dir, "proof"), Name: "app", Locks: filepath.Join(dir, "locks"), Places: 1,
		Policy: func(folder string) (confine.Policy, error) {
			return confine.Policy{Home: filepath.Join(folder, "home"), Hide: []string{dir}}, nil
		},
		Redact: secrets.New("s3cr3t-of-the-machine").Redact, Cure: func(*confine.Box, []byte) string { return "" },
	}
	r.must(os.MkdirAll(r.remote, 0o700))
	r.git("init", "--quiet", "--initial-branch=main")
	r.commit("main", base)
	return r
}

// confined is [newRig] for a test that runs real commands.
func confined(t testing.TB, base files, verify ...string) *rig {
	if err := confine.Available(t.Context()); err != nil {
		testenv.Lacking(t, err)
	}
	return newRig(t, base, verify...)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) git(args ...string) string {
	r.Helper()
	out, err := git.Repo{Dir: r.remote}.Run(r.Context(), nil, args...)
	r.must(err)
	return strings.TrimSpace(string(out))
}

// commit adds to a branch, which starts from main, and returns the commit.
func (r *rig) commit(branch string, change files) string {
	r.Helper()
	r.commits++
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Pat <pat@example.com> %d +0000\ndata 0\n", branch, r.commits)
	if r.git("for-each-ref", "refs/heads/"+branch) != "" {
		fmt.Fprintf(&stream, "from refs/heads/%s^0\n", branch)
	} else if branch != "main" {
		stream.WriteString("from refs/heads/main^0\n")
	}
	for name, text := range change {
		if text == "" {
			fmt.Fprintf(&stream, "D %s\n", name)
		} else {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
		}
	}
	_, err := git.Repo{Dir: r.remote}.Run(r.Context(), []byte(stream.String()), "fast-import", "--quiet")
	r.must(err)
	return r.git("rev-parse", branch)
}

// Run counts the runs.
func (r *rig) Run(ctx context.Context, order model.ProofOrder, commit, base string) (model.Run, error) {
	r.runs, r.deleting = r.runs+1, true
	if r.runner != nil {
		return r.runner.Run(ctx, order, commit, base)
	}
	return r.bench.Run(ctx, order, commit, base)
}

func (r *rig) Wait() {
	r.bench.Wait()
	r.deleting = false
}

// prover is that of a new turn on a machine.
func (r *rig) prover(machine string) *Prover {
	r.Helper()
	store := workspace.Store{Folder: filepath.Join(r.dir, "store"), Remote: r.remote, Repo: "acme/app"}
	r.commits++
	space, err := store.Open(r.Context(), workspace.Spec{Name: fmt.Sprint("proof-", r.commits), Confined: true})
	r.must(err)
	r.Cleanup(func() { _ = space.Close() })
	r.bench.Checkouts = space
	return &Prover{Source: space, Runner: r, Passes: Passes(filepath.Join(r.dir, "passes", machine))}
}

// prove proves a change to main, on a branch of its own.
func (r *rig) prove(change files) model.ProofResult {
	r.Helper()
	head := r.commit(fmt.Sprint("topic-", r.commits), change)
	result, err := r.prover("laptop").Prove(r.Context(), r.order, head)
	r.must(err)
	return result
}

// summary gives a proof's state and notes, as gh wake train does.
func (r *rig) summary(result model.ProofResult) string {
	a := evidence.Alone(result.Proof, r.order.Commands, nil)
	return strings.TrimSpace(fmt.Sprint(a.State, " ", a.Risk(), " ", strings.Trim(fmt.Sprint(a.Notes), "[]")))
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
