package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/statebranch"
	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"
)

var keepAs = flag.String("keep", "", "store what the script 'released' has written as testdata/released/NAME.txt")

const fixtureJournal = "gh-wake/github.localhost/acme/app/turns"

// keep STATE-CLONE makes a fixture of all that a script has stored, if asked to.
func keepCommand(ts *testscript.TestScript, _ bool, args []string) {
	if *keepAs == "" {
		return
	}
	archive := txtar.Archive{Comment: []byte("What a released version stored. Never edit this: users have files like these.\n")}
	for _, part := range []struct{ name, dir string }{
		{"state", ts.MkAbs(args[0])}, {"config", filepath.Join(ts.Getenv("XDG_CONFIG_HOME"), "gh-wake")}, {"journal", filepath.Join(ts.Getenv("XDG_STATE_HOME"), fixtureJournal)},
	} {
		for _, file := range filesIn(ts.Check, part.dir) {
			if part.name == "state" || file.Name == "config.yml" || filepath.Base(file.Name) == "turn.json" {
				archive.Files = append(archive.Files, txtar.File{Name: part.name + "/" + file.Name, Data: bytes.ReplaceAll(file.Data, []byte(ts.Getenv("WORK")), []byte("/work-folder"))})
			}
		}
	}
	out, err := os.OpenFile(filepath.Join("testdata", "released", *keepAs+".txt"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	ts.Check(err)
	_, err = out.Write(txtar.Format(&archive))
	ts.Check(err)
	ts.Check(out.Close())
}

func filesIn(check func(error), dir string) (files []txtar.File) {
	check(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, ".git/") {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files = append(files, txtar.File{Name: path, Data: data})
		}
		return err
	}))
	return files
}

// migrations are the only values that may differ, by file and place. One that is empty must be gone.
var migrations = map[[2]string]string{
	{"config.yml", "1.format"}:             "2",
	{"config.yml", "1.agents[2].allow[0]"}: "",
	{"turn.json", "1.format"}:              "2",
}

// expectKept fails unless every value of an old JSON file is in the new one, at the same place.
func expectKept(t *testing.T, name string, before, after []byte) {
	t.Helper()
	leaves := func(data []byte) map[string]string {
		found := map[string]string{}
		for decoder, line := json.NewDecoder(bytes.NewReader(data)), 1; decoder.More(); line++ {
			var value any
			if err := decoder.Decode(&value); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			walkJSON(value, fmt.Sprint(line), func(i int) string { return fmt.Sprintf("[%d]", i) }, func(path string, value any) {
				if kind := jsonType(value); kind != "object" && kind != "list" {
					found[path] = fmt.Sprint(value)
				}
			})
		}
		return found
	}
	now := leaves(after)
	for path, value := range leaves(before) {
		want, migrated := migrations[[2]string{filepath.Base(name), path}]
		if !migrated {
			want = value
		}
		if now[path] != want {
			t.Errorf("%s: %s was %q and is now %q, want %q", name, path, value, now[path], want)
		}
	}
}

// Each file is read, written anew by today's code, and compared value by value.
func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob(filepath.Join("testdata", "released", "*.txt"))
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range fixtures {
		t.Run(filepath.Base(path), func(t *testing.T) {
			check := func(err error) {
				if t.Helper(); err != nil {
					t.Fatal(err)
				}
			}
			archive, err := txtar.ParseFile(path)
			check(err)
			stored, err := txtar.FS(archive)
			check(err)
			old := t.TempDir()
			check(os.CopyFS(old, stored))
			u := newUser(t, defaultWorld(t))
			reopenState(t, check, u, filepath.Join(old, "state"))
			reopenConfig(t, check, config.Dirs{Config: filepath.Join(old, "config")})
			reopenJournal(t, check, journal.Journal{Dir: filepath.Join(old, "journal")})
		})
	}
}

func reopenState(t *testing.T, check func(error), u user, dir string) {
	remote, before := u.getenv("GITHUB_SERVER_URL")+"/acme/app.git", filesIn(check, dir)
	u.dir = dir
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "State"}, {"push", "-q", remote, "HEAD:refs/heads/wake-state"}} {
		u.run("git", args...)
	}
	branch := func(name string) (*statebranch.Branch, *statebranch.Version) {
		cache := git.Repo{Dir: filepath.Join(t.TempDir(), "cache.git"), Server: u.getenv("GITHUB_SERVER_URL"), Token: func() (string, error) { return "owner", nil }}
		b := &statebranch.Branch{Name: name, Remote: remote, Git: cache}
		version, err := b.Read(t.Context())
		check(err)
		return b, version
	}
	old, version := branch("wake-state")
	events, err := old.Log(t.Context(), version, 0)
	check(err)
	fresh, nothing := branch("rewritten")
	_, err = fresh.Commit(t.Context(), nothing, statebranch.Change{Op: "rewrite", At: version.At(), State: version.State, Events: events})
	check(err)
	u.run("git", "fetch", "-q", remote, "rewritten")
	expect(t, "the state's format", strings.Fields(u.run("git", "show", "FETCH_HEAD:format")), "2")
	for _, file := range before {
		if strings.Contains(file.Name, ".json") && file.Name != "meta.json" {
			expectKept(t, file.Name, file.Data, []byte(u.run("git", "show", "FETCH_HEAD:"+file.Name)))
		}
	}
	for _, args := range [][]string{{"status"}, {"log"}, {"handoff", "list"}, {"chain", "status"}, {"hold", "--all"}} {
		if stdout, stderr, code := u.try("gh-wake", args...); code != 0 || stdout == "" || strings.Contains(stderr, "corrupt") {
			t.Errorf("%s exited with %d:\n%s%s", args, code, stdout, stderr)
		}
	}
}

func reopenConfig(t *testing.T, check func(error), old config.Dirs) {
	machine, err := old.Machine()
	check(err)
	fresh := config.Dirs{Config: t.TempDir()}
	check(fresh.EditMachine(func(m *config.Machine) { *m = machine }))
	asJSON := func(dirs config.Dirs) []byte {
		data, err := os.ReadFile(dirs.MachinePath())
		check(err)
		data, err = yaml.YAMLToJSON(data)
		check(err)
		return data
	}
	expectKept(t, "config.yml", asJSON(old), asJSON(fresh))
}

func reopenJournal(t *testing.T, check func(error), old journal.Journal) {
	records, err := old.Records()
	check(err)
	fresh := journal.Journal{Dir: t.TempDir()}
	for _, record := range records {
		check(fresh.Save(record))
	}
	for _, file := range filesIn(check, old.Dir) {
		after, err := os.ReadFile(filepath.Join(fresh.Dir, file.Name))
		check(err)
		expectKept(t, file.Name, file.Data, after)
	}
}
