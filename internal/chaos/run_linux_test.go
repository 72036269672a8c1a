package chaos

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
)

const (
	repo     = "acme/app"
	stateRef = "refs/heads/wake-state"
	// This agent has joined every machine, so that all bridges race for its pulses.
	roamer   = "agent-roaming"
	settings = `limits: {turns-per-day: 10000, fruitless-turns: 1000, item-turns: 1000, account-turns: 64, open-prs: 1000, verify: 2m}
verify: [bash .github/prove]
agents:
  hand-0: {}
  hand-1: {}
  away: {}
`
)

// run is one fleet and its GitHub.
type run struct {
	t        *testing.T
	size     size
	dir      string
	binary   string
	confined bool // most agents are
	began    time.Time
	github   *sandbox.Server
	client   *http.Client
	skew     atomic.Int64 // how far GitHub's clock is ahead of the machines'

	lastPush, lastLeap atomic.Pointer[time.Time]

	network  *network
	referee  *referee
	machines []*machine
	owner    *owner
	history  history
	base     base
	fired    tally

	randomMu sync.Mutex
	random   *rand.Rand
	// People hold this for reading, so that none has a claim when the branch is reset.
	resetting sync.RWMutex
	// While this is set, GitHub's clock skips no wait.
	realTime atomic.Bool
}

// world has a board of ready items, and a login for each machine.
func world(t *testing.T, size size, referee net.Addr) sandbox.World {
	users := []string{`{"login":"owner","role":"admin"}`}
	for i := range size.bridges {
		users = append(users, fmt.Sprintf(`{"login":"user-%d","role":"write"}`, i))
	}
	var issues, cards []string
	for number := 1; number <= size.stock; number++ {
		issues = append(issues, fmt.Sprintf(`{"number":%d,"title":"Item %[1]d"}`, number))
		cards = append(cards, fmt.Sprintf(`{"number":%d,"fields":{"Status":"Todo"}}`, number))
	}
	world, err := sandbox.ParseWorld(fmt.Appendf(nil, `{"repo":%q,"viewer":"owner","users":[%s],"files":{".github/wake.yml":%q,".github/prove":%q},"issues":[%s],
		"projects":[{"number":1,"title":"v1.0","fields":{"Status":["Todo","In Progress","Done"]},"items":[%s]}]}`,
		repo, strings.Join(users, ","), "backlog: {source: "+size.source+", new-issue-wait: off}\n"+settings,
		fmt.Sprintf(proveScript, strings.Replace(referee.String(), ":", "/", 1)), strings.Join(issues, ","), strings.Join(cards, ",")))
	check(t, err)
	return world
}

func newRun(t *testing.T, size size, path string, confine bool) *run {
	binary, err := product()
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	self, selfErr := os.Executable()
	check(t, err, listenErr, selfErr)
	r := &run{t: t, size: size, dir: t.TempDir(), binary: binary, confined: confine, random: rand.New(rand.NewPCG(*seed, 0))}
	r.lastPush.Store(new(time.Now()))
	r.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}
	r.github, err = sandbox.Start(sandbox.Options{World: world(t, size, listener.Addr()), NoLimits: true})
	check(t, err)
	t.Cleanup(func() { _ = r.github.Close() })
	r.advance(time.Duration(*seed%2)*10*time.Hour - 5*time.Hour)

	r.network = &network{run: r, armed: map[string]int{}, answers: map[string]answer{}}
	r.referee = &referee{
		run: r, listener: listener, random: rand.New(rand.NewPCG(*seed, 1)), lastSeen: time.Now(), wanted: size.items,
		live: map[int]sign{}, pinned: map[int]bool{}, closed: map[int]bool{}, handedIn: map[int]bool{},
	}
	for number := 1; number <= size.stock; number++ {
		r.referee.made = append(r.referee.made, number)
	}
	r.owner = newOwner(r, ownerName)
	for i := range size.bridges {
		m := r.newMachine(fmt.Sprint("machine-", i), fmt.Sprint("user-", i), path)
		m.agents = []string{fmt.Sprintf("agent-%d-bypass", i)}
		for j := 1; j < size.agentsEach; j++ {
			m.agents = append(m.agents, fmt.Sprintf("agent-%d-%d", i, j))
		}
		for _, agent := range append([]string{roamer}, m.agents...) {
			join := []string{"join", agent, "--host", listener.Addr().String()}
			if !r.confines(agent) {
				join = []string{"join", agent, "--permissions", "bypass"}
			}
			if _, ok := m.wake(append(join, "--", self, agentArgument, listener.Addr().String(), fmt.Sprint(r.confines(agent)))...); !ok {
				t.Fatal(string(m.output.kept))
			}
		}
		r.machines = append(r.machines, m)
	}
	go r.referee.serve()
	t.Cleanup(func() {
		_ = listener.Close()
		r.stopBridges()
		r.saveOutput()
	})
	return r
}

