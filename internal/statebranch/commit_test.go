package statebranch

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/wake/fault"
	"golang.org/x/sync/errgroup"
)

func TestTheSlowerWriterLoses(t *testing.T) {
	r := localRemote(t)
	slow := r.machine("owner")
	for round, when := range []string{"creating the branch", "moving it"} {
		base := must(slow.Read(t.Context()))(t)
		r.log(1)
		// Another process that shares the cache must not renew the lease by fetching.
		must(slow.Read(t.Context()))(t)
		change := logging(base, 5)
		if _, err := slow.Commit(t.Context(), base, change); !errors.Is(err, ErrLostRace) {
			t.Fatalf("%s: got %v, want a lost race", when, err)
		}
		if r.read().HasOp(change.Op) {
			t.Errorf("%s: the lost change is on the branch", when)
		}
		r.wantLog(0, 1, int64(round+1))
	}
}

func TestRacingWritersLoseNothing(t *testing.T) {
	t.Parallel()
	const writers, each = 4, 2
	r := hostedRemote(t, sandbox.World{})
	shared := r.machine("owner").Git
	var group errgroup.Group
	for i := range writers {
		b := r.machine("owner")
		if i%2 == 0 {
			b.Git = shared
		}
		group.Go(func() error {
			for done := 0; done < each; {
				if err := tryLogging(t, b, 1); err == nil {
					done++
				} else if !errors.Is(err, ErrLostRace) {
					return err
				}
			}
			return nil
		})
	}
	must(0, group.Wait())(t)
	r.wantLog(0, 1, writers*each)
}

func TestABranchThatIsDeletedWithItsBackupIsMadeAnew(t *testing.T) {
	r := localRemote(t)
	r.log(3)
	b := r.machine("owner")
	base := must(b.Read(t.Context()))(t)
	r.git(r.address, "branch", "-D", branchName)
	r.git(r.address, "update-ref", "-d", backupRefs+branchName)
	if _, err := b.Commit(t.Context(), base, logging(base, 1)); !errors.Is(err, ErrLostRace) {
		t.Fatalf("got %v, want a lost race", err)
	}
	must(0, tryLogging(t, b, 1))(t)
	r.wantLog(0, 1, 1)
	// No parent, and no item in the subject, which would show on that item's timeline.
	if got := r.git(r.address, "log", "--format=%P|%s", branchName); got != "|[skip ci] agent.checkin ada" {
		t.Errorf("history: %q", got)
	}
	if got := r.git(r.address, "ls-tree", "--name-only", branchName); !strings.HasPrefix(got, "format\n") {
		t.Errorf("files: %q", got)
	}
}

func TestCompactionDropsTheHistoryWhereItMay(t *testing.T) {
	for name, tc := range map[string]struct {
		rulesets    []worldfile.Ruleset
		wantCommits string
	}{
		"without rules":         {nil, "2"},
		"with no forced pushes": {[]worldfile.Ruleset{{Rules: []string{"non_fast_forward"}}}, "5"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, want := hostedRemote(t, sandbox.World{Rulesets: tc.rulesets}), fullState()
			r.store(want)
			r.log(2)
			r.edit(map[string]string{"meta.json": fmt.Sprintf(`{"commits": %d, "ops": ["earlier"]}`, compactAfter)})
			old := r.machine("owner")
			must(old.Read(t.Context()))(t)
			r.log(1)
			must(0, tryLogging(t, old, 1))(t)

			want.Team.Seq += 4
			r.wantState(want)
			r.wantLog(0, 8, 11)
			if commits, holds := r.commits(), r.read().HasOp("earlier"); commits != tc.wantCommits || !holds {
				t.Errorf("got %s commits, want %s; the earlier operation is known: %t", commits, tc.wantCommits, holds)
			}
		})
	}
}

func TestRefusalsNameTheWayOut(t *testing.T) {
	t.Parallel()
	r := hostedRemote(t, sandbox.World{Private: true, Rulesets: []worldfile.Ruleset{{Rules: []string{"creation", "pull_request"}, Bypass: []string{"owner"}}}})
	wantError(t, tryLogging(t, r.machine("ada-bot"), 1), fault.Denied, "creations being restricted", "bypass list", "state-branch")
	r.log(1)
	wantError(t, tryLogging(t, r.machine("ada-bot"), 1), fault.Denied, "through a pull request", "bypass list")
	wantError(t, tryLogging(t, r.machine("reader"), 1), fault.Denied, "cannot push", "contents: write")
	wantError(t, tryLogging(t, r.machine("stranger"), 1), fault.Denied, "cannot read", "contents: read")
	wantError(t, tryLogging(t, r.machine("not a token"), 1), fault.Denied, "cannot read")
	r.wantLog(0, 1, 1)
}
