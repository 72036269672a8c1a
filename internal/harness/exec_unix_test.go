//go:build !windows

package harness_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
	"github.com/gofrs/flock"
)

func briefSaying(t *testing.T, body string) brief.Brief {
	t.Helper()
	material := material.Material{Turn: model.Turn{Entry: model.Entry{Item: model.Ref{Repo: "acme/app", Number: 1}}}, Body: body}
	made, err := brief.Enrich(brief.Sources{Material: material, Budget: 16_000})
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestNoHarnessStartsWithoutABrief(t *testing.T) {
	job := newJob(t)
	job.Brief, job.Spawned = brief.Brief{}, func(proc.Group) { t.Error("it was started") }
	if got := run(t.Context(), t, shell("true"), job); got.Outcome != model.TurnFailed {
		t.Errorf("got %+v", got)
	}
}

func newJob(t *testing.T) harness.Job {
	t.Helper()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	return harness.Job{
		Brief: briefSaying(t, "hello"),
		Dir:   dir, Env: []string{"PATH=" + os.Getenv("PATH")}, Spawned: func(proc.Group) {}, Started: func(harness.SessionID) {},
		Files: harness.Files{Prompt: in("prompt"), Stdout: in("out"), Stderr: in("err"), Lock: in("lock")},
	}
}

func shell(script string) config.Subscription {
	return config.Subscription{Adapter: config.AdapterExec, Command: []string{"sh", "-c", script}}
}

func run(ctx context.Context, t *testing.T, sub config.Subscription, job harness.Job) harness.Report {
	t.Helper()
	adapter, err := catalog.New(sub)
	if err != nil {
		t.Fatal(err)
	}
	job.Subscription = sub
	return harness.Run(ctx, adapter, job)
}

// With no id, only the lock that every process of the turn inherits is asked.
func wantNoProcess(t *testing.T, job harness.Job) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); proc.Group(0).Survives(job.Files.Lock); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a process of the turn is still there")
		}
	}
}

func TestExecReportsHowATurnEnded(t *testing.T) {
	const (
		block = `{"type":"wake-readiness","ready":false}`
		limit = `{"type":"wake-readiness","ready":false,"cause":"usage-limit"}`
	)
	for _, test := range []struct {
		name, script    string
		want            model.Outcome
		envelope, setup bool
	}{
		{name: "the prompt is on stdin", script: `grep -q "^> hello$"`, want: model.Finished},
		{name: "a failure", script: `exit 3`, want: model.TurnFailed},
		{name: "a missing program is the machine's fault", script: `no-such-program`, want: model.TurnFailed, setup: true},
		{name: "an envelope after much output", script: `head -c 3000000 /dev/zero; printf '\n%s\r\n\n' '` + block + `'`, want: model.Finished, envelope: true},
		{name: "a usage limit outranks the exit code", script: `echo '` + limit + `'; exit 1`, want: model.Limited, envelope: true},
		{name: "an envelope that is not last", script: `echo '` + limit + `'; echo bye`, want: model.Finished},
		{name: "an envelope in prose", script: `echo 'I could say ` + limit + `'`, want: model.Finished},
		{name: "an envelope on stderr", script: `echo '` + limit + `' >&2`, want: model.Finished},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := run(t.Context(), t, shell(test.script), newJob(t))
			if got.Outcome != test.want || (got.Envelope != nil) != test.envelope || got.Setup != test.setup {
				t.Errorf("got %+v; want outcome %s, envelope %t, setup %t", got, test.want, test.envelope, test.setup)
			}
		})
	}
}

func TestALongReportKeepsItsStart(t *testing.T) {
	got := run(t.Context(), t, shell(`echo '<wake-report>'; seq 9000; echo '</wake-report>'`), newJob(t))
	if report := brief.ReportIn(got.Message, ""); len(report) < 8000 || report[:4] != "1\n2\n" {
		t.Errorf("the report is %.40q", report)
	}
}

func TestATurnLeavesNoProcessBehind(t *testing.T) {
	for name, script := range map[string]string{"when it exits": "sleep 120 &", "when it is stopped": "sleep 120 & wait"} {
		t.Run(name, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			job := newJob(t)
			job.Spawned = func(process proc.Group) {
				if !process.Survives(job.Files.Lock) {
					t.Error("a running turn does not show as one")
				}
				if name == "when it is stopped" {
					stop()
				}
			}
			run(ctx, t, shell(script), job)
			wantNoProcess(t, job)
		})
	}
}

// Between its fork and its exec, any child of the bridge holds the lock of a run that has just ended.
func TestATurnWaitsForALockThatIsStillShared(t *testing.T) {
	job := newJob(t)
	lock := flock.New(job.Files.Lock)
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(moment, func() { _ = lock.Unlock() })
	job.Spawned = func(proc.Group) {
		if lock.Locked() {
			t.Error("it was started beside the lock's holder")
		}
	}
	if got := run(t.Context(), t, shell("true"), job); got.Outcome != model.Finished {
		t.Errorf("got %+v", got)
	}
}
