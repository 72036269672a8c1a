//go:build unix

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestMain(m *testing.M) {
	testscript.Main(testenv.Suite{M: m}, map[string]func(){"gh-wake": func() {
		testenv.EndAfter(10 * time.Minute)
		os.Exit(Main())
	}})
}

// unrunnable lists the commands that the sandbox cannot run. They are only parsed.
var unrunnable = []struct{ pattern, why string }{
	{`^gh wake (service|uninstall)\b`, "it talks to the machine's service manager"},
	{`^gh wake (bridge( --all)?$|watch\b|log .*--follow)`, "it never ends"},
	{`^gh wake join .*--adapter osascript`, "it needs a macOS desktop"},
	{`^gh (extension|attestation|auth|secret|repo create) `, "it needs an account on GitHub"},
	{`^(go |(bash )?\.ci/)`, "it builds or tests this project"},
}

// TestManualSessions runs the shell examples of each section, in their order,
// in a sandbox of its own, and looks for the shown output in the real one.
func TestManualSessions(t *testing.T) {
	testenv.Long(t)
	bin := barePath(t)
	preludes := map[string]string{}
	for _, file := range txtar.Parse([]byte(readText(t, "testdata/manual.txtar"))).Files {
		preludes[file.Name] = string(file.Data)
	}
	world := filepath.Join(t.TempDir(), "world.json")
	if err := os.WriteFile(world, []byte(preludes["world.json"]), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, p := range readManual(t) {
		for _, s := range p.sections {
			typed, shown := s.transcript()
			if typed == "" && len(shown) == 0 {
				continue
			}
			t.Run(filepath.Base(p.path)+"#"+s.anchor, func(t *testing.T) {
				t.Parallel()
				sh := shell{t, []string{"PATH=" + bin, "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GH_FORCE_TTY=200", "GH_PAGER=cat", "GH_TELEMETRY=false", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "GORACE=atexit_sleep_ms=0"}}
				script, runs := sh.vet(typed)
				var output string
				// The help's examples are alternatives, and no session.
				if runs && p.path != referencePage {
					output = sh.run("gh-wake", "sandbox", "--world", world, "--", "bash", "-eo", "pipefail", "-c", preludes[p.path]+script)
				}
				for _, excerpt := range shown {
					if !shows(output, excerpt) {
						t.Errorf("the page shows\n%s\nbut the output is\n%s", excerpt, output)
					}
				}
			})
		}
	}
}

// transcript parts what a section has its reader type from what it says will be printed.
func (s section) transcript() (typed string, shown []string) {
	for _, b := range s.blocks {
		switch b.kind {
		case "sh":
			typed += b.text
		case "text":
			shown = append(shown, b.text)
		case "console":
			shown = append(shown, "")
			for line := range strings.Lines(b.text) {
				if command, is := strings.CutPrefix(line, "$ "); is {
					typed, line = typed+command, "…\n"
				}
				shown[len(shown)-1] += line
			}
		}
	}
	return typed, shown
}

// Times vary, and so do the numbers of pull requests that agents open at once.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z|\d\d:\d\d:\d\d|ended \w+ ago|(fix|conflicts with) \S+#\d+|#\d+ (must give way|has landed)`)

// shows reports whether the output has these whole lines, where a line … stands for any.
func shows(output, excerpt string) bool {
	steady := func(text string) (lines string) {
		for line := range strings.Lines(text) {
			lines += squeeze(varying.ReplaceAllString(line, "~")) + "\n"
		}
		return lines
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(excerpt)), "…\n", `(.*\n)*`)
	return regexp.MustCompile("(?m)^" + pattern).MatchString(steady(output))
}

