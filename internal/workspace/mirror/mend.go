package mirror

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
)

// Git holds the lock of a ref for a moment. One that lasts this long has no owner.
const abandonedAfter = 2 * time.Second

// mend clears away what a killed git, a full disk or a power cut has left, and would fail every
// later fetch. The objects must stay, as others borrow them. What cannot be cleared shows in git's next error.
func mend(dir string) {
	for _, name := range []string{"packed-refs.lock", "HEAD.lock"} {
		removeAbandoned(filepath.Join(dir, name))
	}
	_ = filepath.WalkDir(filepath.Join(dir, "refs"), func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			removeAbandoned(path)
		} else if text, err := os.ReadFile(path); err == nil && !git.IsRef(string(text)) {
			_ = os.Remove(path)
		}
		return nil
	})
}

func removeAbandoned(lock string) {
	before, err := os.Stat(lock)
	if err != nil {
		return
	}
	time.Sleep(min(abandonedAfter, abandonedAfter-time.Since(before.ModTime())))
	if after, err := os.Stat(lock); err == nil && after.ModTime().Equal(before.ModTime()) {
		_ = os.Remove(lock)
	}
}
