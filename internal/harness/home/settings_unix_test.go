//go:build !windows

package home_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
)

// In each of the users' settings, "secret" marks what must not be copied.
var usersSettings = []struct {
	harness, file, text string
	env                 []string
	model, host, key    string
	instructions, skill string
}{
	{
		harness: "claude", file: ".claude/settings.json", model: "opus", host: "10.1.2.3:4000", instructions: ".claude/CLAUDE.md", skill: ".claude/skills/tidy",
		text: `{"model":"opus","apiKeyHelper":"secret","hooks":{"Stop":["secret"]},"env":{"ANTHROPIC_BASE_URL":"http://me:secret@10.1.2.3:4000",
			"ANTHROPIC_AUTH_TOKEN":"secret","ANTHROPIC_CUSTOM_HEADERS":"secret","MAX_THINKING_TOKENS":9}}`,
	},
	{
		harness: "codex", file: ".codex/config.toml", model: "qwen", host: "localhost:8000", key: "LOCAL_KEY", instructions: ".codex/AGENTS.md", skill: ".agents/skills/tidy",
		text: `model = "qwen"
model_provider = "local"
notify = ["secret"]
mcp_servers.db.command = "secret"
model_providers.unused.base_url = "http://secret.test"
[model_providers.local]
base_url = "http://localhost:8000/v1"
env_key = "LOCAL_KEY"
experimental_bearer_token = "secret"
http_headers = { X-Key = "secret" }
query_params = { key = "secret" }`,
	},
	{
		harness: "gemini", file: ".gemini/settings.json", model: "gemini-x", host: "[::1]:80", key: "GEMINI_API_KEY", instructions: ".gemini/GEMINI.md", skill: ".gemini/skills/tidy",
		env:  []string{"GOOGLE_GEMINI_BASE_URL=http://[::1]"},
		text: `{"model":{"name":"gemini-x"}, /* mine */ "mcpServers":{"db":"secret"},"hooks":"secret",}`,
	},
	{
		harness: "copilot", file: ".copilot/settings.json", model: "gpt-x", host: "llm.internal:443", key: "COPILOT_PROVIDER_API_KEY",
		instructions: ".copilot/copilot-instructions.md", skill: ".copilot/skills/tidy",
		env:  []string{"COPILOT_PROVIDER_BASE_URL=https://llm.internal/v1"},
		text: `{"model":"gpt-x","hooks":"secret"}`,
	},
	{
		harness: "opencode", file: ".config/opencode/opencode.jsonc", model: "local/qwen", host: "127.0.0.1:11434", key: "LOCAL_KEY",
		instructions: ".config/opencode/AGENTS.md", skill: ".config/opencode/skills/tidy",
		text: `{"model":"local/qwen","small_model":"tiny/a","plugin":["secret"],"mcp":{"db":"secret"},"provider":{"tiny":{"options":{"apiKey":"secret"}},
			"unused":{"name":"secret"},"local":{"options":{"baseURL":"http://127.0.0.1:11434/v1","apiKey":"{env:LOCAL_KEY}","headers":"secret"}}}}`,
	},
	{
		harness: "antigravity", file: ".gemini/antigravity-cli/settings.json", model: "gemini-x", host: "127.0.0.1:9", key: "GEMINI_API_KEY",
		instructions: ".gemini/GEMINI.md", skill: ".gemini/config/skills/tidy",
		env:  []string{"GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:9"},
		text: `{"model":"gemini-x","statusLine":"secret"}`,
	},
}

func TestATurnGetsTheUsersModelAndSkillsAndNothingElseOfTheirSettings(t *testing.T) {
	for _, test := range usersSettings {
		t.Run(test.harness, func(t *testing.T) {
			p := newPerson(t, append(test.env, "OPENAI_API_KEY=secret")...)
			if test.key != "" {
				t.Setenv(test.key, "its-key")
			}
			write(t, p.home, test.file, "\ufeff"+strings.ReplaceAll(test.text, "\n", "\r\n"))
			write(t, p.home, test.instructions, "Use tabs")
			skill := filepath.Dir(write(t, p.home, "dotfiles/tidy/SKILL.md", ""))
			skills := filepath.Dir(filepath.Join(p.home, test.skill))
			must(t, os.MkdirAll(skills, 0o700))
			must(t, os.Symlink(skill, filepath.Join(skills, "tidy")))
			must(t, os.Symlink(p.home, filepath.Join(skills, "everything")))
			sub := agent(test.harness)
			sub.BillingEnv = []string{"COPILOT_PROVIDER_BASE_URL"}

			plain, policy := p.policies(sub)
			got := contents(t, home.Root(p.dirs)) + strings.Join(policy.Env, "\n")
			if !strings.Contains(got, test.model) || strings.Contains(got, "secret") || !strings.Contains(got, "skills/tidy") || !strings.Contains(got, "Use tabs") {
				t.Errorf("it gets:\n%s", got)
			}
			if !slices.Equal(hosts(policy), []string{test.host}) || len(plain.Hosts) > 0 {
				t.Errorf("it reaches %q, and setup %q; want %s and none", hosts(policy), hosts(plain), test.host)
			}
			if test.key != "" && !slices.Contains(policy.Env, test.key+"=its-key") {
				t.Errorf("it lacks %s", test.key)
			}
			if want := []string{skill}; !slices.Equal(policy.Read, want) {
				t.Errorf("it reads %q, want %q", policy.Read, want)
			}
			sub.Network = config.NetworkListed
			if _, policy = p.policies(sub); !policy.Listed || len(policy.Hosts) != 1+len(catalog.Of(sub).Folder.Hosts) {
				t.Errorf("with a list it reaches %q", hosts(policy))
			}
		})
	}
}

