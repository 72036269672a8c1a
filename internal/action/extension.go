package action

import (
	"context"
	"os"
	"path/filepath"

	"example.com/gh-wake/internal/filelock"
	"github.com/gofrs/flock"
)

// linkExtension installs this program for gh as "gh extension install ." would,
// unless one is there. Runs on one self-hosted machine share the link, and the
// last of them removes it. A turn can do without it, so errors are dropped.
func linkExtension(ctx context.Context, ghData string) (unlink func()) {
	// Leading through ours tells the link from one that a person made.
	link, ours := filepath.Join(ghData, "extensions", "gh-wake"), filepath.Join(ghData, "gh-wake-action")
	inUse := flock.New(ours + ".in-use")
	removeIfUnused := func() error {
		if alone, err := inUse.TryLock(); !alone {
			return err
		}
		if target, _ := os.Readlink(link); target == ours {
			_ = os.Remove(link)
		}
		_ = os.Remove(ours)
		return inUse.Unlock()
	}
	_ = filelock.With(ctx, ours, func() error {
		_ = removeIfUnused() // a killed run leaves its link behind
		program, err := os.Executable()
		if err != nil {
			return err
		}
		_, _, _ = os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(filepath.Dir(program), ours),
			os.Symlink(ours, link)
		return inUse.RLock()
	})
	return func() {
		_ = inUse.Unlock()
		_ = filelock.With(context.WithoutCancel(ctx), ours, removeIfUnused) // also for a cancelled run
	}
}
