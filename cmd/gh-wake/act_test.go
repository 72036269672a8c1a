package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/gh-wake/internal/testenv"
)

func needAct(t *testing.T) {
	t.Helper()
	needProgram(t, "act")
	if runtime.GOOS == "windows" {
		t.Skip("act runs no job on a Windows host without Docker")
	}
}

func exampleWorkflow(t *testing.T, name string) string {
	t.Helper()
	workflow, err := os.ReadFile(filepath.Join("..", "..", "docs", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(workflow)
}

// The examples name the Action so.
const actionRepo, actionTag = "OWNER/gh-wake", "v1.0.0"

// goEnv lets another home's Go use this machine's caches, and no network.
func goEnv(t testing.TB) (env []string) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Error(err)
	}
	for i, value := range strings.Split(strings.TrimSuffix(string(values), "\n"), "\n") {
		env = append(env, names[i]+"="+value)
	}
	return append(env, "GOPROXY=off")
}

// tryAct runs the clone's workflows for an event, with ACTION_SOURCE or else this checkout as the Action.
// Any goroutine may call it.
func (u user) tryAct(event ...string) (output string, code int) {
	root, err := filepath.Abs(cmp.Or(u.getenv("ACTION_SOURCE"), filepath.Join("..", "..")))
	if err != nil {
		return err.Error(), -1
	}
	args := []string{
		"-P", "ubuntu-latest=-self-hosted", "-P", "ubuntu-slim=-self-hosted", "--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		"--local-repository", actionRepo + "@" + cmp.Or(u.getenv("ACTION_COMMIT"), actionTag) + "=" + root, "-s", "GITHUB_TOKEN=github-actions[bot]", "-s", "WAKE_PROJECT_TOKEN=board-reader",
		"--env", "GITHUB_REPOSITORY=acme/app",
	}
	for _, entry := range goEnv(u.t) {
		args = append(args, "--env", entry)
	}
	for _, name := range []string{"GITHUB_API_URL", "GITHUB_GRAPHQL_URL", "GITHUB_SERVER_URL"} {
		args = append(args, "--env", name+"="+u.getenv(name))
	}
	stdout, stderr, code := u.with("ACT_DISABLE_VERSION_CHECK=1", "GH_TOKEN=", "GH_REPO=").try("act", append(event, args...)...)
	return stdout + stderr, code
}

func (u user) act(event ...string) string {
	output, code := u.tryAct(event...)
	if code != 0 {
		u.t.Errorf("act %q exited with %d:\n%s", event, code, output)
	}
	return output
}

func expectIn(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}

func TestActionUnderAct(t *testing.T) {
	testenv.Long(t)
	needAct(t)
	t.Parallel()
	world := defaultWorld(t)
	world.Files[".github/workflows/wake.yml"] = exampleWorkflow(t, "wake-workflow.yml")
	u := newUser(t, world)
	output := u.act("schedule")
	expectIn(t, output, "Built gh-wake", "Woke ada,bo", "| ada | waking |", "Job succeeded")
	if strings.Contains(output, "board-reader") {
		t.Errorf("act's output shows the project token:\n%s", output)
	}
	expect(t, "pulses on the state branch", u.lines(`.[] | .event, .agent`, "log"), "pulse.sent", "ada", "pulse.sent", "bo")

	for _, comment := range []struct {
		body      string
		startsJob bool
	}{{"Thanks!", false}, {"<!-- gh-wake:reply -->\nSee /wake help", false}, {"/wake hold bo 1h", true}} {
		payload, event := fmt.Sprintf(`{"body":%q}`, comment.body), filepath.Join(t.TempDir(), "event.json")
		_, err := request(u.getenv, "owner", "POST", "issues/1/comments", payload)
		if err = errors.Join(err, os.WriteFile(event, []byte(`{"action":"created","comment":`+payload+`}`), 0o600)); err != nil {
			t.Fatal(err)
		}
		if output := u.act("issue_comment", "--eventpath", event); strings.Contains(output, "Job succeeded") != comment.startsJob {
			t.Errorf("%q should start a job: %t; act's output:\n%s", comment.body, comment.startsJob, output)
		}
	}
	expect(t, "holds", u.lines(`.[].agent`, "log", "--event", "hold.set"), "bo")
}
