package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The receiver does what the prompt says, as an agent would.
func TestAWebhooksTurnIsFollowedThroughItsCheckins(t *testing.T) {
	t.Parallel()
	u := newUser(t, defaultWorld(t))
	prompts := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var body struct{ Prompt string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		prompts <- body.Prompt
	}))
	defer server.Close()
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte("\ufeff0123456789abcdef\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.run("gh-wake", "join", "ada", "--url", server.URL, "--secret-file", secret)
	said := make(chan string, 1)
	go func() {
		stdout, stderr, _ := u.try("gh-wake", "bridge", "--once", "--poll", "50ms", "--target", "ada")
		said <- stdout + stderr
	}()

	var checkins [][]string
	select {
	case prompt := <-prompts:
		checkins = regexp.MustCompile(`gh wake (checkin .*)`).FindAllStringSubmatch(prompt, -1)
	case early := <-said:
		t.Fatal(early)
	}
	pulses := func() []string { return u.lines(`.[].event | select(startswith("pulse."))`, "log") }
	expect(t, "once it is accepted", pulses(), "pulse.sent", "pulse.taken")
	for _, checkin := range checkins {
		u.run("gh-wake", strings.Fields(checkin[1])...)
	}
	if output := <-said; !strings.Contains(output, "ada ends backlog acme/app#2 (Cache the avatars): finished") {
		t.Error(output)
	}
	expect(t, "after its check-ins", pulses(), "pulse.sent", "pulse.taken", "pulse.started", "pulse.ended")
}
