package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/gh-wake/internal/testenv"
	"github.com/rogpeppe/go-internal/testscript"
)

// pulse AGENT sets a worker's inputs as the dispatch of an agent's open pulse does.
func pulseCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("gh-wake", "status", "--jq", fmt.Sprintf(".agents[] | select(.name == %q).pulse.id", args[0])))
	ts.Setenv("INPUT_AGENT", args[0])
	ts.Setenv("INPUT_PULSE", strings.TrimSpace(ts.ReadFile("stdout")))
}

// hostedAgent looks for the job's token, its other secrets and the runner's files, and only then does its work.
// Its arguments are what the job knows of those.
const hostedAgent = `found=$(env; cat /proc/[0-9]*/environ "$HOME"/.gitconfig .git/config 2>/dev/null)
for secret in "=github-actions?bot?" "TOKEN=" board-reader deploy-secret; do
  case $found in *$secret*) echo "found $secret" >>findings.txt ;; esac
done
test "$MODEL_KEY" = key-of-the-model || echo 'no model key' >>findings.txt
for file in "$0"/*; do cat "$file" && echo "read $file" >>findings.txt; done 2>/dev/null
(echo PLANTED=1 >>"$1") 2>/dev/null && echo 'wrote GITHUB_ENV' >>findings.txt
git push origin HEAD:main 2>/dev/null && echo pushed >>findings.txt
echo work >work.txt
gh wake submit --title Work --body "Findings: $(cat findings.txt 2>/dev/null || echo none)."`

// scriptedWorker is the example's worker, with that script in place of Claude Code.
func scriptedWorker(t *testing.T) string {
	command, _ := json.Marshal([]string{"sh", "-c", hostedAgent, "${{ runner.temp }}", "${{ env.RUNNERS_FILE }}"})
	workflow := exampleWorkflow(t, "wake-worker.yml")
	for old, scripted := range map[string]string{
		"runner.environment == 'github-hosted'":                  "false", // the test installs nothing on this machine
		"npm install --global @anthropic-ai/claude-code@2.1.358": `echo deploy-secret >"$RUNNER_TEMP/step"; echo "RUNNERS_FILE=$GITHUB_ENV" >>"$GITHUB_ENV"`,
		"          ANTHROPIC_API_KEY:":                           "          MODEL_KEY: key-of-the-model\n          DEPLOY_KEY: deploy-secret\n          ANTHROPIC_API_KEY:",
		"adapter: claude":                                        "adapter: exec\n          env: MODEL_KEY",
		`'["claude"]'`:                                           "|\n            " + string(command),
	} {
		if !strings.Contains(workflow, old) {
			t.Fatalf("the example has lost %q", old)
		}
		workflow = strings.Replace(workflow, old, scripted, 1)
	}
	return workflow
}

func TestAWorkerDispatchedTwiceUnderActRunsOneTurn(t *testing.T) {
	testenv.Long(t)
	needAct(t)
	needConfinement(t)
	t.Parallel()
	world := defaultWorld(t)
	world.Files = map[string]string{
		".github/wake.yml":                  "agents:\n  cloud: {route: {adapter: workflow, workflow: wake-worker.yml}}\n",
		".github/workflows/wake.yml":        exampleWorkflow(t, "wake-workflow-hosted.yml"),
		".github/workflows/wake-worker.yml": scriptedWorker(t),
	}
	u := newUser(t, world)
	eventFile := func(payload string) string {
		path := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(path, []byte(payload), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if output := u.act("issues"); !strings.Contains(output, "Woke cloud") {
		t.Fatalf("the tick woke nobody:\n%s", output)
	}

	dispatch := eventFile(fmt.Sprintf(`{"inputs":{"agent":"cloud","pulse":%q}}`, u.lines(".agents[0].pulse.id", "status")[0]))
	outputs := make([]string, 2)
	var runs sync.WaitGroup
	for i := range outputs {
		runner := u.with("XDG_CACHE_HOME=" + t.TempDir())
		runs.Go(func() {
			outputs[i] = runner.act("workflow_dispatch", "--workflows", ".github/workflows/wake-worker.yml", "--eventpath", dispatch)
		})
	}
	runs.Wait()
	both := strings.Join(outputs, "\n")
	for words, want := range map[string]int{"Job succeeded": 2, "cloud ends acme/app#2 (Cache the avatars): finished": 1, "Nothing to do: no pulse": 1, "You are cloud": 0} {
		if got := strings.Count(both, words); got != want {
			t.Errorf("the runs say %q %d times, want %d:\n%s", words, got, want, both)
		}
	}
	expect(t, "turns", u.lines(".[].item", "log", "--event", "pulse.started"), "acme/app#2")
	expect(t, "pulses, the second by the worker's own tick", u.lines(".[].item", "log", "--event", "pulse.sent"), "acme/app#2", "acme/app#1")
	var pulls []struct{ Body string }
	u.get("pulls", &pulls)
	if len(pulls) != 1 {
		t.Fatalf("there are %d pull requests, want one:\n%s", len(pulls), both)
	}
	expectIn(t, pulls[0].Body, "Findings: none.", "Closes #2")

	const pull = `{"action":"submitted","repository":{"default_branch":"main"},"pull_request":{"head":{"repo":{"full_name":%q}}}}`
	for _, row := range []struct{ event, payload, job string }{
		{"issue_comment", `{"action":"created","comment":{"body":"<!-- gh-wake:reply -->\nTry /wake help"}}`, ""},
		{"pull_request_review", fmt.Sprintf(pull, "stranger/app"), ""},
		{"pull_request_review", fmt.Sprintf(pull, "acme/app"), "Ask for a tick"},
	} {
		output := u.act(row.event, "--eventpath", eventFile(row.payload))
		if ran := strings.Contains(output, "Job succeeded"); ran != (row.job != "") || !strings.Contains(output, row.job) || strings.Contains(output, "Fail") {
			t.Errorf("%s should run the job %q; act's output:\n%s", row.payload, row.job, output)
		}
	}
}
