package live

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestSeveralRepositories(t *testing.T) {
	app, lib := &fakeSource{now: noon, frame: frameOf("in app", "ada")}, &fakeSource{now: noon, frame: frameOf("in lib", "bo")}
	m := newRepos(t.Context(), []Options{
		{Source: Broken{errors.New("no login")}, Repo: "acme/gone"}, {Source: app, Repo: "acme/app"}, {Source: lib, Repo: "acme/lib"},
	})
	send := func(msg tea.Msg) {
		for _, cmd := m.Update(msg); cmd != nil; {
			_, cmd = m.Update(cmd())
		}
	}
	for _, s := range m.screens {
		send(s.poll(false)())
	}
	send(tea.KeyPressMsg{Code: tea.KeyLeft})
	send(tea.KeyPressMsg{Code: 'H', Text: "H"})
	shown := m.render()
	for _, want := range []string{"acme/gone  cannot be read: no login", "acme/app   1 waiting", "> acme/lib", "in lib"} {
		if !strings.Contains(shown, want) || strings.Contains(shown, "in app") || strings.Count(shown, "\n") != 23 {
			t.Fatalf("want %q in 24 lines, and nothing of another repository:\n%s", want, shown)
		}
	}
	if len(app.did) != 0 || len(lib.did) != 1 {
		t.Errorf("a key must act only on the shown repository, but sent %v and %v", app.did, lib.did)
	}
}
