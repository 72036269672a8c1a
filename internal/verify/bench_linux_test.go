package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/wake/model"
)

func TestCommandsThatMisbehave(t *testing.T) {
	maxDiskBytes, diskCheck = 256<<20, 10*time.Millisecond
	t.Cleanup(func() { maxDiskBytes, diskCheck = 20<<30, 200*time.Millisecond })
	const token = "ghp_" + "R2d2C3poBb8L3i4Y0d4Ch3w1eLuk3H4nS0l0"
	for _, c := range []struct{ name, script, how, shows, hides string }{
		{"it hangs", "echo waiting; sleep 600", "did not end within 1s", "waiting", ""},
		{"it floods", "echo first; yes", "printed more than 64 MiB", "first", ""},
		{"it floods one line", "echo first; cat /dev/zero", "printed more than 64 MiB", "first", "\x00"},
		{"it leaves a daemon", "setsid sleep 600 & exit 3", "exit status 3", "", ""},
		{"it fills the disk", "cat /dev/zero >big", "MiB with files", "", ""},
		{"it fills the disk with a deleted file", "exec 3>big; rm big; cat /dev/zero >&3", "MiB with files", "", ""},
		{"it fills the memory with a file", "f=$(mktemp /dev/shm/XXXXXXXX); exec 3>$f; rm $f; head -c 1000000000 /dev/zero >&3; sleep 5", "MiB with files", "", ""},
		{"it prints a token", "echo key " + token + "; exit 1", "exit status 1", "key", token},
		{"it prints a secret in colours", `printf 's3cr3t-of\033[31m-the-machine end'; exit 1`, "exit status 1", "end", "s3cr3t-of-the"},
		{"it steers the terminal", `printf '\033]0;title\007\033[2Jplain'; exit 1`, "exit status 1", "plain", "title"},
		{"it moves the cursor", `printf '\033[2J\033cplain'; exit 1`, "exit status 1", "plain", "\x1b"},
		{"its first error is far from its end", "seq 3000; echo '--- FAIL: TestIt'; seq 3000; echo last; exit 1", "exit status 1", "2999\n3000\n--- FAIL: TestIt", "\n1500\n"},
		{"it names a file by its whole path", `echo "error at $PWD/src/a.c:3"; exit 1`, "exit status 1", "error at src/a.c:3", ""},
		{"it names a file by its URL", `echo "error at file://$PWD/src/a.js:3"; exit 1`, "exit status 1", "error at src/a.js:3", ""},
		{"its program is missing", "no-such-tool", "could not start", "not found", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := confined(t, files{"a": "a"}, c.script)
			if strings.Contains(c.how, "within") {
				r.order.Limit = time.Second
			}
			r.prover("laptop")
			head := r.git("rev-parse", "main")
			run, err := r.bench.Run(t.Context(), r.order, head, "")
			if r.must(err); run.Failure == nil {
				t.Fatal("it has passed")
			}
			if f := run.Failure; !strings.Contains(f.How, c.how) || !strings.Contains(f.Output, c.shows) ||
				c.hides != "" && strings.Contains(f.Output, c.hides) || len(f.Output) > 8000 {
				t.Errorf("it %s:\n%.2000q", f.How, f.Output)
			}
			r.bench.Wait()
			left, _ := filepath.Glob(filepath.Join(r.bench.Dir, "*", "*"))
			want(t, "folders that are left", len(left), 0)
		})
	}
}

func TestADaemonEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	r := confined(t, files{"a": "a"}, "setsid sh -c 'while :; do echo >>beats; sleep 0.01; done' &", `: >beats; sleep 0.1; test ! -s beats`)
	want(t, "the outcome", r.prove(files{"b": "b"}).Outcome, model.ProofPassed)
}

func TestNothingThatAChangeWritesReachesALaterRun(t *testing.T) {
	t.Parallel()
	canary := filepath.Join(t.TempDir(), "canary")
	r := confined(t, files{"check.sh": "true", "name": "base"}, `test "$(cat ~/cache)" = "base $(cat name)"`, "test ! -e left", "sh check.sh")
	r.order.Setup = []string{`echo $(cat ~/cache 2>/dev/null) $(cat name) >~/cache`}
	r.must(os.WriteFile(canary, []byte("secret"), 0o600))

	hostile := fmt.Sprintf("echo poison >~/cache; touch left; ! cat %s && ! touch ~/../../warm/x && ! touch %s/passes", canary, r.dir)
	if first := r.prove(files{"name": "first", "check.sh": hostile}); first.Outcome != model.ProofPassed {
		t.Errorf("the first saw more than the base's cache, or left its confinement: %+v", first.Run.Failure)
	}
	if second := r.prove(files{"name": "second"}); second.Outcome != model.ProofPassed {
		t.Errorf("the second saw more than the base's cache: %+v", second.Run.Failure)
	}
}

