package service

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/config"
)

func TestSpecIsChecked(t *testing.T) {
	for _, tt := range []struct {
		name    string
		spec    Spec
		refusal string
	}{
		{"awkward paths", awkwardSpec(), ""},
		{"a folder that only looks like Go's", Spec{Program: "/src/go-builder/gh-wake"}, ""},
		{"go run", Spec{Program: "/tmp/go-build123/b001/exe/gh-wake"}, "go run"},
		{"go run on Windows", Spec{Program: `C:\Temp\go-build123\b001\exe\gh-wake.exe`}, "go run"},
		{"go run from its cache", Spec{Program: "/cache/ab/" + strings.Repeat("ab", 32) + "-d/gh-wake"}, "go run"},
		{"a line break", Spec{Env: []Variable{{"GH_HOST", "a\nExecStartPre=b"}}}, "GH_HOST has a control character"},
		{"no UTF-8", Spec{Log: "/\xff"}, "the log's path"},
	} {
		if err := tt.spec.check(); (err == nil) != (tt.refusal == "") || err != nil && !strings.Contains(err.Error(), tt.refusal) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.refusal)
		}
	}
}

func TestOnlySettingsAreCarried(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	carried, warnings := carry([]string{
		"GH_TOKEN=secret", "ANTHROPIC_API_KEY=secret", "WAKE_AGENT=ada", "GH_REPO=acme/app", "XDG_SESSION_ID=3", "XDG_CACHE_HOME=",
		"HTTPS_PROXY=http://me:secret@proxy.test", "http_proxy=http://proxy.test", "GH_HOST=ghe.test", "CODEX_HOME=codex", "XDG_STATE_HOME=" + dir,
	})
	expect(t, carried, Variable{"CODEX_HOME", filepath.Join(dir, "codex")}, Variable{"GH_HOST", "ghe.test"}, Variable{"XDG_STATE_HOME", dir}, Variable{"http_proxy", "http://proxy.test"})
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "HTTPS_PROXY holds a login") || strings.Contains(warnings[0], "secret") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestPathGainsTheAgentsFolders(t *testing.T) {
	bin, own := t.TempDir(), t.TempDir()
	path := strings.Join([]string{".", bin, "", "node_modules/.bin", bin}, string(filepath.ListSeparator))
	expect(t, filepath.SplitList(searchPath(path, []need{{program: "git"}, {program: filepath.Join(own, "agent")}}, false)), bin, own)
	tools := filepath.Join(own, "bin")
	expect(t, filepath.SplitList(searchPath("", []need{{program: filepath.Join(own, "agent")}, {program: filepath.Join(tools, "codex")}}, true)), tools)
}

func TestAConfinedTurnGetsItsVariablesButNoSecretIsWritten(t *testing.T) {
	plain := []Variable{{"ANTHROPIC_MODEL", "opus"}, {"NODE_ENV", "test"}, {"WAKE_CONFINEMENT", "landlock"}, {"GOPROXY", "https://mirror.test"}}
	secret := []Variable{{"NPM_TOKEN", "hunter2"}, {"DATABASE_URL", "postgres://me:hunter2@db/app"}, {"CLAUDE_CODE_OAUTH_TOKEN", "hunter2"}}
	others := []Variable{{"PIP_INDEX_URL", "https://hunter2@mirror.test"}, {"UNRELATED", "hunter2"}, {"CLAUDE_CONFIG_DIR", t.TempDir()}}
	for _, v := range slices.Concat(plain, secret, others) {
		t.Setenv(v.Name, v.Value)
	}
	dirs := config.Dirs{State: t.TempDir()}
	machine := config.Machine{Subscriptions: []config.Subscription{
		{Agent: "ada", Adapter: config.AdapterClaude, Command: []string{"claude"}, Env: []string{"NODE_ENV", "NPM_TOKEN", "DATABASE_URL"}},
	}}
	carried := forConfinedTurns(dirs, machine, nil)
	warnings := strings.Join(keyWarnings(dirs, machine, carried), "\n")
	for _, v := range plain {
		if !slices.Contains(carried, v) || strings.Contains(warnings, v.Name) {
			t.Errorf("%s is not carried: %s", v.Name, warnings)
		}
	}
	for _, v := range secret {
		if !strings.Contains(warnings, v.Name+" is not written to disk") {
			t.Errorf("no warning names %s: %s", v.Name, warnings)
		}
	}
	if i := slices.IndexFunc(carried, func(v Variable) bool { return strings.Contains(v.Value, "hunter2") }); i >= 0 {
		t.Errorf("%s is written to disk", carried[i].Name)
	}
}
