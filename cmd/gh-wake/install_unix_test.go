//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
	"github.com/goccy/go-yaml"
)

const hostAsset = "gh-wake_" + actionTag + "_" + runtime.GOOS + "-" + runtime.GOARCH

// buildAndForget tags a copy of the source, packages and installs a clone of it, and deletes both.
// It returns the folder above assets/ and bin/.
func buildAndForget(t *testing.T) string {
	u, out, sources := newUser(t, sandbox.World{}).with(goEnv(t)...), t.TempDir(), t.TempDir()
	u.dir = filepath.Join(sources, "origin")
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(u.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".ci", "go.mod", "go.sum", "cmd", "ghsource", "handoff", "internal", "wake"} {
		u.run("cp", "-R", filepath.Join(root, name), ".")
	}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Release"}, {"tag", actionTag}, {"clone", "-q", "file://" + u.dir, "../clone"}} {
		u.run("git", args...)
	}
	u.dir = filepath.Join(sources, "clone")
	u.run("bash", ".ci/package", filepath.Join(out, "assets"), runtime.GOOS+"-"+runtime.GOARCH)
	u.with("GOBIN="+filepath.Join(out, "bin"), "CGO_ENABLED=0").run("go", "install", "-trimpath", "-buildvcs=true", "./cmd/gh-wake") // these flags reuse what was just compiled
	if err := os.RemoveAll(sources); err != nil {
		t.Fatal(err)
	}
	return out
}

// releasedTo returns a user whose GitHub has the assets, published by the release workflow's own last step.
func releasedTo(t *testing.T, world sandbox.World, built string) user {
	needProgram(t, "gh")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	data, err := os.ReadFile(filepath.Join("..", "..", ".github", "workflows", "release.yml"))
	if err == nil {
		err = yaml.Unmarshal(data, &workflow)
	}
	if err != nil {
		t.Fatal(err)
	}
	world.Others = []worldfile.OtherRepo{{Repo: actionRepo}}
	u, steps := newUser(t, world), workflow.Jobs["publish"].Steps
	u.run("git", "push", "-q", "--force", u.getenv("GITHUB_SERVER_URL")+"/"+actionRepo+".git", "HEAD:refs/tags/"+actionTag)
	u.with("GH_REPO="+actionRepo, "GITHUB_REF_NAME="+actionTag, "RUNNER_TEMP="+built).run("bash", "-ec", steps[len(steps)-1].Run)
	return u
}

// doMainJob sets a repository up, and has an agent turn the first item into a pull request.
func doMainJob(t *testing.T, u user, program ...string) {
	wake := func(args ...string) string {
		return u.run(program[0], append(program[1:len(program):len(program)], args...)...)
	}
	expect(t, "version", []string{wake("version")}, "gh-wake "+actionTag+" (state format 2)\n")
	wake("init", "--commit")
	permissions := "workspace"
	if canConfine(t.TempDir()) != nil {
		permissions = "bypass"
	}
	wake("join", "ada", "--permissions", permissions, "--", "agent", "commit")
	wake("bridge", "--once")
	var pulls []struct{ Body string }
	u.get("pulls", &pulls)
	if len(pulls) != 1 || closingReference.FindString(pulls[0].Body) != "Closes #2" {
		t.Errorf("the pull requests are %q", pulls)
	}
}

func TestInstall(t *testing.T) {
	testenv.Long(t)
	needProgram(t, "bash")
	t.Parallel()
	built := buildAndForget(t)
	newWorld := func(t *testing.T) sandbox.World {
		world := defaultWorld(t)
		world.Files = nil
		return world
	}
	withWorkflow := func(t *testing.T) sandbox.World {
		needAct(t)
		world := defaultWorld(t)
		world.Files[".github/workflows/wake.yml"] = exampleWorkflow(t, "wake-workflow.yml")
		return world
	}

	t.Run("a packaged binary", func(t *testing.T) { doMainJob(t, newUser(t, newWorld(t)), filepath.Join(built, "assets", hostAsset)) })
	t.Run("go install", func(t *testing.T) { doMainJob(t, newUser(t, newWorld(t)), filepath.Join(built, "bin", "gh-wake")) })

	t.Run("gh extension install", func(t *testing.T) {
		u := releasedTo(t, newWorld(t), built)
		u.run("gh", "extension", "install", actionRepo)
		doMainJob(t, u, "gh", "wake")
		expectIn(t, u.run("git", "show", "origin/main:.github/workflows/wake.yml"), fmt.Sprintf("uses: %s@%s ", actionRepo, actionTag), "runs-on: ubuntu-slim")
	})

	t.Run("the Action needs no Go", func(t *testing.T) {
		u, noGo := releasedTo(t, withWorkflow(t), built), t.TempDir()
		if err := os.WriteFile(filepath.Join(noGo, "go"), []byte("#!/bin/sh\nexit 127\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		expectIn(t, u.with("PATH="+noGo+":"+u.getenv("PATH")).act("schedule"), "Downloaded "+hostAsset, "Woke ada,bo")
	})

	t.Run("the Action runs no binary that was changed", func(t *testing.T) {
		changed := t.TempDir()
		if err := os.CopyFS(filepath.Join(changed, "assets"), os.DirFS(filepath.Join(built, "assets"))); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(changed, "assets", hostAsset), []byte("#!/bin/sh\necho It ran\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		output, code := releasedTo(t, withWorkflow(t), changed).tryAct("schedule")
		if expectIn(t, output, "does not match the release's checksums.txt"); code == 0 || strings.Contains(output, "It ran") {
			t.Errorf("act exited with %d:\n%s", code, output)
		}
	})
}
