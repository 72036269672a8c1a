//go:build !windows

package harness_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/model"
)

// blame is who answers for a turn.
type blame string

const (
	turn    blame = "the turn"
	machine blame = "the machine"
	vendor  blame = "the vendor"
)

func blameOf(report harness.Report) blame {
	switch {
	case report.Setup:
		return machine
	case report.Outage:
		return vendor
	}
	return turn
}

var (
	streaming = []config.Adapter{config.AdapterClaude, config.AdapterCodex, config.AdapterCodexAppServer, "antigravity", config.AdapterACP}
	processes = append(slices.Clone(streaming), config.AdapterExec)
	all       = append(slices.Clone(processes), config.AdapterOsascript, config.AdapterWebhook)
)

const moment = 300 * time.Millisecond

// conduct is something that a harness does, and what every adapter that can meet it must make of it.
type conduct struct {
	name, act string
	adapters  []config.Adapter
	limits    harness.Limits
	resume    harness.SessionID

	outcome   model.Outcome
	blame     blame
	unstarted bool
	detail    string
	check     func(config.Adapter, harness.Report) bool
}

func saidPong(_ config.Adapter, r harness.Report) bool { return r.Message == "pong" }

var conducts = []conduct{
	{name: "finishes", act: "done", adapters: all, outcome: model.Finished},
	{name: "tells what it said and used", act: "done", adapters: streaming, outcome: model.Finished, check: func(_ config.Adapter, r harness.Report) bool {
		return r.Message == "pong" && r.Spend.Input == 100 && r.Spend.Output == 5 && r.Session.ID == fakeSession
	}},
	{name: "resumes, and is charged for this turn only", act: "done", adapters: streaming, resume: liveSession, outcome: model.Finished, check: func(adapter config.Adapter, r harness.Report) bool {
		share := r.Spend.Input == 60
		if adapter == config.AdapterClaude || adapter == config.AdapterACP { // these count tokens by turn
			share = r.Spend.Input == 100 && (r.Spend.Cost == 0.5 || adapter == config.AdapterACP)
		}
		return share && r.Session.ID == liveSession && r.Message == "pong"
	}},
	{name: "has lost the session", act: "done", adapters: streaming, resume: "s-dead", outcome: model.Finished, check: func(_ config.Adapter, r harness.Report) bool {
		return r.Session.ID == fakeSession && r.Spend.Input == 100
	}},
	{name: "has lost the session, and is slow to start afresh", act: "slow", adapters: []config.Adapter{config.AdapterClaude}, resume: "s-dead", limits: harness.Limits{Stall: time.Second}, outcome: model.Finished, check: saidPong},
	{name: "exits 0 with a limit notice", act: "limit", adapters: processes, outcome: model.Limited, check: func(adapter config.Adapter, r harness.Report) bool {
		if adapter == config.AdapterACP || adapter == config.AdapterCodex { // the latter's is in a rollout, which the real one writes
			return r.Envelope.UsageLimit && r.Envelope.ExpiresAt.IsZero()
		}
		return r.Envelope.UsageLimit && r.Envelope.ExpiresAt.Sub(time.Unix(fakeReset, 0)).Abs() < time.Minute
	}},
	{name: "exits 0 with a limit notice in prose", act: "notice", adapters: processes, outcome: model.Limited, unstarted: true},
	{name: "is logged out", act: "logged-out", adapters: streaming, outcome: model.TurnFailed, blame: machine, detail: "not logged in"},
	{name: "meets an outage", act: "outage", adapters: streaming, outcome: model.TurnFailed, blame: vendor},
	{name: "is denied a command", act: "denial", adapters: streaming, outcome: model.Finished, check: func(_ config.Adapter, r harness.Report) bool { return r.Denied == "make test" }},
	{name: "exits right after a burst of events and its answer", act: "burst", adapters: streaming, outcome: model.Finished, check: saidPong},
	{name: "crashes", act: "crash", adapters: processes, outcome: model.TurnFailed, detail: "exit status 3"},
	{
		name: "hangs at a prompt, or accepts and starts nothing", act: "hang", adapters: append(slices.Clone(streaming), config.AdapterOsascript, config.AdapterWebhook),
		limits: harness.Limits{Start: moment}, outcome: model.TurnFailed, blame: machine, unstarted: true, detail: "did not start",
	},
	{name: "goes silent", act: "silent", adapters: streaming, limits: harness.Limits{Stall: moment}, outcome: model.TurnFailed, blame: machine, detail: "no sign of work"},
	{name: "retries for ever", act: "retry", adapters: streaming, limits: harness.Limits{Stall: moment}, outcome: model.TurnFailed, blame: machine, detail: "no sign of work"},
	{name: "floods its output", act: "flood", adapters: processes, limits: harness.Limits{Output: 12 << 20}, outcome: model.TurnFailed, blame: machine, detail: "more than 12 MiB"},
	{name: "leaves children holding its pipes", act: "child", adapters: processes, outcome: model.Finished},
	{name: "does not exit after its turn", act: "linger", adapters: []config.Adapter{config.AdapterClaude, config.AdapterCodex, "antigravity"}, limits: harness.Limits{Stall: time.Second}, outcome: model.Finished},
}

