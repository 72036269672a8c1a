package chaos

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	killedBridge   = "killed bridge"
	killedAgent    = "killed agent"
	lostAnswer     = "lost answer to a push"
	lostWork       = "lost answer to published work"
	serverError    = "5xx"
	secondaryLimit = "secondary limit"
	partialData    = "partial GraphQL data"
	laggingRead    = "lagging read"
	expiredToken   = "expired token"
	frozenBridge   = "frozen bridge"
	skewedClock    = "skewed clock"
	fullDisk       = "full disk"
	truncatedFile  = "truncated file"
	deletedBranch  = "deleted branch"
	rewoundBranch  = "rewound branch"
	editedBranch   = "edited branch"
)

// These are armed before each of the others, so that they strike meanwhile. Each hits up to so many requests.
var networkFaults = map[string]int{lostAnswer: 2, lostWork: 2, serverError: 8, secondaryLimit: 1, partialData: 3, laggingRead: 10}

var faults = map[string]func(*run, *machine){
	killedBridge: (*run).killBridge, killedAgent: (*run).killAgent, expiredToken: (*run).expireToken,
	frozenBridge: (*run).freeze, skewedClock: (*run).skewClock, fullDisk: (*run).fillDisk, truncatedFile: (*run).truncateFiles,
	deletedBranch: (*run).deleteBranch, rewoundBranch: (*run).rewindBranch, editedBranch: (*run).editBranch,
}

func faultNames() []string {
	return slices.Concat(slices.Sorted(maps.Keys(faults)), slices.Sorted(maps.Keys(networkFaults)))
}

// tally counts the faults that have struck.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(fault string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[fault]++
}

func (t *tally) of(fault string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[fault]
}

func (t *tally) String() string {
	var counts []string
	for _, name := range faultNames() {
		counts = append(counts, fmt.Sprintf("%s %d", name, t.of(name)))
	}
	return strings.Join(counts, ", ")
}

// harm goes through the faults in rounds of a random order, until only the work that is kept back is left.
func (r *run) harm() {
	nearlyDone := func() bool { return r.referee.toDo() <= 2*r.size.agents() }
	for round := 0; round == 0 || !nearlyDone(); round++ {
		left := slices.Sorted(maps.Keys(faults))
		if round%3 > 0 { // a reset keeps the people waiting
			left = slices.DeleteFunc(left, func(name string) bool { return name == deletedBranch || name == rewoundBranch })
			left = append(left, killedBridge, killedBridge)
		}
		for len(left) > 0 && (round == 0 || !nearlyDone()) {
			i, m := r.intn(len(left)), r.machines[r.intn(len(r.machines))]
			for _, name := range slices.Sorted(maps.Keys(networkFaults)) {
				if r.intn(2) == 0 || r.fired.of(name) == 0 {
					r.network.arm(name, 1+r.intn(networkFaults[name]))
				}
			}
			closed, _ := r.referee.progress()
			r.t.Logf("%s (GitHub's %s), %d done, %d of %d pushes landed: %s, %s",
				time.Now().Format(time.TimeOnly), r.now().Format(time.TimeOnly), closed, r.network.landed.Load(), r.network.attempts.Load(), left[i], m.name)
			faults[left[i]](r, m)
			left = slices.Delete(left, i, i+1)
			r.pause(r.size.rest)
		}
	}
	r.await("every fault of the network", func() bool {
		return !slices.ContainsFunc(faultNames(), func(name string) bool { return networkFaults[name] > 0 && r.fired.of(name) == 0 })
	})
	r.await("agents to try to land", func() bool { return !r.confined || r.base.triesMade() >= triesWanted })
}

// busy waits until each machine has landed a push.
func (r *run) busy(machines ...*machine) {
	var before []int64
	for _, m := range machines {
		before = append(before, m.pushes.Load())
	}
	for i, m := range machines {
		r.await("a push of "+m.name, func() bool { return m.pushes.Load() > before[i] })
	}
}

// works waits until a new turn has begun on a machine.
func (r *run) works(m *machine) {
	before := r.history.turnsOf(m.agents)
	r.await("a new turn on "+m.name, func() bool { return r.history.turnsOf(m.agents) > before })
}

// killBridge strikes at a random point, and half the time takes its git along.
func (r *run) killBridge(m *machine) {
	r.busy(m)
	r.pause(100 * time.Millisecond)
	m.halt(syscall.SIGKILL, r.intn(2) == 0)
	r.fired.add(killedBridge)
	r.pause(r.size.poll / 2)
	m.boot()
}

func (r *run) allAgents() (agents []string) {
	for _, m := range r.machines {
		agents = append(agents, m.agents...)
	}
	return agents
}

func (r *run) killAgent(*machine) {
	for before := r.fired.of(killedAgent); r.fired.of(killedAgent) == before; {
		turn, letGo := r.referee.pin(r.allAgents())
		r.referee.kill(turn)
		r.await("an agent to be killed", func() bool { return !r.referee.isLive(turn) })
		letGo()
	}
}

func (r *run) expireToken(m *machine) {
	refused, logIn := r.fired.of(expiredToken), m.expireToken()
	r.await(m.name+" to report its token", func() bool {
		return r.fired.of(expiredToken) > refused+2 && m.said(0, `refused the token|this token cannot`)
	})
	logIn()
}

// freeze stops a bridge for longer than a turn may take to start.
func (r *run) freeze(m *machine) {
	r.busy(m)
	r.pause(20 * time.Millisecond)
	m.signal(syscall.SIGSTOP, true)
	defer m.signal(syscall.SIGCONT, true)
	r.advance(6 * time.Minute)
	time.Sleep(3 * r.size.poll)
	r.fired.add(frozenBridge)
}

