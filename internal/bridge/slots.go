package bridge

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"example.com/gh-wake/internal/config"
	"github.com/gofrs/flock"
)

// slots shares the machine's limit on turns among its bridges. Each turn holds
// a locked file, which a crash frees.
type slots struct {
	dir   string // empty for a worker, which is alone on its machine
	held  []*flock.Flock
	short bool // the last reserve got too few, because other bridges held them
}

// reserve takes slots until it holds as many as are wanted, and returns how many turns may run.
func (s *slots) reserve(limit, wanted int) int {
	if s.dir == "" || os.MkdirAll(s.dir, 0o700) != nil {
		return limit
	}
	for i := 0; i < limit && len(s.held) < wanted; i++ {
		slot := flock.New(filepath.Join(s.dir, strconv.Itoa(i)))
		// A file system without locks must not stop all work.
		if locked, err := slot.TryLock(); locked || err != nil {
			s.held = append(s.held, slot)
		}
	}
	s.short = len(s.held) < min(wanted, limit)
	return min(len(s.held), limit)
}

// keep gives slots back until it holds no more than count.
func (s *slots) keep(count int) {
	for len(s.held) > count {
		_ = s.held[len(s.held)-1].Unlock() // the process's end frees it too
		s.held = s.held[:len(s.held)-1]
	}
}

// slotCameFree reports whether a pulse that waited for another repository's turn can be taken now.
func (b *bridge) slotCameFree() bool {
	waits := func(sub config.Subscription) bool { return b.last.State.Agents[sub.Agent].Pulse.Waiting() }
	if !b.slots.short || !slices.ContainsFunc(b.freeAgents(), waits) {
		return false
	}
	defer b.slots.keep(len(b.turns))
	came := b.slots.reserve(b.machine.Turns, len(b.turns)+1) > len(b.turns)
	b.slots.short = true // until a step has used it
	return came
}

// lookAtAccounts reports whether the machine's other repositories have changed what they use of its accounts.
func (b *bridge) lookAtAccounts() (changed bool) {
	before := b.accounts
	b.accounts = b.Engine.Accounts()
	return !reflect.DeepEqual(before, b.accounts)
}