func TestEveryAdapterConforms(t *testing.T) {
	for _, c := range conducts {
		for _, adapter := range c.adapters {
			t.Run(fmt.Sprintf("%s %s", adapter, c.name), func(t *testing.T) {
				t.Parallel()
				c.test(t, adapter)
			})
		}
	}
}

func (c conduct) test(t *testing.T, adapter config.Adapter) {
	sub, job := standIn(t, adapter, c.act)
	var starts atomic.Int32
	job.Limits, job.Started = c.limits, func(harness.SessionID) { starts.Add(1) }
	if c.resume != "" {
		job.Resume = harness.Session{ID: c.resume, Total: model.Spend{Input: 40}}
		if adapter == config.AdapterClaude || adapter == config.AdapterACP {
			job.Resume.Total = model.Spend{Cost: 1}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	got := run(ctx, t, sub, job)
	if c.blame == "" {
		c.blame = turn
	}
	if got.Outcome != c.outcome || blameOf(got) != c.blame || !strings.Contains(got.Detail, c.detail) || c.check != nil && !c.check(adapter, got) || ctx.Err() != nil {
		t.Errorf("got %+v; want %s, answered for by %s, saying %q", got, c.outcome, c.blame, c.detail)
	}
	if n := starts.Load(); n > 1 || (n == 0) != (c.unstarted && adapter != config.AdapterExec) {
		t.Errorf("it was shown as started %d times", n)
	}
	if info, err := os.Stat(job.Files.Stdout); err == nil && info.Size() > 2<<20 {
		t.Errorf("%d bytes of output are kept", info.Size())
	}
	wantNoProcess(t, job)
}

func standIn(t *testing.T, adapter config.Adapter, act string) (config.Subscription, harness.Job) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	sub, job := config.Subscription{Adapter: adapter, Command: []string{self}, Permissions: config.ProfileSettings}, newJob(t)
	job.Env = append(job.Env, "FAKE_KIND="+string(adapter), "FAKE_ACT="+act)
	if adapter == config.AdapterOsascript || adapter == config.AdapterWebhook {
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
		t.Cleanup(server.Close)
		sub = webhookAt(t, server.URL)
		sub.Adapter, sub.Command = adapter, []string{"true"}
		if act == "done" {
			job.Edges = checkins(model.TurnStart, model.TurnEnd)
		}
	}
	return sub, job
}

func checkins(edges ...model.TurnEdge) <-chan model.TurnEdge {
	channel := make(chan model.TurnEdge, len(edges))
	for _, edge := range edges {
		channel <- edge
	}
	return channel
}

func TestAProgramThatIsMissingIsTheMachinesFault(t *testing.T) {
	for _, adapter := range append(slices.Clone(processes), config.AdapterOsascript) {
		job := newJob(t)
		job.Started = func(harness.SessionID) { t.Errorf("%s was shown as started", adapter) }
		if got := run(t.Context(), t, config.Subscription{Adapter: adapter, Command: []string{"no-such-harness"}}, job); !got.Setup || !strings.Contains(got.Detail, "did not start") {
			t.Errorf("%s: got %+v", adapter, got)
		}
	}
}

func TestATurnIsReadFromItsFilesAfterTheBridgeCrashed(t *testing.T) {
	for _, adapter := range []config.Adapter{config.AdapterClaude, config.AdapterCodex, "antigravity"} {
		for act, want := range map[string]model.Outcome{"done": model.Finished, "limit": model.Limited, "crash": model.Lost} {
			sub, job := standIn(t, adapter, act)
			live := run(t.Context(), t, sub, job)
			job.Subscription = sub
			if got := catalog.Of(sub).Replay(job); got.Outcome != want || got.Session != live.Session || got.Spend != live.Spend {
				t.Errorf("%s %s: got %+v; want %s, and otherwise %+v", adapter, act, got, want, live)
			}
		}
	}
}