func TestAMachineKeepsItsLimitOnRuns(t *testing.T) {
	t.Parallel()
	bench := Bench{Dir: t.TempDir(), Locks: t.TempDir(), Places: 2}
	first, one, _ := bench.takePlace(t.Context())
	second, two, _ := bench.takePlace(t.Context())
	defer func() { _ = two.Unlock() }()
	full, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := bench.takePlace(full)
	want(t, "a third must wait", errors.Is(err, context.Canceled) && first != second, true)
	_ = one.Unlock()
	third, three, _ := bench.takePlace(t.Context())
	defer func() { _ = three.Unlock() }()
	want(t, "a place that is free again", third, first)
}

func TestAMachineThatCannotConfineProvesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	r := newRig(t, files{"a": "a"}, "true")
	r.bench.Policy = func(string) (confine.Policy, error) {
		return confine.Policy{}, confine.Unavailable{Cause: "it cannot confine"}
	}
	want(t, "another's work", r.prove(files{"b.md": "b"}).Outcome, model.ProofSetup)
	r.bench.Unconfined = []string{"PATH=" + os.Getenv("PATH")}
	want(t, "its own agent's", r.prove(files{"b.md": "b"}).Outcome, model.ProofPassed)
}

func TestDeletingACheckoutFollowsNoLink(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	r := newRig(t, files{"a": "a"}, "cd ..; rm -rf app; ln -s "+outside+" app")
	r.bench.Policy = func(string) (confine.Policy, error) { return confine.Policy{}, confine.Unavailable{} }
	r.bench.Unconfined = []string{"PATH=" + os.Getenv("PATH")}
	r.must(os.WriteFile(filepath.Join(outside, "canary"), nil, 0o600))
	want(t, "the outcome", r.prove(files{"b.md": "b"}).Outcome, model.ProofPassed)
	_, err := os.Stat(filepath.Join(outside, "canary"))
	r.must(err)
	left, _ := filepath.Glob(filepath.Join(r.bench.Dir, "*", "*"))
	want(t, "folders that are left", len(left), 0)
}

// BenchmarkHonestSubmission counts the runs of an honest change, and takes the time that is gh-wake's own, as the
// command does nothing.
func BenchmarkHonestSubmission(b *testing.B) {
	base := files{"a_test.sh": "true"}
	for i := range testenv.Size(100, 5000) {
		base[fmt.Sprintf("d%d/f%d", i/50, i)] = strings.Repeat(fmt.Sprintln("line of file", i), 40)
	}
	for _, test := range []string{"b_test.sh", "a_test.sh"} {
		b.Run(map[string]string{"b_test.sh": "new-test", "a_test.sh": "edited-test"}[test], func(b *testing.B) {
			r := confined(b, base, "true")
			var own, plain time.Duration
			for n := 0; b.Loop(); n++ {
				head, prover := r.commit(fmt.Sprint("topic-", n), files{"d0/f0": fmt.Sprint(n), test: fmt.Sprint("true ", n)}), r.prover("laptop")
				began := time.Now()
				result, err := prover.Prove(b.Context(), r.order, head)
				own += time.Since(began)
				if r.must(err); result.Outcome != model.ProofPassed {
					b.Fatalf("%+v", result.Run.Failure)
				}
				runs := r.runs
				r.order.Passes = result.Passes
				_, _ = r.prover(fmt.Sprint("other-", n)).Prove(b.Context(), r.order, head)
				want(b, "runs on another machine", r.runs-runs, 0)

				began = time.Now()
				r.git("worktree", "add", "--quiet", "--detach", filepath.Join(r.dir, fmt.Sprint("plain-", n)), head)
				plain += time.Since(began)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(r.runs)/float64(b.N), "runs")
			b.ReportMetric(own.Seconds()/float64(b.N), "own-s")
			b.ReportMetric(float64(own)/float64(plain), "x-worktree-add")
		})
	}
}
