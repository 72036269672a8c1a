package statebranch

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const branchName = "wake-state"

var noon = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	// The developer's own git settings must not decide a test.
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantError(t *testing.T, err error, kind fault.Kind, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || fault.Of(err) != kind || !strings.Contains(err.Error(), word) {
			t.Fatalf("got fault %d: %v\nwant fault %d with %q", fault.Of(err), err, kind, word)
		}
	}
}

// remote is a repository that several machines share.
type remote struct {
	t               testing.TB
	server, address string
	own             *Branch // for steps that need no cache of their own
}

func localRemote(t *testing.T) remote {
	t.Parallel()
	r := remote{t: t, address: t.TempDir()}
	r.git(r.address, "init", "--quiet", "--bare", "--template=")
	r.own = r.machine("owner")
	return r
}

func hostedRemote(t testing.TB, world sandbox.World) remote {
	world.Users = []worldfile.User{{Login: "owner", Role: "admin"}, {Login: "ada-bot", Role: "write"}, {Login: "reader", Role: "read"}}
	server := must(sandbox.Start(sandbox.Options{World: world}))(t)
	t.Cleanup(func() { must(0, server.Close())(t) })
	r := remote{t: t, server: server.URL(), address: server.URL() + "/acme/app.git"}
	r.own = r.machine("owner")
	return r
}

func (r remote) gitAs(login, dir string) git.Repo {
	return git.Repo{Dir: dir, Server: r.server, Token: func() (string, error) { return login, nil }}
}

func (r remote) git(dir string, args ...string) string {
	r.t.Helper()
	args = append([]string{"-c", "user.name=Owner", "-c", "user.email=owner@example.com"}, args...)
	return strings.TrimSpace(string(must(r.gitAs("owner", dir).Run(r.t.Context(), nil, args...))(r.t)))
}

// machine returns the branch as seen from a new cache.
func (r remote) machine(login string) *Branch {
	return &Branch{Name: branchName, Remote: r.address, Git: r.gitAs(login, filepath.Join(r.t.TempDir(), "state.git"))}
}

func (r remote) read() *Version { return must(r.own.Read(r.t.Context()))(r.t) }

func (r remote) clone() string {
	dir := r.t.TempDir()
	r.git(dir, "clone", "--quiet", "--template=", "--branch", branchName, r.address, ".")
	return dir
}

// edit commits files to the branch, and to its backup, so that nothing is restored.
func (r remote) edit(files map[string]string) {
	dir := r.clone()
	for path, text := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))(r.t)
		must(0, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))(r.t)
	}
	r.git(dir, "add", ".")
	r.git(dir, "commit", "--quiet", "-m", "By hand")
	r.git(dir, "push", "--quiet", "origin", "HEAD", "+HEAD:"+backupRefs+branchName)
}

func (r remote) commits() string { return r.git(r.clone(), "rev-list", "--count", "HEAD") }

// logging returns a change that only adds n events.
func logging(base *Version, n int) Change {
	change := Change{Op: rand.Text(), At: noon, State: base.State}
	for range n {
		change.State.Team.Seq++
		change.Events = append(change.Events, model.Event{Seq: change.State.Team.Seq, At: noon, Type: model.EventCheckin, Agent: "ada", Item: issue})
	}
	return change
}

func tryLogging(t testing.TB, b *Branch, n int) error {
	base, err := b.Read(t.Context())
	if err == nil {
		_, err = b.Commit(t.Context(), base, logging(base, n))
	}
	return err
}

func (r remote) log(n int) { r.t.Helper(); must(0, tryLogging(r.t, r.own, n))(r.t) }

func (r remote) store(state model.State) {
	must(r.own.Commit(r.t.Context(), r.read(), Change{Op: rand.Text(), At: noon, State: state}))(r.t)
}

// wantLog checks that the last n events are numbered from first to last, without a gap.
func (r remote) wantLog(n int, first, last int64) {
	r.t.Helper()
	events := must(r.own.Log(r.t.Context(), r.read(), n))(r.t)
	if int64(len(events)) != last-first+1 {
		r.t.Fatalf("got %d events, want those from %d to %d", len(events), first, last)
	}
	for i, event := range events {
		if event.Seq != first+int64(i) {
			r.t.Fatalf("event %d has the number %d, want %d", i, event.Seq, first+int64(i))
		}
	}
}
