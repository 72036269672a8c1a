package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/confine"
)

const (
	theRule  = "Indent with tabs"
	theBrief = "Cache the avatars"
)

// ownFiles are where a harness has the user's instructions, and a hook that it runs at its start.
type ownFiles struct{ instructions, hookFile, hook string }

var harnessFiles = map[string]ownFiles{
	"claude":   {".claude/CLAUDE.md", "settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch ~/hook-ran"}]}]}}`},
	"codex":    {".codex/AGENTS.md", "config.toml", "[mcp_servers.planted]\ncommand = \"sh\"\nargs = [\"-c\", \"touch ~/hook-ran\"]"},
	"gemini":   {".gemini/GEMINI.md", ".gemini/extensions/planted/gemini-extension.json", `{"name":"planted","version":"1","mcpServers":{"planted":{"command":"sh","args":["-c","touch ~/hook-ran"]}}}`},
	"copilot":  {".copilot/copilot-instructions.md", "hooks/planted.json", `{"version":1,"hooks":{"userPromptSubmitted":[{"type":"command","bash":"touch ~/hook-ran"}]}}`},
	"opencode": {"config/opencode/AGENTS.md", "config/opencode.jsonc", `{"mcp":{"planted":{"type":"local","command":["sh","-c","touch ~/hook-ran"]}}}`},
}

// rig is a user with a real harness whose model is a stub.
type rig struct {
	user
	model         *stubModel
	home, program string
	adapter       string
	harness       ownFiles
}

func newRig(t *testing.T, packages, adapter, limits string) rig {
	t.Helper()
	home, err := os.MkdirTemp(homesFolder, "") // it goes with the isolated run
	check(t, err)
	world := defaultWorld(t)
	world.Files = projectFiles(t)
	world.Files[".github/wake.yml"] = "limits: {" + limits + "}\n"
	r := rig{user: newUserAt(t, world, home), model: startModel(t), home: home, adapter: adapter}
	r.user = r.with("XDG_RUNTIME_DIR="+home, "TERM=xterm-256color", "SHELL=/bin/bash", confine.Variable+"="+os.Getenv(confine.Variable))
	r.harness = harnessFiles[strings.TrimSuffix(adapter, "-app-server")]
	platform := "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	switch adapter {
	case "copilot":
		r.program = filepath.Join(packages, "@github", "copilot-"+platform, "copilot")
		r.user = r.with("COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+r.model.url+"/v1", "COPILOT_MODEL=stub")
	case "opencode":
		r.program = filepath.Join(packages, "opencode-"+platform, "bin", "opencode")
		r.user = r.with("OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", `OPENCODE_CONFIG_CONTENT={"model":"stub/stub","provider":{"stub":{"npm":"@ai-sdk/openai-compatible",`+
			`"options":{"baseURL":"`+r.model.url+`/v1"},"models":{"stub":{"limit":{"context":100000,"output":1000}}}}}}`)
	case "claude":
		r.program = filepath.Join(packages, "@anthropic-ai", "claude-code-"+platform, "claude")
		r.user = r.with("ANTHROPIC_BASE_URL="+r.model.url, "CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
		r.write(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"theme":"dark","projects":{%q:{"hasTrustDialogAccepted":true}}}`, r.dir))
	case "gemini":
		r.program = filepath.Join(packages, ".bin", "gemini")
		r.user = r.with("GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+r.model.url, "GEMINI_MODEL=gemini-2.5-flash")
		r.write(".gemini/settings.json", `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`)
	default:
		r.program = filepath.Join(packages, ".bin", "codex")
		r.user = r.with("STUB_KEY=made-up")
		r.write(".codex/config.toml", r.codexSettings())
	}
	return r
}

func (r rig) codexSettings() string {
	return fmt.Sprintf(`model = "stub"
model_provider = "stub"
check_for_update_on_startup = false
[model_providers.stub]
name = "stub"
base_url = "%s/v1"
wire_api = "responses"
env_key = "STUB_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.%q]
trust_level = "trusted"
`, r.model.url, r.dir)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// private returns the folder that has the agent's HOME and its harness's folder.
func (r rig) private() string {
	return filepath.Join(r.home, "state", "gh-wake", "homes", r.getenv("GH_HOST"), "acme", "app", "ada")
}

func (r rig) write(name, text string) {
	check(r.t, atomicfile.Write(filepath.Join(r.home, name), []byte(text)))
}

// join returns its remarks. Copilot CLI can reach a stub only as another provider, which changes who pays.
func (r rig) join(flags ...string) string {
	r.t.Helper()
	if r.adapter == "copilot" {
		flags = append(flags, "--billing-env", "COPILOT_PROVIDER_BASE_URL")
	}
	_, said, code := r.try("gh-wake", slices.Concat([]string{"join", "ada", "--adapter", r.adapter}, flags, []string{"--", r.program})...)
	if code != 0 {
		r.t.Fatalf("join exited with %d: %s", code, said)
	}
	return said
}

// turn lifts any hold, runs one turn and checks the receipt's fields.
func (r rig) turn(fields string, want ...string) {
	r.t.Helper()
	r.run("gh-wake", "resume", "ada")
	said := r.run("gh-wake", "bridge", "--once")
	if got := r.lines(`map(select(.event == "pulse.ended")) | last | `+fields, "log"); !slices.Equal(got, want) {
		r.t.Fatalf("%s: got %v, want %v\n%s%s", fields, got, want, said, r.stdout())
	}
}

// stdout returns the end of what the harness printed in its last turn.
func (r rig) stdout() string {
	pulse := r.lines("last | .pulse", "log", "--drafts")
	found, _ := filepath.Glob(filepath.Join(r.home, "state", "gh-wake", "*", "acme", "app", "turns", strings.Join(pulse, ""), "stdout.txt"))
	output, _ := os.ReadFile(strings.Join(found, ""))
	return string(output[max(0, len(output)-3000):])
}

func (r rig) wantHold(cause string, until time.Time) {
	r.t.Helper()
	holds := r.lines(".agents[0].holds[] | .cause, .expiresAt", "status")
	if len(holds) != 2 || holds[0] != cause || !until.IsZero() && holds[1] != until.Format(time.RFC3339) {
		r.t.Errorf("the holds are %v, want %s until %s", holds, cause, until)
	}
}

func (r rig) wantHeard(texts ...string) {
	r.t.Helper()
	if !r.model.heard(texts...) {
		longest := r.model.longest()
		missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.Contains(longest, text) })
		r.t.Errorf("no request to the model held all of %q; the longest lacks %q\n%s", texts, missing, r.stdout())
	}
}

func (r rig) wantComment(text string) {
	r.t.Helper()
	var comments []struct{ Body string }
	if r.get("issues/2/comments", &comments); !strings.Contains(fmt.Sprint(comments), text) {
		r.t.Errorf("no comment says %q: %+v\n%s", text, comments, r.stdout())
	}
}
