// Package testenv holds what the tests of all packages agree on: which of them run, and how the processes that
// they start come to an end. Only tests import it.
package testenv

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// longVariable chooses the long runs: "1" as CI runs them, and "full" at their full size.
const longVariable = "WAKE_TEST_LONG"

// Long skips a test unless the long runs were asked for. Call it in the test function itself,
// where .ci/run looks for it.
func Long(t *testing.T) {
	t.Helper()
	if err := LongWanted(); err != nil {
		t.Skip(err)
	}
}

// LongWanted says how to ask for a long run, unless that was done. Whoever picks a test with -run wants it to run.
func LongWanted() error {
	if os.Getenv(longVariable) == "1" || Full() || flag.Lookup("test.run").Value.String() != "" {
		return nil
	}
	return fmt.Errorf("this is a long run; set %s=1 for all of them, or pick this one with -run", longVariable)
}

// Full reports whether the long runs are to have their full size.
func Full() bool { return os.Getenv(longVariable) == "full" }

// Size returns a benchmark's full size if that was asked for. Its small size only shows that it still works.
func Size[T any](small, full T) T {
	if Full() {
		return full
	}
	return small
}

// Lacking skips a test that this machine cannot run. CI must run them all, so there it fails.
func Lacking(t testing.TB, what any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(what)
	}
	t.Skip(what)
}

// Suite is the tests of a package whose test binary is also started as another program.
type Suite struct{ M *testing.M }

// Run runs the tests only if the binary was called as go test calls it. A call that was meant for a
// stand-in would otherwise run them all again, and each of those could make the same call.
func (s Suite) Run() int {
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "-test.") {
		fmt.Fprintf(os.Stderr, "this test binary has no stand-in for %q; to run its tests, pass -test.v\n", os.Args)
		os.Exit(2)
	}
	return s.M.Run()
}

// EndAfter limits the life of a stand-in's process, since the test that should end it may itself be killed.
func EndAfter(lifetime time.Duration) {
	time.AfterFunc(lifetime, func() { os.Exit(124) }) // the status that timeout(1) gives
}
