package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "hang" {
		EndAfter(time.Millisecond)
		time.Sleep(time.Minute)
		return
	}
	Suite{m}.Run()
}

func TestWhatACallOfTheTestBinaryDoes(t *testing.T) {
	if os.Getenv("PROBE") != "" {
		t.Fatal("a child has started the whole suite")
	}
	const probe = "-test.v -test.skip=TestWhat"
	for _, c := range []struct {
		env, args, says string
		status          int
	}{
		{"", "", "no stand-in", 2},
		{"", "bridge --once", "no stand-in", 2},
		{"", "hang", "", 124},
		{"", probe, "set WAKE_TEST_LONG=1", 0},
		{"", "-test.v -test.run=TestProbe", "--- SKIP: TestProbe/lacking", 0},
		{"WAKE_TEST_LONG=1", probe, "--- SKIP: TestProbe/lacking", 0},
		{"WAKE_TEST_LONG=full CI=true", probe, "--- FAIL: TestProbe/lacking", 1},
	} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(c.args)...)
		cmd.Env = strings.Fields("PROBE=1 GORACE=atexit_sleep_ms=0 " + c.env)
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(output), c.says) {
			t.Errorf("%s %s: want status %d and %q, got %v:\n%s", c.env, c.args, c.status, c.says, err, output)
		}
	}
}

func TestProbe(t *testing.T) {
	if os.Getenv("PROBE") == "" {
		t.Skip("it runs only as the child of another test")
	}
	Long(t)
	t.Run("lacking", func(t *testing.T) { Lacking(t, "a program") })
}
