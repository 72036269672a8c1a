//go:build !windows

package harness_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/model"
)

// plainly stands for the confinement, which has tests of its own.
func plainly(dir string, argv []string, env ...string) (*exec.Cmd, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, env
	return cmd, nil
}

// argumentsOf runs a harness that prints its arguments.
func argumentsOf(t *testing.T, known harness.Descriptor, profile config.Profile) string {
	t.Helper()
	job := newJob(t)
	job.Tools = harness.Tools{Command: []string{"/opt/gh-wake", "mcp"}, Env: []string{"WAKE_CHANNEL=hunter2"}}
	if profile == config.ProfileWorkspace {
		job.Launch = plainly
	}
	program := filepath.Join(job.Dir, known.Command[0])
	if echo, err := exec.LookPath("echo"); err != nil || os.Symlink(echo, program) != nil {
		t.Fatal("no link to echo can be made")
	}
	run(t.Context(), t, config.Subscription{Adapter: known.Adapters[0], Command: []string{program}, Permissions: profile}, job)
	return string(harness.Tail(job.Files.Stdout))
}

func TestAHarnessAsksNothingOnlyInsideOrUnderBypass(t *testing.T) {
	inside, both := []config.Profile{config.ProfileWorkspace}, []config.Profile{config.ProfileWorkspace, config.ProfileBypass}
	flags := map[string]struct {
		flag     string
		profiles []config.Profile
	}{
		"claude": {"bypassPermissions", both}, "codex": {"danger-full-access", both}, "antigravity": {"--dangerously-skip-permissions", both},
		"gemini": {"yolo", inside}, "copilot": {"--allow-all", inside},
	}
	for _, known := range catalog.Named() {
		for _, profile := range config.Profiles() {
			got, want := argumentsOf(t, known, profile), flags[known.Name]
			if want.flag != "" && strings.Contains(got, want.flag) != slices.Contains(want.profiles, profile) {
				t.Errorf("%s with the profile %s gets: %s", known.Name, profile, got)
			}
			named := slices.Contains([]string{"claude", "codex", "copilot"}, known.Name)
			if strings.Contains(got, "/opt/gh-wake") != named || strings.Contains(got, "hunter2") {
				t.Errorf("%s with the profile %s is told of its tools by: %s", known.Name, profile, got)
			}
		}
	}
}

func TestAnACPAgentIsGivenItsToolsAndIsRefusedNothingInside(t *testing.T) {
	sub, job := standIn(t, config.AdapterACP, "recite")
	job.Env = append(job.Env, "FAKE_LINES="+strings.Replace(scripts[config.AdapterACP].denial, `AWAIT "optionId":"no"`, `AWAIT "optionId":"yes"`, 1))
	sub.Permissions, job.Launch = config.ProfileWorkspace, plainly
	job.Tools = harness.Tools{Command: []string{"/opt/gh-wake", "mcp"}, Env: []string{"WAKE_CHANNEL=c"}}
	if got := run(t.Context(), t, sub, job); got.Outcome != model.Finished || got.Denied != "" {
		t.Errorf("got %+v", got)
	}
	requests := string(harness.Tail(job.Files.Stderr))
	for _, want := range []string{`"name":"wake"`, `"command":"/opt/gh-wake"`, `{"name":"WAKE_CHANNEL","value":"c"}`} {
		if !strings.Contains(requests, want) {
			t.Errorf("%s is not in: %s", want, requests)
		}
	}
}

func TestAConfinedHarnessThatIsLoggedOutSendsItsPersonToJoin(t *testing.T) {
	for _, adapter := range streaming {
		sub, job := standIn(t, adapter, "logged-out")
		sub.Agent, sub.Permissions, job.Launch = "ada", config.ProfileWorkspace, plainly
		job.Env = append(job.Env, harness.FolderVariable+"="+job.Dir)
		got := run(t.Context(), t, sub, job)
		if _, err := os.Stat(filepath.Join(job.Dir, harness.LoggedOutFile)); err != nil || !strings.HasSuffix(got.Detail, "run: gh wake join ada") {
			t.Errorf("%s: got %+v, and %v", adapter, got, err)
		}
	}
}

func TestVariablesThatSwitchBillingAreWithheld(t *testing.T) {
	env := []string{"ANTHROPIC_API_KEY=k", "CODEX_API_KEY=k", "GH_TOKEN=t", "CLAUDECODE=1"}
	for _, test := range []struct {
		sub        config.Subscription
		keep, want []string
	}{
		{config.Subscription{Adapter: config.AdapterClaude}, nil, env[1:3]},
		{config.Subscription{Adapter: config.AdapterClaude}, []string{"ANTHROPIC_API_KEY"}, env[:3]},
		{config.Subscription{Adapter: config.AdapterCodexAppServer}, nil, []string{env[0], env[2]}},
		{config.Subscription{Adapter: config.AdapterACP, Command: []string{"/opt/Copilot.exe", "--acp"}}, nil, env[:2]},
		{config.Subscription{Adapter: config.AdapterACP, Command: []string{"gemini"}}, nil, env[:3]},
		{config.Subscription{Adapter: config.AdapterACP, Command: []string{"another"}}, nil, env[:3]},
		{config.Subscription{Adapter: config.AdapterExec}, nil, env},
	} {
		test.sub.BillingEnv = test.keep
		if got := catalog.Of(test.sub).Environment(test.sub, env); !slices.Equal(got, test.want) {
			t.Errorf("%+v keeping %q gets %q, want %q", test.sub, test.keep, got, test.want)
		}
	}
}

func TestEveryAdapterOfTheConfigHasAHarness(t *testing.T) {
	for _, adapter := range config.Adapters() {
		if catalog.Of(config.Subscription{Adapter: adapter}).Deliver == nil {
			t.Errorf("%s has none", adapter)
		}
	}
}
