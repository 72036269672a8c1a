package chaos

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var holdReason = regexp.MustCompile(`mark-\d+`)

// startPeople has two people race the bridges and each other from the command line.
func (r *run) startPeople() (stop func()) {
	var people sync.WaitGroup
	var stopped atomic.Bool
	var marks atomic.Int64
	for i := range 2 {
		m := r.newMachine(fmt.Sprint("hand-", i), "owner", os.Getenv("PATH"))
		people.Go(func() {
			for ; !stopped.Load(); r.pause(8 * r.size.poll) {
				r.resetting.RLock()
				r.claimByHand(m)
				r.resetting.RUnlock()
				reason := fmt.Sprint("mark-", marks.Add(1))
				if _, ok := m.wake("hold", "away", "--for", "1h", "--reason", reason); ok {
					r.history.with(func() { r.history.holds = append(r.history.holds, reason) })
				}
			}
		})
		r.owner.people = append(r.owner.people, m)
	}
	stop = func() { stopped.Store(true); people.Wait() }
	r.t.Cleanup(stop)
	return stop
}

func (r *run) claimByHand(m *machine) {
	item, asked := r.referee.openItem(), time.Now()
	_, claimed := m.wake("claim", strconv.Itoa(item), "--as", m.name)
	granted := time.Now()
	if claimed {
		r.pause(r.size.poll)
	}
	// A claim that failed may have landed all the same.
	givingUp := time.Now()
	for range 20 {
		cmd := m.command("unclaim", strconv.Itoa(item), "--as", m.name)
		if cmd.Run() == nil || cmd.ProcessState.ExitCode() == 3 {
			break
		}
	}
	if claimed {
		r.history.add(&tenure{item: item, holder: m.name, gained: between(asked, granted), ended: between(givingUp, time.Now())})
	}
}

// owner meddles with the state branch by plain git, and keeps the log of what is thereby lost.
type owner struct {
	*machine
	people  []*machine
	clone   string
	lostLog []string // lines
}

const ownerName = "owner"

func newOwner(r *run, name string) *owner {
	o := &owner{machine: r.newMachine(name, "owner", os.Getenv("PATH")), clone: filepath.Join(r.dir, name+"-clone")}
	check(r.t, r.github.Clone(o.clone))
	return o
}

func (o *owner) try(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = o.clone, append(o.env[:len(o.env):len(o.env)], "GH_TOKEN=owner")
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %q: %w: %s", args, err, output)
	}
	return strings.TrimSpace(string(output)), err
}

func (o *owner) git(args ...string) string {
	output, err := o.try(args...)
	check(o.t, err)
	return output
}

// head fetches the branch.
func (o *owner) head() string {
	o.git("fetch", "--quiet", "origin", stateRef)
	return o.git("rev-parse", "FETCH_HEAD")
}

// repair runs a command that is part of a fault, and so must not lose its races.
func (o *owner) repair(args ...string) {
	o.await(strings.Join(args, " "), func() bool {
		o.network.pushing.Lock()
		defer o.network.pushing.Unlock()
		_, ok := o.wake(args...)
		return ok
	})
}

// move sets the branch to what next makes of its head, and returns that head.
func (o *owner) move(next func(head string) string) (head string) {
	o.await("a push by hand", func() bool {
		o.network.pushing.Lock()
		defer o.network.pushing.Unlock()
		head = o.head()
		_, err := o.try("push", "--force-with-lease="+stateRef+":"+head, "origin", next(head)+":"+stateRef)
		return err == nil
	})
	return head
}

// edit commits a change of one file.
func (o *owner) edit(path string, change func([]byte) []byte) {
	o.move(func(head string) string {
		o.git("checkout", "--quiet", "--detach", head)
		file := filepath.Join(o.clone, path)
		old, _ := os.ReadFile(file) // it may be new
		check(o.t, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, change(old), 0o600))
		o.git("add", path)
		o.git("commit", "--quiet", "--allow-empty", "-m", "Edit by hand")
		return "HEAD"
	})
}

// appendToConfig commits a line to the base that was fetched last.
func (o *owner) appendToConfig(line string) error {
	_, err := o.try("checkout", "--quiet", "--detach", "FETCH_HEAD")
	file := filepath.Join(o.clone, ".github", "wake.yml")
	old, readErr := os.ReadFile(file)
	err = cmp.Or(err, readErr, os.WriteFile(file, append(old, line...), 0o600))
	_, commitErr := o.try("commit", "--quiet", "--all", "-m", "Change the config")
	_, pushErr := o.try("push", "--quiet", "origin", "HEAD:main")
	return cmp.Or(err, commitErr, pushErr)
}

func (o *owner) logAt(commit string) []string {
	return strings.Split(o.git("grep", "-h", "", commit, "--", "log"), "\n")
}

// events returns the branch's log, and what it held just before each deletion and rewind.
func (r *run) events() (events []event) {
	seen := map[string]bool{}
	for _, line := range append(r.owner.lostLog, r.owner.logAt(r.owner.head())...) {
		if !seen[line] {
			var e event
			check(r.t, json.NewDecoder(bytes.NewBufferString(line)).Decode(&e))
			seen[line], events = true, append(events, e)
		}
	}
	return events
}
