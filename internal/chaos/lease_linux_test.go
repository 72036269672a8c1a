package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/testenv"
)

// slowGit puts another option in the place of the lease, and pushes only when the file "wait" is gone.
const slowGit = `#!/bin/sh
for argument do
	shift
	case $argument in --force-with-lease*)
		argument=%s
		: >"$HOME/pushing"
		for _ in $(seq 3600); do [ -e "$HOME/wait" ] || break; sleep 0.05; done
	esac
	set -- "$@" "$argument"
done
PATH=${PATH#*:} exec git "$@"
`

// race has one bridge start its turns while another is about to push what it has decided from the same state.
func race(t *testing.T, lease string) (violations string) {
	bin := t.TempDir()
	check(t, os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, slowGit, lease), 0o700))
	r := newRun(t, shortSize, bin+":"+os.Getenv("PATH"), false) // a confined agent could give no sign while its bridge is stopped
	r.referee.lingering.Store(true)
	r.realTime.Store(true)
	fast, slow := r.machines[0], r.machines[1]
	allStart := func(m *machine) {
		r.await("the turns of "+m.name, func() bool { return r.history.turnsOf(m.agents) == len(m.agents) })
	}

	check(t, os.WriteFile(filepath.Join(slow.home, "wait"), nil, 0o600), os.RemoveAll(filepath.Join(slow.home, "pushing")))
	slow.boot()
	r.await("a push to begin", func() bool { _, err := os.Stat(filepath.Join(slow.home, "pushing")); return err == nil })
	fast.boot()
	allStart(fast)
	fast.signal(syscall.SIGSTOP, true) // or it would see the damage, and end its turns
	check(t, os.Remove(filepath.Join(slow.home, "wait")))
	allStart(slow)
	r.await("the next sign of every turn", r.history.allAliveFromNow())
	r.stopBridges()
	return strings.Join(r.history.violations(r.events()), "\n")
}

func TestTheCheckerFailsWithoutTheLease(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	found := race(t, "--force")
	for _, want := range []string{"two holders at once", "is not in the log"} {
		if !strings.Contains(found, want) {
			t.Errorf("the checker does not say %q, only:\n%s", want, found)
		}
	}
}

func TestTheSameRaceDoesNoHarmWithTheLease(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	if found := race(t, "$argument"); found != "" {
		t.Error(found)
	}
}
