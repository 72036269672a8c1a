package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/gh-wake/internal/filename"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/mirror"
	"github.com/gofrs/flock"
)

// Workspace is an item's repository, locked for one turn. Its methods are safe for concurrent use.
type Workspace struct {
	store  Store
	spec   Spec
	side   side
	folder string
	dir    string
	lock   *flock.Flock
	user   user

	mutex sync.Mutex
	state state
	// peeked are the submodules' commits that the last Peek found to be published.
	peeked []string
}

// Open fetches, waits for the workspace's lock, and makes its folders.
func (st Store) Open(ctx context.Context, spec Spec) (*Workspace, error) {
	if spec.Confined {
		return st.open(ctx, spec, confined)
	}
	return st.open(ctx, spec, unconfined)
}

func (st Store) open(ctx context.Context, spec Spec, side side) (*Workspace, error) {
	name := filename.Escape(cmp.Or(spec.Name, spec.Branch))
	if name == "" {
		return nil, errors.New("a workspace needs a name or a branch")
	} else if side == checkout {
		name += "." + string(checkout)
	}
	w := &Workspace{store: st, spec: spec, side: side, folder: filepath.Join(st.Folder, workspacesName, name)}
	// It ends in the repository's name, which tools such as npm take for the project's.
	w.dir = filepath.Join(w.folder, string(side), cmp.Or(strings.ToLower(st.Repo.Name()), "repo"))
	var err error
	if w.lock, err = st.lock(ctx, w.folder); err != nil {
		return nil, err
	}
	if !st.Fetched {
		err = st.FetchFor(ctx, spec)
	}
	if err == nil {
		err = w.load(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Workspace) load(ctx context.Context) (err error) {
	if w.state, err = readState(w.folder); errors.Is(err, errNewerState) {
		return err
	} else if err != nil {
		// The repository is collected afresh, so no work is lost with the file.
		w.state = state{}
	}
	s := w.script(ctx)
	if err := git.InitBare(s.Repo.Dir, w.store.mirror().Objects()); err != nil {
		return err
	}
	if branch := w.spec.Branch; branch != "" &&
		(branch[0] == '-' || !s.Works("check-ref-format", mirror.Heads+branch)) {
		return cmp.Or(s.Err(), fmt.Errorf("%q is no usable branch name; rename the branch", branch))
	}
	if w.state.Spec.Branch != w.spec.Branch {
		w.state.Branch = ""
	}
	w.state.Format, w.state.Spec, w.user = stateFormat, w.spec, readUser(s, w.spec)
	op := w.begin(ctx, nil)
	if w.state.Head == "" {
		w.state.Position = history.Position{Head: op.tips.Target(), Start: op.tips.From, Seen: op.tips.Branch}
	}
	if w.side != checkout {
		op.Fail(w.makeFolders())
		op.Fail(w.closeSetupRun()) // a crash may have cut one short
	}
	if err := op.persist(); err != nil {
		return err
	}
	return w.takeSpare()
}

func (w *Workspace) makeFolders() error {
	if info, err := os.Lstat(w.dir); err == nil && !info.IsDir() {
		// A link in its place would lend whatever it leads to.
		if err := os.Remove(w.dir); err != nil {
			return err
		}
	}
	for _, dir := range []string{w.dir, filepath.Join(w.store.Folder, modulesName), filepath.Join(w.record(), "lfs")} {
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
			return err
		}
	}
	if entries, err := os.ReadDir(w.dir); err != nil || len(entries) > 0 {
		return err
	}
	*w.tree() = tree{CheckingOut: true}
	return nil
}

// Dir is where the agent works. It is the same in every turn.
func (w *Workspace) Dir() string { return w.dir }

// Branch is the branch that is really used. It differs from the spec's where GitHub cannot have that name.
func (w *Workspace) Branch() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.state.Branch
}

// Base is the name of the branch that the work goes to.
func (w *Workspace) Base() string { return cmp.Or(w.spec.Base, w.store.mirror().Default()) }

// Grants are what the agent, its setup and the launcher of every step need.
func (w *Workspace) Grants() (read, write []string) {
	read = []string{w.store.Mirror().Dir, filepath.Join(w.store.Folder, modulesName),
		filepath.Join(w.record(), "objects"), filepath.Join(w.record(), "lfs")}
	if program, err := os.Executable(); err == nil {
		read = append(read, program)
	}
	return read, []string{w.dir}
}

// Close lets another turn have the workspace.
func (w *Workspace) Close() error { return w.lock.Unlock() }

func (w *Workspace) record() string { return filepath.Join(w.folder, recordName) }

func (w *Workspace) script(ctx context.Context) git.Script {
	record := w.store.Git.In(w.record())
	record.MaxOutput = 2 * proof.MaxTotal // a patch is larger than its files
	return record.Script(ctx)
}

func (w *Workspace) lfs() lfs.Store {
	return lfs.Store{Remote: w.store.Remote, Mirror: w.store.Mirror().Dir, Own: w.record()}
}

func (w *Workspace) tree() *tree {
	if w.state.Trees == nil {
		w.state.Trees = map[side]*tree{}
	}
	if w.state.Trees[w.side] == nil {
		w.state.Trees[w.side] = &tree{}
	}
	return w.state.Trees[w.side]
}

func (w *Workspace) writeState() error { return writeJSON(filepath.Join(w.folder, stateName), w.state) }