// confines leaves out one agent on each machine, which has only its watcher to end it.
func (r *run) confines(agent string) bool { return r.confined && !strings.HasSuffix(agent, "-bypass") }

func (r *run) start() {
	r.began = time.Now()
	r.startLanding()
	for _, m := range r.machines {
		m.boot()
	}
}

func (r *run) stopBridges() {
	for _, m := range r.machines {
		m.halt(syscall.SIGKILL, true)
	}
	r.referee.lingering.Store(false)
	r.referee.mu.Lock()
	clear(r.referee.pinned)
	r.referee.mu.Unlock()
	for live := 1; live > 0; time.Sleep(heartbeat) {
		r.referee.mu.Lock()
		live = len(r.referee.live)
		r.referee.mu.Unlock()
	}
}

func (r *run) saveOutput() {
	for _, m := range slices.Concat(r.machines, r.owner.people, []*machine{r.owner.machine}) {
		if output := m.output.kept; *keep == "" && r.t.Failed() {
			r.t.Logf("the end of %s:\n%s", m.name, output[max(0, len(output)-3000):])
		}
	}
	if *keep != "" {
		log, err := json.Marshal(r.events())
		check(r.t, err, os.WriteFile(filepath.Join(*keep, r.t.Name()+"-events.json"), log, 0o644))
	}
}

func (r *run) intn(n int) int {
	r.randomMu.Lock()
	defer r.randomMu.Unlock()
	return r.random.IntN(n)
}

// pause waits for a random time whose mean is given.
func (r *run) pause(mean time.Duration) { time.Sleep(time.Duration(r.intn(int(2*mean) + 1))) }

func (r *run) now() time.Time { return time.Now().UTC().Add(time.Duration(r.skew.Load())) }

func (r *run) advance(by time.Duration) {
	if by.Abs() > time.Minute {
		r.lastLeap.Store(new(time.Now()))
	}
	r.skew.Add(int64(by))
	r.github.Advance(by)
}

// await also moves GitHub's clock on while the fleet only waits, as for a backoff.
func (r *run) await(what string, happened func() bool) {
	r.t.Helper()
	began := time.Now()
	for skipped := began; !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > r.size.patience {
			status, _ := r.owner.wake("status")
			r.t.Fatalf("waited in vain for %s; faults so far: %s\n%s\n%s", what, &r.fired, strings.Join(r.history.doubleHolders(), "\n"), status)
		}
		// In a large fleet somebody always needs time, and a backoff would never end.
		inTheWay := time.Since(began) < r.size.patience/3 && slices.ContainsFunc(r.machines, (*machine).needsTime)
		if beat := min(3*r.size.poll, 5*time.Second); time.Since(skipped) > beat && !r.realTime.Load() && !inTheWay {
			if _, quiet := r.referee.progress(); quiet > 2*beat && time.Since(*r.lastPush.Load()) > 2*beat {
				r.advance(2 * time.Minute)
			} else {
				r.advance(20 * time.Second)
			}
			skipped = time.Now()
		}
	}
}

// api calls the repository's REST API as its owner, past all faults.
func (r *run) api(method, path, body string) ([]byte, error) {
	req, _ := http.NewRequest(method, r.github.URL()+"/repos/"+repo+path, strings.NewReader(body)) // all are well formed
	req.Header.Set("Authorization", "Bearer owner")
	resp, err := r.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, answer)
	}
	return answer, err
}

// finish lets the fleet do the rest unharmed, and asks GitHub whether it has.
func (r *run) finish() {
	r.network.mu.Lock()
	clear(r.network.armed)
	r.network.mu.Unlock()
	r.referee.finishing.Store(true)
	for {
		var open []struct{ Number int }
		answer, err := r.api("GET", "/issues?state=open", "")
		if check(r.t, err, json.Unmarshal(answer, &open)); len(open) == 0 {
			break
		}
		before, _ := r.referee.progress()
		r.await(fmt.Sprint("one of these to be done: ", open), func() bool {
			closed, _ := r.referee.progress()
			return closed > before || r.referee.left() == 0
		})
		time.Sleep(r.size.poll) // a pull request may wait for its merge
	}
	r.await("the last claim to end", func() bool {
		claims, _ := r.owner.wake("status", "--jq", ".claims | length")
		return claims == "0\n"
	})
	r.stopBridges()
}