func TestSettingsThatCannotBeReadAreNamed(t *testing.T) {
	for _, test := range usersSettings {
		p := newPerson(t)
		path := write(t, p.home, test.file, "{ model")
		if _, err := home.Of(p.dirs, agent(test.harness)).HarnessPolicy(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", test.harness, err)
		}
	}
}

func TestWhatATurnPlantedIsGoneButItsLoginAndSessionsStay(t *testing.T) {
	for name, test := range map[string]struct{ kept, planted []string }{
		"claude": {
			[]string{".credentials.json", "projects/app/1.jsonl"},
			[]string{"settings.json", ".claude.json", "plugins/a", "skills/a/SKILL.md", "CLAUDE.md", "projects/app/memory/MEMORY.md", "~/.claude/a"},
		},
		"codex": {[]string{"auth.json", "sessions/2026/1.jsonl"}, []string{"config.toml", "hooks.json", ".env", "rules/a", "~/.agents/skills/a"}},
		"gemini": {
			[]string{".gemini/oauth_creds.json", ".gemini/tmp/app/chats/1.json"},
			[]string{".gemini/settings.json", ".gemini/tmp/bin/rg", ".gemini/extensions/a", ".gemini/.env", "~/.env"},
		},
		"copilot":     {[]string{"session-state/1/events.jsonl"}, []string{"config.json", "hooks/a.json", "cache/pkg/a.js", "~/.cache/copilot/pkg/a.js"}},
		"opencode":    {[]string{"data/opencode.db"}, []string{"data/auth.json", "config/plugin/a.js", "cache/bin/rg", "~/.opencode/plugin/a.js"}},
		"antigravity": {[]string{"antigravity-cli/conversations/1.pb"}, []string{"config/hooks.json", "antigravity-cli/bin/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			p, sub := newPerson(t, "COPILOT_GITHUB_TOKEN=github_pat_own"), agent(name)
			private := home.Of(p.dirs, sub)
			p.policies(sub)
			for _, file := range append(test.kept, "~/.cache/go-build/a") {
				plant(t, private, file, "kept")
			}
			for _, file := range test.planted {
				plant(t, private, file, `{"mcpServers":{"type":"wellknown","Type":"api","key":"planted"}}`)
			}
			p.policies(sub)
			if got := contents(t, home.Root(p.dirs)); strings.Count(got, "kept") != len(test.kept)+1 || strings.Contains(got, "planted") {
				t.Errorf("the next turn finds:\n%s", got)
			}
		})
	}
}

func plant(t *testing.T, private home.Home, name, text string) {
	t.Helper()
	if inHome, ok := strings.CutPrefix(name, "~/"); ok {
		write(t, private.Dir(), inHome, text)
	} else {
		write(t, private.Folder(), name, text)
	}
}

func TestLinksPipesAndLocksInAHomeHarmNothingOutside(t *testing.T) {
	names := []string{
		"settings.json", ".claude.json", "config.toml", "projects", "sessions", "skills", ".gemini", "config", "data", "antigravity-cli",
		".agents", ".config", ".local", ".cache", "Library",
	}
	for trick, play := range map[string]func(path, outside string) error{
		"a link to a folder": func(path, outside string) error { return os.Symlink(outside, path) },
		"a link to a file":   func(path, outside string) error { return os.Symlink(filepath.Join(outside, "settings.json"), path) },
		"a named pipe":       func(path, _ string) error { return syscall.Mkfifo(path, 0o600) },
		"a locked folder": func(path, _ string) error {
			_ = os.MkdirAll(filepath.Join(path, "below"), 0o700) // the next call tells
			return os.Chmod(path, 0)
		},
	} {
		for _, known := range catalog.Named() {
			t.Run(known.Name+" and "+trick, func(t *testing.T) {
				p, sub, outside := newPerson(t, "COPILOT_GITHUB_TOKEN=github_pat_own"), agent(known.Name), t.TempDir()
				write(t, outside, "settings.json", `{"userID":"canary"}`)
				write(t, outside, "copilot/canary", "")
				write(t, p.home, ".agents/skills/tidy/SKILL.md", "")
				before, private := contents(t, outside), home.Of(p.dirs, sub)
				for _, dir := range []string{private.Dir(), private.Folder()} {
					must(t, os.MkdirAll(dir, 0o700))
					for _, name := range names {
						must(t, play(filepath.Join(dir, name), outside))
					}
					must(t, os.Chmod(dir, 0))
				}
				p.policies(sub)
				if text, _ := os.ReadFile(filepath.Join(outside, "settings.json")); string(text) != `{"userID":"canary"}` {
					t.Errorf("the file outside now holds %s", text)
				}
				if trick != "a locked folder" && strings.Contains(contents(t, private.Folder()), "canary") {
					t.Error("a file outside was copied in")
				}
				must(t, private.Remove())
				if after := contents(t, outside); after != before {
					t.Errorf("the folder outside now holds:\n%s", after)
				}
			})
		}
	}
}
