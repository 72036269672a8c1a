package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// The released state, with a notice whose comment had failed, as that build stored one.
func TestFormatOneIsRaisedByTheFirstCommitAndItsFailedNoticeIsPosted(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	archive, err := txtar.ParseFile(filepath.Join("testdata", "released", "format-1.txt"))
	check(err)
	stored, err := txtar.FS(archive)
	check(err)
	dir := t.TempDir()
	check(os.CopyFS(dir, stored))
	u := newUser(t, defaultWorld(t))
	state := u
	state.dir = filepath.Join(dir, "state")
	team, err := os.ReadFile(filepath.Join(state.dir, "team.json"))
	check(err)
	const unposted = `{"unposted": [{"kind":"parked", "item":"acme/app#1", "why":"it was told too late", "at":"2026-12-26T09:30:00Z", "tries":1}],`
	check(os.WriteFile(filepath.Join(state.dir, "team.json"), append([]byte(unposted), team[1:]...), 0o600))
	remote := u.getenv("GITHUB_SERVER_URL") + "/acme/app.git"
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "State"}, {"push", "-q", remote, "HEAD:refs/heads/wake-state"}} {
		state.run("git", args...)
	}
	changed := func() []string {
		state.run("git", "fetch", "-q", remote, "wake-state")
		return strings.Fields(state.run("git", "diff", "--name-only", "HEAD", "FETCH_HEAD", "--", ".", ":!log", ":!README.md", ":!meta.json", ":!outbox"))
	}

	u.run("gh-wake", "status")
	expect(t, "what a read changes", changed())
	u.run("gh-wake", "hold", "--all")
	expect(t, "what the first commit changes", changed(), "format", "team.json", "vercel.json")
	expect(t, "the format", strings.Fields(state.run("git", "show", "FETCH_HEAD:format")), "2")

	for range 2 {
		u.run("gh-wake", "tick")
	}
	var comments []struct{ Body string }
	u.get("issues/1/comments", &comments)
	if len(comments) != 1 || !strings.Contains(comments[0].Body, "it was told too late") {
		t.Errorf("the comments are %q", comments)
	}
}
