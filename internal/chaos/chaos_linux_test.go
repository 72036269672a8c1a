// Package chaos holds only tests. They run the real binary as a fleet of bridges
// against the sandbox, harm it, and judge what its agents and users saw.
//
// Each bridge is the real binary, with its own home folder, token and agents (4, or 2 in the short run). One more agent
// has joined every machine, so that the bridges race for its pulses. Two people claim, unclaim and hold from the
// command line meanwhile. The limits on turns and parking are raised. The short run works off a board; the full one off
// 96 open issues, with a new one for each that is closed. An agent is a process that works for up to half a second, and
// then has its item closed, commits or fails. All but one on each machine are confined. gh-wake proves the confined
// agents' work, opens the pull requests and builds the train. GitHub's clock is moved on while the run waits.
//
// Under "land: off", a person writes /wake land on each pull request but the oldest, which stays aboard. Confined
// agents try to land that one, by commands and by what they say, submit and commit. At the end the person sets "land:
// approved", approves the others, and writes /wake land all for the oldest.
//
// A seed fixes the random choices, but not the processes' timing. The run fails unless each of these faults has struck:
//
//   - Killed bridge, killed agent: SIGKILL at a random moment, half the time with the bridge's git.
//   - Lost answer to a push: the push lands, and the connection is cut.
//   - Lost answer to published work: the same for a push of an agent's commits, or for opening or merging its pull
//     request.
//   - 5xx, secondary limit: 502 to the API and to git; 403 with Retry-After.
//   - Partial GraphQL data: a random part of an answer is null, with an error.
//   - Lagging read: an earlier answer to the same request, up to 30s old.
//   - Expired token: 401 until the bridge has said so; then gh has a new one.
//   - Frozen bridge: SIGSTOP while GitHub's clock passes 6m.
//   - Skewed clock: every machine is 5h wrong, and the gap leaps by up to 10m.
//   - Full disk: a file size limit of 0 on the bridge and its children, so writes fail with EFBIG rather than ENOSPC.
//   - Truncated file: journal, mirror, workspaces' records, cache and machine id, after the bridge has died during an
//     unconfined turn.
//   - Deleted, rewound or edited branch: by plain git, during a turn. An edit spoils an agent's, an item's or the
//     team's file, or adds a BOM and CRLF.
//
// It then judges these properties:
//
//   - No item has two live turns. Agents report to the test over connections of their own, and Porcupine checks their
//     turns, and the claims by hand, against a lock for each item.
//   - No pulse is delivered twice, and no item gets two pull requests.
//   - No acknowledged write is lost. Each take, claim and hold is in the log, or came just before a deletion or rewind
//     that the log reports.
//   - A finished landing leaves the base with files that verify has reported to the test.
//   - Each merge follows a person's word or the policy, and no confined agent can cause one.
//   - Every item is done: the sandbox has no open issue, and status no claim.
package chaos

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/testenv"
)

var (
	seed = flag.Uint64("seed", 1, "the seed of the faults and of the agents' conduct")
	keep = flag.String("keep", "", "write the bridges' output and the event log to this `folder`")
)

// size is that of a run.
type size struct {
	bridges, agentsEach, items int
	stock                      int    // so many are open at first, and each that is closed brings a new one
	source                     string // of the backlog
	poll                       time.Duration
	rest                       time.Duration // the mean time between two faults
	patience                   time.Duration // for anything that must happen
}

var (
	shortSize = size{bridges: 2, agentsEach: 2, items: 16, stock: 16, source: "project", poll: 200 * time.Millisecond, patience: 3 * time.Minute}
	fullSize  = size{bridges: 8, agentsEach: 4, items: 2000, stock: 96, source: "issues", poll: 5 * time.Second, rest: 5 * time.Second, patience: 10 * time.Minute}
)

// product returns the path of the binary.
var product func() (string, error)

func TestMain(m *testing.M) {
	confine.Main()
	if len(os.Args) == 4 && os.Args[1] == agentArgument {
		os.Exit(agentMain(os.Args[2], os.Args[3] == "true"))
	}
	dir, err := os.MkdirTemp("", "gh-wake-chaos-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	product = sync.OnceValues(func() (string, error) { return build(dir) })
	testenv.Suite{M: m}.Run()
}

func TestChaos(t *testing.T) {
	testenv.Long(t)
	size := shortSize
	if testenv.Full() {
		size = fullSize
	}
	r := newRun(t, size, os.Getenv("PATH"), canConfine(t))
	if testenv.Full() {
		interrupt, stop := signal.NotifyContext(t.Context(), os.Interrupt)
		defer stop()
		context.AfterFunc(interrupt, func() { stop(); r.referee.windDown() })
	}
	r.start()
	stopPeople := r.startPeople()
	r.harm()
	stopPeople()
	r.finish()

	for _, name := range faultNames() {
		if r.fired.of(name) == 0 {
			t.Errorf("the fault %q never fired", name)
		}
	}
	events := r.events()
	pulls, err := r.pulls("all")
	check(t, err)
	for _, violation := range slices.Concat(r.history.violations(events), doublePulls(pulls), r.base.violations()) {
		t.Error(violation)
	}
	if r.base.landed == 0 {
		t.Error("no landing has finished")
	}
	claims := count(events, "claim.taken")
	done, _ := r.referee.progress()
	if claims < size.items {
		t.Errorf("the log holds %d claims, want at least %d", claims, size.items)
	}
	t.Logf("seed %d: %d bridges, %d agents, %d items done in %s; %d claims, %d pull requests in %d landings, %d tries of agents to land, %s; %d of %d pushes landed\nfaults: %s",
		*seed, size.bridges, size.agents()+1, done, time.Since(r.began).Round(time.Second), claims, len(pulls),
		r.base.landed, r.base.triesMade(), &r.history, r.network.landed.Load(), r.network.attempts.Load(), &r.fired)
}

// canConfine reports whether agents can be confined here, which in CI they must be.
func canConfine(t *testing.T) bool {
	box, err := confine.Open(t.Context(), confine.Policy{Home: t.TempDir()})
	if err != nil && os.Getenv("CI") != "true" {
		t.Logf("no agent is confined: %v", err)
		return false
	}
	check(t, err)
	check(t, box.Close())
	return true
}

func (s size) agents() int { return s.bridges * s.agentsEach }

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

// build makes the product as users get it.
func build(dir string) (string, error) {
	// Reading the folders tells go test's cache that the result depends on them.
	_ = filepath.WalkDir(filepath.Join("..", ".."), func(_ string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		return nil
	})
	path := filepath.Join(dir, "gh-wake")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "example.com/gh-wake/cmd/gh-wake")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}
