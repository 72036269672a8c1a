package wake_test

import (
	"testing"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// parses checks what a parser makes of good texts, and that it refuses the bad ones as misuse.
func parses[T comparable](t *testing.T, parse func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, err := parse(text); err != nil || got != want {
			t.Errorf("%q gave %v and %v, want %v", text, got, err, want)
		}
	}
	for _, text := range bad {
		if got, err := parse(text); fault.Of(err) != fault.Misused {
			t.Errorf("%q gave %v and %v, want a refusal", text, got, err)
		}
	}
}

func TestParseRef(t *testing.T) {
	other := model.Ref{Repo: "acme/lib.go", Number: 3}
	parses(t, func(text string) (model.Ref, error) { return model.ParseRef(text, home) }, map[string]model.Ref{
		"12": ref(12), " #12 ": ref(12), "acme/lib.go#3": other,
		"https://github.com/acme/app/issues/12#issuecomment-1": ref(12),
		"https://ghe.example/acme/lib.go/pull/3/files":         other,
	}, "", "0", "-1", "12x", "app#12", "acme/..#1", "9999999999", "https://github.com/acme/app/commit/12")
}

func TestParseName(t *testing.T) {
	parses(t, model.ParseName, map[string]model.Name{"@Ada": "ada", "ada[bot]": "ada", "gpt-5.1": "gpt-5.1"}, "", "../ada", "a b", "-ada")
}

func TestParseLogin(t *testing.T) {
	parses(t, model.ParseLogin, map[string]model.Login{"@Ada": "ada", "Ada[bot]": "ada[bot]", "app/ada": "ada[bot]"}, "", "a/b", "[bot]")
	equal(t, "a bot", model.LoginOf("Ada", true), "ada[bot]")
	equal(t, "a deleted account", model.LoginOf("ghost", false), "")
}
