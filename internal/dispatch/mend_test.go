package dispatch

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake"
)

func TestADamagedCloneIsMendedAndKeepsItsWork(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	runGit := func(t *testing.T, dir string, args ...string) {
		t.Helper()
		if _, err := (git.Repo{Dir: dir}).Run(t.Context(), nil, append([]string{"-c", "user.name=Owner", "-c", "user.email=owner@example.com"}, args...)...); err != nil {
			t.Fatal(err)
		}
	}
	remote := t.TempDir()
	runGit(t, remote, "init", "--initial-branch=main")
	if err := os.WriteFile(filepath.Join(remote, "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	runGit(t, remote, "add", ".")
	runGit(t, remote, "commit", "-m", "First")
	runGit(t, remote, "branch", "wake-state")

	folder := t.TempDir()
	c := clone{remote: remote, folder: folder, unwanted: "wake-state", git: git.Repo{Dir: filepath.Join(folder, "repo.git"), Server: "https://example.com"}}
	prepare := func(t *testing.T, branch string) Worktree {
		t.Helper()
		tree, err := c.prepare(t.Context(), wake.Turn{Branch: branch, Base: "main"})
		if err == nil {
			_, err = os.Stat(filepath.Join(tree.Dir, "file"))
		}
		if err != nil {
			t.Fatal(err)
		}
		return tree
	}
	runGit(t, prepare(t, "unpushed").Dir, "commit", "--allow-empty", "-m", "Work")
	work := prepare(t, "unpushed").Start
	if err := os.Remove(filepath.Join(prepare(t, "half-made").Dir, "file")); err != nil {
		t.Fatal(err)
	}

	for _, damage := range []struct{ branch, path, text string }{
		{"half-made", "worktrees/half-made/locked", "initializing\n"},
		{"empty-head", "HEAD", ""},
		{"empty-config", "config", ""},
		{"cut-config", "config", "[core]\n\tbare = true\n[rem"},
		{"config-lock", "config.lock", ""},
		{"cut-ref", "refs/remotes/origin/main", "0123"},
		{"ref-lock", "refs/heads/ref-lock.lock", ""},
	} {
		t.Run(damage.branch, func(t *testing.T) {
			path, earlier := filepath.Join(c.git.Dir, damage.path), time.Now().Add(-time.Minute)
			if err := cmp.Or(os.WriteFile(path, []byte(damage.text), 0o600), os.Chtimes(path, earlier, earlier)); err != nil {
				t.Fatal(err)
			}
			prepare(t, damage.branch)
		})
	}
	if c.has(t.Context(), remoteRefs+"wake-state") {
		t.Error("the state branch was fetched")
	}
	if got := prepare(t, "unpushed").Start; got != work {
		t.Errorf("the unpushed branch is at %s, want %s", got, work)
	}
}
