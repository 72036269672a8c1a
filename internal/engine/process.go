package engine

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

// A lock file that is younger may belong to a process that is about to lock it.
const lockFileAge = time.Hour

// process is what an engine shares with its forks: its name in the outbox's leases, the file lock
// that shows the machine's other processes that it lives, and the receipts that wait for a commit.
type process struct {
	id, dir string

	mu       sync.Mutex
	lock     *flock.Flock
	lockless bool
	receipts []wake.Sent
}

func randomID(length int) string { return strings.ToLower(rand.Text()[:length]) }

func newProcess(stateDir string) *process {
	return &process{
		id: randomID(12), dir: filepath.Join(stateDir, "senders"), lockless: stateDir == "",
	}
}

func (p *process) name(machine string) model.Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lockless {
		return model.Process{ID: p.id} // its leases then end only by the clock
	}
	return model.Process{ID: p.id, Machine: machine}
}

// showAlive takes the lock, which the system frees when the process ends. It reports whether the name still holds.
func (p *process) showAlive(name model.Process) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if name.Machine == "" || p.lock != nil {
		return true
	}
	p.removeOldLocks()
	lock := flock.New(p.lockOf(p.id))
	if os.MkdirAll(p.dir, 0o700) == nil {
		if locked, _ := lock.TryLock(); locked {
			p.lock = lock
		}
	}
	p.lockless = p.lock == nil
	return !p.lockless
}

func (p *process) removeOldLocks() {
	entries, _ := os.ReadDir(p.dir) // there may be none yet
	for _, entry := range entries {
		path := filepath.Join(p.dir, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lockFileAge && isFree(path) {
			_ = os.Remove(path) // the next process tries again
		}
	}
}

// lockOf names the lock file of a process. Its id may come from the state branch.
func (p *process) lockOf(id string) string { return filepath.Join(p.dir, filepath.Base(id)+".lock") }

func isFree(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close() // it was only a look
	return free || os.IsNotExist(err)
}

// ended lists the processes of this machine that have died with a lease.
func (p *process) ended(machine string, outbox []model.Write) (ended []model.Process) {
	for _, w := range outbox {
		if s := w.Sending; s != nil && machine != "" && s.Machine == machine && s.ID != p.id && isFree(p.lockOf(s.ID)) {
			ended = append(ended, s.Process)
		}
	}
	return ended
}

// keep holds a receipt back for the next commit.
func (p *process) keep(receipt wake.Sent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.receipts = append(p.receipts, receipt)
}

// kept returns the receipts that are held back, as commands.
func (p *process) kept(patient bool) (commands []wake.Command) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, receipt := range p.receipts {
		receipt.Patient = patient
		commands = append(commands, receipt)
	}
	return commands
}

// forget drops the receipts that have landed, or were needless.
func (p *process) forget(landed []wake.Command) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.receipts = slices.DeleteFunc(p.receipts, func(receipt wake.Sent) bool {
		return slices.ContainsFunc(landed, func(command wake.Command) bool {
			sent, _ := command.(wake.Sent)
			return sent.Write.Key == receipt.Write.Key
		})
	})
}
