//go:build unix

package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
)

// The agent's last deed is to note its commit in a folder that it shares with the test.
const publishingAgent = `set -e
echo work >work.txt && git add . && git commit -qm Work
gh wake submit --title 'The title'
echo '<wake-report>The report</wake-report>'
: >"$WORK/waiting"
for _ in $(seq 1200); do test -e "$WORK/go" && break; sleep 0.05; done
git rev-parse HEAD >>"$WORK/runs"`

// doomedBridge reaches GitHub through a proxy, which counts its requests from the end of its agent's turn.
type doomedBridge struct {
	user
	shared string
	github http.Handler

	mu       sync.Mutex
	process  *os.Process
	requests []string
	fatal    int  // the request, from 1, at which it is killed
	after    bool // GitHub gets that one, and its answer is lost
}

func newDoomedBridge(t *testing.T) *doomedBridge {
	world, err := sandbox.ParseWorld([]byte(`{"private": true, "files": {".github/wake.yml": "backlog: {source: issues}"}, "issues": [{"number": 1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	b := &doomedBridge{user: newUser(t, world), shared: t.TempDir()}
	direct := b.getenv("GITHUB_SERVER_URL")
	b.github = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(direct, "http://")})
	b.user = b.with("WORK=" + b.shared)
	b.run("gh-wake", "join", "ada", "--env", "WORK", "--write", b.shared, "--", "sh", "-c", publishingAgent)
	return b
}

func (b *doomedBridge) runs() []string {
	commits, _ := os.ReadFile(filepath.Join(b.shared, "runs")) // there may be none yet
	return strings.Fields(string(commits))
}

func (b *doomedBridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dead := b.fatal > 0 && len(b.requests) == b.fatal
	if !dead && len(b.runs()) > 0 {
		b.requests = append(b.requests, r.Method+" "+r.URL.Path)
	}
	if b.fatal == 0 || len(b.requests) < b.fatal {
		b.github.ServeHTTP(w, r)
		return
	}
	if !dead && b.after {
		b.github.ServeHTTP(httptest.NewRecorder(), r)
	}
	_ = b.process.Kill()                 // the wait tells whether it worked
	w.WriteHeader(http.StatusBadGateway) // this ends a git that has outlived it
}

// runUntilKilled returns the requests that followed the turn.
func (b *doomedBridge) runUntilKilled() []string {
	proxy := httptest.NewServer(b)
	defer proxy.Close()
	var output strings.Builder
	cmd := exec.CommandContext(b.t.Context(), "gh-wake", "bridge", "--once", "--poll", "1h")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = b.dir, &output, &output, time.Second
	for _, entry := range b.env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(entry, b.getenv("GITHUB_SERVER_URL"), proxy.URL))
	}
	b.mu.Lock()
	err := cmd.Start()
	b.process = cmd.Process
	b.mu.Unlock()
	if err = cmp.Or(err, b.letAgentEnd()); err != nil {
		b.t.Fatal(err)
	}
	err = cmd.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	if killed := b.fatal > 0 && len(b.requests) == b.fatal; killed != (err != nil) {
		b.t.Fatalf("after %q the bridge ended with %v:\n%s", b.requests, err, &output)
	}
	b.t.Logf("after %q the bridge had said:\n%s", b.requests, &output)
	return b.requests
}

// letAgentEnd waits until the bridge has nothing more to send of the turn's start.
func (b *doomedBridge) letAgentEnd() error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(b.shared, "waiting")); err == nil && len(b.lines(".[].event", "log", "--event", "pulse.started")) > 0 {
			return os.WriteFile(filepath.Join(b.shared, "go"), nil, 0o600)
		}
	}
	return fmt.Errorf("the turn did not start:\n%s", b.run("gh-wake", "log", "--drafts"))
}

func (b *doomedBridge) expectPublishedOnce() {
	b.t.Log(b.run("gh-wake", "bridge", "--once"))
	var pulls []struct {
		Title string
		Head  struct{ SHA string }
	}
	b.get("pulls?state=all", &pulls)
	if runs := b.runs(); len(runs) != 1 || len(pulls) != 1 || pulls[0].Title != "The title" || pulls[0].Head.SHA != runs[0] {
		b.t.Errorf("the agent's runs ended at %q, and the pull requests are %+v", runs, pulls)
	}
	var comments []struct{ Body string }
	b.get("issues/comments", &comments)
	expect(b.t, fmt.Sprintf("reports in %q", comments), []int{strings.Count(fmt.Sprint(comments), "The report")}, 1)
	expect(b.t, "turns", b.lines(`.[] | select(.event == "pulse.ended" or .event == "claim.ended").outcome`, "log"), "finished", "delivered")
}

func isWrite(request string) bool {
	return strings.HasSuffix(request, "/git-receive-pack") || !strings.HasPrefix(request, "GET") && strings.Contains(request, " /repos/")
}

// The bridge is killed after each write. At full size it is killed before and after every request.
func TestAFinishedTurnIsPublishedOnceWhereverItsBridgeIsKilled(t *testing.T) {
	testenv.Long(t)
	needConfinement(t)
	t.Parallel()
	unharmed := newDoomedBridge(t)
	requests := unharmed.runUntilKilled()
	if unharmed.expectPublishedOnce(); t.Failed() {
		return
	}
	for i, request := range requests {
		for _, when := range []string{"before", "after"} {
			if sampled := when == "before" && i == 0 || when == "after" && isWrite(request); !sampled && !testenv.Full() {
				continue
			}
			t.Run(fmt.Sprint(when, " request ", i+1), func(t *testing.T) {
				t.Parallel()
				b := newDoomedBridge(t)
				b.fatal, b.after = i+1, when == "after"
				if len(b.runUntilKilled()) < b.fatal {
					t.Skip("this run needed fewer requests")
				}
				b.expectPublishedOnce()
			})
		}
	}
}
