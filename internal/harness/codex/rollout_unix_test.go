//go:build !windows

package codex

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/harness"
)

func TestARolloutIsReadOnlyFromAPlainFileInThePrivateFolder(t *testing.T) {
	const name = "sessions/2026/01/02/rollout-1-thread.jsonl"
	outside := t.TempDir()
	plain := func(path, _ string) error { return atomicfile.Write(path, []byte("{}")) }
	pipe := func(path, _ string) error { return syscall.Mkfifo(path, 0o600) }
	link := func(path, name string) error { return os.Symlink(filepath.Join(outside, name), path) }
	if err := plain(filepath.Join(outside, name), ""); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		what, at   string
		make       func(path, name string) error
		own, found bool
	}{
		{what: "a plain file", at: name, make: plain, found: true},
		{what: "a link that leads out", at: name, make: link},
		{what: "a folder that leads out", at: "sessions", make: link},
		{what: "a named pipe", at: name, make: pipe},
		{what: "a named pipe for a folder", at: "sessions/2026", make: pipe},
		{what: "the user's own link", at: "sessions", make: link, own: true, found: true},
	} {
		dir := t.TempDir()
		path, env := filepath.Join(dir, test.at), []string{"CODEX_HOME=" + dir, harness.FolderVariable + "=" + dir}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		} else if err := test.make(path, test.at); err != nil {
			t.Fatal(err)
		}
		if test.own {
			env = env[:1]
		}
		if got := rolloutOf(env, "thread"); (got != nil) != test.found {
			t.Errorf("%s: got %q", test.what, got)
		}
	}
}