// barePath returns the examples' whole PATH. Its harness is a stand-in, so
// that no example can start an agent that is installed on this machine.
func barePath(t *testing.T) string {
	bin := t.TempDir()
	for _, name := range []string{"gh-wake", "gh", "git", "bash", "sh", "cat", "curl", "ln", "mkdir"} {
		program, err := exec.LookPath(name)
		if err != nil {
			testenv.Lacking(t, err)
		}
		if err := os.Symlink(program, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(bin, "claude"), []byte("#!/bin/sh\necho 1.0.0\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return bin
}

type shell struct {
	t   *testing.T
	env []string
}

func (sh shell) run(args ...string) string {
	sh.t.Helper()
	ctx, cancel := context.WithTimeout(sh.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = sh.t.TempDir(), sh.env, time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that a sandbox cleans up
	output, err := cmd.CombinedOutput()
	if err != nil {
		sh.t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// vet parses each command, and returns the script without the unrunnable ones.
func (sh shell) vet(typed string) (script string, runs bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(typed), "")
	if err != nil {
		sh.t.Fatal(err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, is := node.(*syntax.CallExpr)
		if !is || len(call.Args) == 0 {
			return true
		}
		args, err := wordsOf(call)
		line := strings.Join(args, " ")
		rule := slices.IndexFunc(unrunnable, func(u struct{ pattern, why string }) bool { return regexp.MustCompile(u.pattern).MatchString(line) })
		if err = errors.Join(err, sh.parse(args, rule >= 0)); err != nil {
			sh.t.Fatalf("%s: %v", line, err)
		}
		if runs = runs || rule < 0; rule >= 0 {
			sh.t.Logf("only parsed, as %s: %s", unrunnable[rule].why, line)
			call.Args = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: ":"}}}}
		}
		return true
	})
	var printed strings.Builder
	if err := syntax.NewPrinter().Print(&printed, file); err != nil {
		sh.t.Fatal(err)
	}
	return printed.String(), runs
}

// wordsOf expands no variable and runs no substitution.
func wordsOf(call *syntax.CallExpr) (args []string, err error) {
	inert := &expand.Config{CmdSubst: func(io.Writer, *syntax.CmdSubst) error { return nil }}
	for _, word := range call.Args {
		arg, wordErr := expand.Literal(inert, word)
		args, err = append(args, arg), errors.Join(err, wordErr)
	}
	if args[0] == "gh-wake" {
		args = append([]string{"gh", "wake"}, args[1:]...)
	}
	return args, err
}

// parse checks a command without running it. Those of other programs need that only if they will not run.
func (sh shell) parse(args []string, unrun bool) error {
	switch line := strings.Join(args, " "); {
	case strings.HasPrefix(line, "gh wake"):
		return parseOurs(args[2:])
	case strings.HasPrefix(line, "go run ./cmd/gh-wake"):
		return parseOurs(args[3:])
	case !unrun:
		return nil
	case args[0] == "gh":
		if usage := strings.Join(args[:3], " "); !strings.Contains(sh.run(append(args, "--help")...), usage) {
			return fmt.Errorf("there is no command %s", usage)
		}
		return nil
	}
	return sh.findInProject(args)
}

func parseOurs(args []string) error {
	a := new(app)
	cmd, err := findCommand(a, args)
	if err != nil {
		return err
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), a.checkFormat())
}

// findInProject looks for the scripts, packages and tests that a command names.
func (sh shell) findInProject(args []string) (err error) {
	var tests string
	for _, arg := range args {
		if path := filepath.Join(projectTop, strings.TrimSuffix(arg, "...")); strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, ".ci/") {
			_, statErr := os.Stat(path)
			err = errors.Join(err, statErr)
			files, _ := filepath.Glob(filepath.Join(path, "*_test.go"))
			for _, file := range files {
				tests += readText(sh.t, file)
			}
		}
	}
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^func ((?:Test|Benchmark)\w+)`).FindAllStringSubmatch(tests, -1) {
		names = append(names, match[1])
	}
	for i, arg := range args[:len(args)-1] {
		if top, _, _ := strings.Cut(args[i+1], "/"); (arg == "-run" || arg == "-bench") && top != "^$" && !slices.ContainsFunc(names, regexp.MustCompile(top).MatchString) {
			err = errors.Join(err, fmt.Errorf("no test matches %s", top))
		}
	}
	return err
}
