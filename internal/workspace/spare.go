package workspace

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/lfs"
	"example.com/gh-wake/internal/workspace/ondisk"
)

// The spare is a checkout of the base that no agent has had. The next new workspace takes it over, and then only writes
// the files that differ.
const spareName = "spare"

// PrepareNext makes the spare, unless there is one. Only confined turns use it, as the user's git settings are no part
// of it. Without one a workspace is only slower, so no failure is reported.
func (w *Workspace) PrepareNext(ctx context.Context) {
	spare := filepath.Join(w.store.Folder, spareName)
	lock, making := flock.New(spare+".lock"), spare+".new"
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	defer func() { _, _ = os.RemoveAll(making), lock.Unlock() }()
	if ondisk.Exists(spare) {
		return
	}
	base := w.HeadOf(ctx, w.Base())
	if lfs.Used(w.store.inMirror(ctx), base) || os.RemoveAll(making) != nil || os.Mkdir(making, 0o700) != nil {
		return
	}
	s := git.Repo{Dir: making}.With("checkout.workers", "0").
		WithEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_DEFAULT_REF_FORMAT=files", "GIT_DEFAULT_HASH=sha1").Script(ctx)
	s.Run("init", "--quiet", "--template=", "--initial-branch=none")
	s.Fail(os.WriteFile(filepath.Join(making, ".git", "objects", "info", "alternates"),
		[]byte(git.Alternates([]string{w.store.mirror().Objects()})), 0o600))
	if s.Run("read-tree", "--reset", "-u", base); s.Err() == nil {
		_ = os.Rename(making, spare)
	}
}

// takeSpare puts the spare in the place of a new workspace's empty folder. The stored state must already say that the
// files there are nobody's work.
func (w *Workspace) takeSpare() error {
	spare := filepath.Join(w.store.Folder, spareName)
	if w.side == confined && w.tree().CheckingOut && ondisk.Exists(spare) && os.Remove(w.dir) == nil {
		_ = os.Rename(spare, w.dir) // another workspace may have been faster
		return os.MkdirAll(w.dir, 0o700)
	}
	return nil
}
