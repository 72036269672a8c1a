package statebranch

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/sandbox"
)

func TestABrokenCacheIsRebuilt(t *testing.T) {
	for _, path := range []string{"shallow.lock", "HEAD", fetchedRef, builtRef + ".lock"} {
		t.Run(path, func(t *testing.T) {
			r := localRemote(t)
			r.log(1)
			r.log(1)
			b := r.own
			must(0, os.WriteFile(filepath.Join(b.Git.Dir, path), []byte("[junk"), 0o600))(t)
			err := tryLogging(t, b, 1)
			if errors.Is(err, ErrUnclear) { // the caller's cue to read again
				err = tryLogging(t, b, 1)
			}
			must(0, err)(t)
			r.wantLog(0, 1, 3)
		})
	}
}

func TestAnUnreachableRemoteIsNoEmptyBranch(t *testing.T) {
	r := localRemote(t)
	r.log(1)
	must(0, os.RemoveAll(r.address))(t)
	if version, err := r.machine("owner").Read(t.Context()); err == nil {
		t.Errorf("got %+v, want an error", version)
	}
}

func TestTheTokenIsNeverInArgumentsOrOnDisk(t *testing.T) {
	const token = "ada-bot"
	b := hostedRemote(t, sandbox.World{Private: true}).machine(token)
	folder := filepath.Dir(b.Git.Dir)
	trace := filepath.Join(folder, "trace")
	t.Setenv("GIT_TRACE", trace) // lists the arguments of git and of all that it starts
	must(0, tryLogging(t, b, 1))(t)
	must(0, tryLogging(t, b, 1))(t)
	if !strings.Contains(string(must(os.ReadFile(trace))(t)), "git push") {
		t.Fatal("the trace lacks the push")
	}
	must(0, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(token)) || bytes.Contains(data, []byte(git.BasicAuth(token))) {
			t.Errorf("%s holds the token", path)
		}
		return err
	}))(t)
}

func TestASurroundingGitDoesNoHarm(t *testing.T) {
	r, checkout := hostedRemote(t, sandbox.World{Private: true}), t.TempDir()
	for name, value := range map[string]string{
		"GIT_DIR": checkout, "GIT_OBJECT_DIRECTORY": checkout,
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "http." + r.server + "/.extraheader", "GIT_CONFIG_VALUE_0": "Authorization: token reader",
	} {
		t.Setenv(name, value)
	}
	r.log(1)
	r.wantLog(0, 1, 1)
	if entries := must(os.ReadDir(checkout))(t); len(entries) > 0 {
		t.Errorf("the user's repository got %v", entries)
	}
}

func TestAKnownHeadIsReadFromTheCache(t *testing.T) {
	r := localRemote(t)
	base := r.read()
	head := must(r.own.Commit(t.Context(), base, logging(base, 1)))(t)
	r.read()
	r.own.Remote += ".unreachable"
	if seq := must(r.own.ReadAt(t.Context(), head))(t).State.Team.Seq; seq != 1 {
		t.Errorf("the cached version has %d events, want 1", seq)
	}
}

func TestACachedHeadDoesNotHideThatTheBranchWasRewoundToIt(t *testing.T) {
	r := localRemote(t)
	r.log(1)
	head := r.read().Commit
	must(0, tryLogging(t, r.machine("owner"), 1))(t)
	r.git(r.address, "update-ref", "refs/heads/"+branchName, head)

	cached := must(r.own.ReadAt(t.Context(), head))(t)
	if _, err := r.own.Commit(t.Context(), cached, logging(cached, 5)); !errors.Is(err, ErrLostRace) {
		t.Fatalf("got %v, want a lost race", err)
	}
	r.wantLog(0, 1, 2)
}
