// Package filelock makes a machine's processes take turns at something.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A hook waits on a lock while its user waits on the hook, so this is short.
const retry = 5 * time.Millisecond

// With runs step while it holds the lock beside path. It waits for that until ctx ends.
func With(ctx context.Context, path string, step func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return fmt.Errorf("locking %s: %w", path, err)
	}
	return errors.Join(step(), lock.Unlock())
}

// Held reports whether a process has locked the file. It does not create one that is missing.
func Held(path string) (bool, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free && err == nil, errors.Join(err, lock.Unlock())
}
