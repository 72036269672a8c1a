// Package harnesstest has what the tests of every harness share.
package harnesstest

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

// LimitedMessage is an answer that ends in an envelope, as a JSON string.
const LimitedMessage = `"Done.\n{\"type\":\"wake-readiness\",\"ready\":false,\"cause\":\"usage-limit\",\"expiresAt\":\"2030-01-01T00:00:00Z\"}"`

// FuzzStream holds a reader of JSON lines to two rules: any output ends in a sound
// report, and the same one with Windows line endings and a warning after each line.
func FuzzStream(f *testing.F, read func(t *testing.T, job harness.Job, output []byte) harness.Report, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed), true)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, output []byte, resumed bool) {
		job := harness.Job{Dir: dir, Env: []string{"CODEX_HOME=" + dir}, Started: func(harness.SessionID) {}}
		if resumed {
			job.Resume = harness.Session{ID: "s", Total: model.Spend{Input: 4, Output: 1, Cost: 0.25}}
		}
		plain := read(t, job, output).Plausible()
		noisy := read(t, job, bytes.ReplaceAll(output, []byte("\n"), []byte("\r\nwarning: {\"a\": 1}\n"))).Plausible()
		WantSound(t, plain)
		if plain.Envelope != nil && noisy.Envelope != nil &&
			noisy.Envelope.ExpiresAt.Sub(plain.Envelope.ExpiresAt).Abs() < time.Minute {
			noisy.Envelope.ExpiresAt = plain.Envelope.ExpiresAt // a wait counts from now
		}
		if !reflect.DeepEqual(plain, noisy) {
			t.Fatalf("noise between the lines made %+v of %+v", noisy, plain)
		}
	})
}

// WantSound fails a test for a report that the bridge could not use.
func WantSound(t *testing.T, report harness.Report) {
	t.Helper()
	_, unstorable := json.Marshal(report)
	spend := report.Spend
	for rule, holds := range map[string]bool{
		"the journal can hold it": unstorable == nil,
		"its outcome is a turn's": slices.Contains([]model.Outcome{
			"", model.Finished, model.Limited, model.TurnFailed,
		}, report.Outcome),
		"a limit comes with its hold": report.Outcome != model.Limited ||
			report.Envelope != nil && !report.Envelope.Ready,
		"a failure has a reason": report.Outcome != model.TurnFailed || report.Detail != "",
		"it refunds nothing": min(spend.Input, spend.Output, spend.Context, spend.Window) >= 0 &&
			spend.Cost >= 0,
		"its session can be an argument": !strings.HasPrefix(string(report.Session.ID), "-") &&
			!strings.Contains(string(report.Session.ID), "\x00"),
		"its denials are a line of a table": utf8.ValidString(report.Denied) &&
			!strings.Contains(report.Denied, "\n") && len(report.Denied) <= 1024,
	} {
		if !holds {
			t.Errorf("it is not true that %s: %+v", rule, report)
		}
	}
}

// Transcribed reads output as a dialect does.
func Transcribed(d harness.Dialect) func(*testing.T, harness.Job, []byte) harness.Report {
	return func(_ *testing.T, job harness.Job, output []byte) harness.Report {
		events := d.Transcript()
		for line := range harness.Objects(output) {
			events.Read(line)
		}
		return events.Report(job)
	}
}

// Overheard reads output as a client of JSON-RPC does.
func Overheard(client harness.RPCClient, output []byte) harness.Report {
	return client.Conclude(harness.Talk(client, io.Discard, harness.Objects(output)), nil)
}
