//go:build unix

package sandbox

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"
)

func runScript(t *testing.T, script string) (exitCode int, output string) {
	t.Helper()
	var out lockedBuffer
	exitCode, err := Run(t.Context(), Options{World: DefaultWorld()}, Command{Args: []string{"sh", "-ec", script}, Stdout: &out, Stderr: &out})
	must(t, err)
	return exitCode, out.String()
}

func TestRunIsolatesTheCommandAndCleansUp(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for _, name := range []string{"GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "WAKE_AGENT", "GIT_DIR"} {
		t.Setenv(name, "inherited")
	}
	code, out := runScript(t, `cat README.md; command -v gh-wake; env; git push origin HEAD:new; exit 3`)
	wantText(t, out, "# app", "/bin/gh-wake", "GH_TOKEN=owner", "GITHUB_API_URL=http://127.0.0.1:", "[new branch]")
	left, err := os.ReadDir(temp)
	must(t, err)
	if leaked := strings.Contains(out, "=inherited"); code != 3 || leaked || len(left) > 0 {
		t.Errorf("exit code %d, inherited variables: %t, left behind: %v", code, leaked, left)
	}
}

func TestRunLetsGHFindTheBranch(t *testing.T) {
	needProgram(t, "gh")
	_, out := runScript(t, `git switch -c work; git commit --allow-empty -m Work; git push -u origin work
		gh pr create --fill; gh wake -test.list=TestRunLetsGH`)
	wantText(t, out, "/pull/6", "TestRunLetsGHFindTheBranch")
}

// onOutput calls itself when the command prints.
type onOutput func()

func (f onOutput) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestRunStopsTheCommand(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, tc := range []struct {
		name string
		stop onOutput
		want syscall.Signal
	}{
		{"a signal is passed on", func() { _ = syscall.Kill(os.Getpid(), syscall.SIGHUP) }, syscall.SIGHUP},
		{"cancelling terminates", onOutput(cancel), syscall.SIGTERM},
	} {
		code, err := Run(ctx, Options{}, Command{Args: []string{"sh", "-c", "echo ready; exec sleep 30"}, Stdout: tc.stop})
		if err != nil || code != 128+int(tc.want) {
			t.Errorf("%s: exit code %d, %v", tc.name, code, err)
		}
	}
}

func TestRunNamesAMissingProgram(t *testing.T) {
	if _, err := Run(t.Context(), Options{}, Command{Args: []string{"no-such-program"}}); err == nil || !strings.Contains(err.Error(), `cannot run "no-such-program"`) {
		t.Errorf("got %v", err)
	}
}

func TestRunGivesAnEmptyHomeAndKeepsToolchains(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("RUSTUP_HOME", "")
	must(t, os.Mkdir(home+"/.rustup", 0o700))
	_, out := runScript(t, `cd; echo "holds [$(ls -A)] and $RUSTUP_HOME"`)
	wantText(t, out, "holds [] and "+home+"/.rustup")
}
