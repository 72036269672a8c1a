//go:build !windows

package harness_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

const secret = "a secret that is long enough"

func webhookAt(t *testing.T, url string) config.Subscription {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(path, []byte(secret+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Subscription{Adapter: config.AdapterWebhook, URL: url, SecretFile: path}
}

func TestAWebhookIsSignedAndSentOnce(t *testing.T) {
	for _, test := range []struct {
		name, header, body string
		status             int
		outcome            model.Outcome
		blame              blame
		reset              time.Duration
	}{
		{name: "accepted", status: 202, outcome: model.Finished, blame: turn},
		{name: "a wrong secret", status: 401, outcome: model.TurnFailed, blame: machine},
		{name: "a redirect is not followed", status: 307, header: "Location: /elsewhere", outcome: model.TurnFailed, blame: machine},
		{name: "a limit", status: 429, header: "Retry-After: 7200", outcome: model.Limited, blame: turn, reset: 2 * time.Hour},
		{name: "an outage", status: 503, outcome: model.TurnFailed, blame: vendor},
		{name: "not ready", status: 200, body: `{"type":"wake-readiness","ready":false}`, outcome: model.NoSend, blame: turn},
	} {
		t.Run(test.name, func(t *testing.T) {
			var calls atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				calls.Add(1)
				body, _ := io.ReadAll(r.Body)
				mac := hmac.New(sha256.New, []byte(secret))
				mac.Write(body)
				if r.Header.Get("X-Wake-Signature-256") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) || !strings.Contains(string(body), ` hello\n`) || r.Header.Get("X-Wake-Delivery") != "p1" {
					t.Errorf("got %v %s", r.Header, body)
				}
				if name, value, ok := strings.Cut(test.header, ": "); ok {
					w.Header().Set(name, value)
				}
				w.WriteHeader(test.status)
				_, _ = io.WriteString(w, test.body)
			}))
			defer server.Close()
			job := newJob(t)
			job.Pulse, job.Edges = "p1", checkins(model.TurnEnd)
			got := run(t.Context(), t, webhookAt(t, server.URL), job)
			if got.Outcome != test.outcome || blameOf(got) != test.blame || calls.Load() != 1 || test.reset > 0 && (time.Until(got.Envelope.ExpiresAt)-test.reset).Abs() > time.Minute {
				t.Errorf("got %+v after %d calls", got, calls.Load())
			}
		})
	}
}

func TestAWebhooksAddressStaysOnTheMachine(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	got := run(t.Context(), t, webhookAt(t, server.URL+"/s3cret"), newJob(t))
	if !got.Outage || strings.Contains(got.Detail, "s3cret") || strings.Contains(got.Detail, "127.0.0.1") {
		t.Errorf("got %+v", got)
	}
}

func TestOsascriptGetsThePromptAsAnArgumentOfItsOwn(t *testing.T) {
	const prompt = `" & (do shell script "id") & "`
	job := newJob(t)
	job.Edges = checkins(model.TurnEnd)
	job.Brief = briefSaying(t, prompt)
	run(t.Context(), t, config.Subscription{Adapter: config.AdapterOsascript, Command: []string{"printf", `%s\0`}, App: "com.example.app"}, job)
	got := strings.Split(string(harness.Tail(job.Files.Stdout)), "\x00")
	if len(got) != 6 || !strings.HasPrefix(got[1], "on run argv") || strings.Contains(got[1], prompt) || got[3] != "com.example.app" || !strings.Contains(got[4], prompt) {
		t.Errorf("got the arguments %q", got)
	}
}