// skewClock makes a step on top of the five hours by which all machines are wrong from the start.
func (r *run) skewClock(*machine) {
	r.advance(time.Duration(1+r.intn(10)) * time.Minute)
	r.fired.add(skewedClock)
}

// fillDisk lets the bridge and its children make files but write no byte, which needs no privilege.
func (r *run) fillDisk(m *machine) {
	r.busy(m)
	from, pid, began := m.heard(), 0, time.Now()
	complained := func() bool { return m.said(from, `(?i)file too large|file size limit|signal 25|unpack-objects failed`) }
	var limit unix.Rlimit
	check(r.t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	r.await(m.name+" to report its disk", func() bool {
		if pid = m.pid(); pid != 0 {
			_ = unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: limit.Max}, nil) // it may just have ended
		}
		// A bridge does not repeat a warning soon.
		return complained() || r.fired.of(fullDisk) > 0 && time.Since(began) > 5*r.size.poll
	})
	r.pause(r.size.poll / 2)
	_ = unix.Prlimit(pid, unix.RLIMIT_FSIZE, &limit, nil)
	if complained() {
		r.fired.add(fullDisk)
	}
	// Whoever frees a disk also lifts the holds that it caused, some of which land only now.
	resume := func() {
		for _, agent := range append([]string{roamer}, m.agents...) {
			r.owner.repair("resume", agent)
		}
	}
	resume()
	r.busy(m)
	resume()
}

// truncateFiles cuts files short after the bridge has died during a turn.
func (r *run) truncateFiles(m *machine) {
	turn, letGo := r.referee.pin(m.agents[:1]) // the one that is not confined
	defer letGo()
	m.halt(syscall.SIGKILL, true)
	const cache, state = "cache/gh-wake/*/acme/app/state.git/", "state/gh-wake/*/acme/app/"
	for _, pattern := range []string{
		state + "turns/" + turn.Pulse + "/turn.json", state + "turns/*/turn.json", state + "turns/*/stdout.txt",
		state + "mirror.git/HEAD", state + "mirror.git/config", state + "mirror.git/refs/heads/main",
		state + "workspaces/*/state.json", state + "workspaces/*/record.git/HEAD",
		cache + "HEAD", cache + "shallow", cache + "refs/wake/*", cache + "objects/*/*", "state/gh-wake/machine-id",
	} {
		paths, _ := filepath.Glob(filepath.Join(m.home, pattern)) // the pattern is well formed
		if len(paths) == 0 || r.intn(2) == 0 && !strings.Contains(pattern, turn.Pulse) {
			continue
		}
		path := paths[r.intn(len(paths))]
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			check(r.t, os.Chmod(path, 0o600), os.Truncate(path, info.Size()*int64(r.intn(2))/2))
			r.t.Log("cut", strings.TrimPrefix(path, m.home))
			r.fired.add(truncatedFile)
		}
	}
	m.boot()
	r.busy(m)
	r.works(m)
}

func (r *run) deleteBranch(*machine) {
	r.reset(deletedBranch, func() string { r.busy(r.machines...); return "" })
}

func (r *run) rewindBranch(*machine) {
	r.reset(rewoundBranch, func() string {
		r.network.pushing.Lock()
		target, before := r.owner.head(), map[*machine]int64{}
		for _, m := range r.machines {
			before[m] = m.answered.Load()
		}
		r.network.pushing.Unlock()
		// A bridge can miss only a commit that it knows to have landed. After a lost answer it does not know.
		for _, m := range r.machines {
			r.await("an answered push of "+m.name, func() bool { return m.answered.Load() > before[m] })
		}
		return target
	})
}

func restorations(log []string) int {
	return strings.Count(strings.Join(log, "\n"), "the state branch was deleted or rewound, and is restored")
}

// reset strikes during a turn, and the log must say that the branch is restored. The warning goes to whoever commits
// next, which may be a person's command or an agent's verb.
func (r *run) reset(fault string, target func() string) {
	r.resetting.Lock()
	defer r.resetting.Unlock()
	_, letGo := r.referee.pin(r.allAgents())
	defer letGo()
	to := target()
	r.realTime.Store(true)
	lost := r.owner.move(func(string) string { return to })
	r.owner.lostLog = append(r.owner.lostLog, r.owner.logAt(lost)...)
	r.fired.add(fault)
	before := restorations(r.owner.logAt(lost))
	r.await("the log to report the "+fault, func() bool {
		time.Sleep(r.size.poll)
		_, err := r.owner.try("fetch", "--quiet", "origin", stateRef)
		return err == nil && restorations(r.owner.logAt("FETCH_HEAD")) > before
	})
	r.realTime.Store(false)
	r.advance(2 * time.Minute)
}

// editBranch spoils what a running turn rests on, which is then restored.
func (r *run) editBranch(*machine) {
	turn, letGo := r.referee.pin(r.allAgents())
	cut := func(old []byte) []byte { return append(old[:len(old)/2], "<<<<<<<"...) }
	asOnWindows := func(old []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(bytes.TrimPrefix(old, []byte("\ufeff")), []byte("\n"), []byte("\r\n"))...)
	}
	var path string
	switch r.fired.of(editedBranch) % 4 {
	case 0:
		path = "agents/" + turn.Agent + ".json"
	case 1:
		path = fmt.Sprintf("work/%s/%d.json", repo, turn.Item)
	case 2:
		path = "team.json"
	case 3:
		path, cut = "agents/"+turn.Agent+".json", asOnWindows
	}
	r.owner.edit(path, cut)
	r.fired.add(editedBranch)
	time.Sleep(r.size.poll)
	letGo()
}
