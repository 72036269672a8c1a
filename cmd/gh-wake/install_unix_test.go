//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
	"github.com/goccy/go-yaml"
)

const hostAsset = "gh-wake_" + actionTag + "_" + runtime.GOOS + "-" + runtime.GOARCH

// releaseStep returns the script of the release workflow's step that has some text.
func releaseStep(t *testing.T, text string) string {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	data, err := os.ReadFile(filepath.Join("..", "..", ".github", "workflows", "release.yml"))
	if err == nil {
		err = yaml.Unmarshal(data, &workflow)
	}
	for _, step := range workflow.Jobs["publish"].Steps {
		if strings.Contains(step.Run, text) {
			return step.Run
		}
	}
	t.Fatalf("the release workflow has no step with %q: %v", text, err)
	return ""
}

// release makes one of a copy of the source, as its maintainer and then its workflow do. It returns the folder above
// assets/, the clone gh-wake/, and bin/ with what go install makes of that.
func release(t *testing.T) string {
	u, out := newUser(t, sandbox.World{}).with(goEnv(t)...), t.TempDir()
	u.dir = t.TempDir()
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".ci", ".gitattributes", "action.yml", "go.mod", "go.sum", "cmd", "ghsource", "handoff", "internal", "wake"} {
		u.run("cp", "-R", filepath.Join(root, name), ".")
	}
	platform, first, clone := runtime.GOOS+"-"+runtime.GOARCH, t.TempDir(), filepath.Join(out, "gh-wake")
	u.with("WAKE_VERSION="+actionTag).run("bash", ".ci/package", first, platform)
	u.run("cp", filepath.Join(first, "checksums.txt"), ".ci")
	for _, args := range [][]string{
		{"init", "-q"}, {"add", "."}, {"commit", "-qm", "Release"}, {"tag", actionTag}, {"clone", "-q", "-c", "core.autocrlf=true", "file://" + u.dir, clone},
	} {
		u.run("git", args...)
	}

	u.dir = clone
	u.with("GOFLAGS=-tags=other", "GOAMD64=v3", "CGO_ENABLED=1").run("bash", ".ci/package", filepath.Join(out, "assets"), platform)
	compares := releaseStep(t, "diff ")
	u.with("RUNNER_TEMP="+out).run("bash", "-ec", compares)
	if _, _, code := u.with("RUNNER_TEMP="+first).try("bash", "-ec", compares); code == 0 {
		t.Error("the workflow would publish without the committed checksums")
	}
	u.with("GOBIN="+filepath.Join(out, "bin"), "CGO_ENABLED=0").run("go", "install", "-trimpath", "-buildvcs=true", "./cmd/gh-wake") // these flags reuse what was just compiled
	return out
}

// publish has the release workflow's own step put the assets on the user's GitHub, and returns the tag's commit.
func (u user) publish(t *testing.T, built string) string {
	needProgram(t, "gh")
	u.run("git", "tag", "-am", "Release", actionTag)
	u.run("git", "push", "-q", "--force", u.getenv("GITHUB_SERVER_URL")+"/"+actionRepo+".git", actionTag)
	u.with("GH_REPO="+actionRepo, "GITHUB_REF_NAME="+actionTag, "RUNNER_TEMP="+built).run("bash", "-ec", releaseStep(t, "gh release create"))
	return strings.TrimSpace(u.run("git", "rev-parse", "HEAD"))
}

// newcomer returns a user with no gh-wake on their PATH, whose repository is not set up.
func newcomer(t *testing.T) user {
	world := defaultWorld(t)
	world.Files, world.Others = map[string]string{"check.sh": "test ! -e broken\n"}, []worldfile.OtherRepo{{Repo: actionRepo}}
	u := newUser(t, world)
	return u.with("PATH=" + strings.Join(slices.DeleteFunc(filepath.SplitList(u.getenv("PATH")), func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, "gh-wake"))
		return err == nil
	}), ":"))
}

// doMainJob sets a repository up, has a confined agent take the first item, and lands its proven work.
func doMainJob(t *testing.T, u user, program ...string) {
	needConfinement(t)
	wake := func(args ...string) string { return u.run(program[0], slices.Concat(program[1:], args)...) }
	private := filepath.Join(u.getenv("HOME"), "diary")
	u.run("touch", private)
	wake("init", "--verify", "sh check.sh", "--commit")
	wake("join", "ada", "--", "sh", "-ec", `if cat "$0"; then exit 1; fi; gh wake version >version; git add .; git commit -qm Work; gh wake submit --title Work`, private)
	expectIn(t, wake("bridge", "--once"), "ada ends backlog acme/app#2 (Cache the avatars): finished")
	expect(t, "the states", strings.Fields(wake("train", "--jq", ".pulls[].state")), "aboard")
	expect(t, "what has landed", strings.Fields(wake("land", "--all", "--jq", ".landed[]")), "acme/app#7")
	u.run("git", "pull", "-q")
	expectIn(t, u.run("cat", "version"), "gh-wake "+actionTag+" (")
}

func TestInstall(t *testing.T) {
	testenv.Long(t)
	needProgram(t, "bash")
	t.Parallel()
	built := release(t)
	// Each way puts the program under the user's home, which a confined agent cannot see.
	copied := func(u user, from, to string) string {
		to = filepath.Join(u.getenv("HOME"), to)
		u.run("mkdir", "-p", filepath.Dir(to))
		u.run("cp", filepath.Join(built, from), to)
		return to
	}

	t.Run("a release's binary", func(t *testing.T) {
		u := newcomer(t)
		doMainJob(t, u, copied(u, "assets/"+hostAsset, hostAsset))
	})

	t.Run("a build that gh links", func(t *testing.T) {
		needProgram(t, "gh")
		u := newcomer(t)
		inClone := u
		inClone.dir = filepath.Dir(copied(u, "bin/gh-wake", "src/gh-wake/gh-wake"))
		inClone.run("gh", "extension", "install", ".")
		doMainJob(t, u, "gh", "wake")
	})

	t.Run("gh extension install, and the Action that init pins", func(t *testing.T) {
		u := newcomer(t)
		commit := u.publish(t, built)
		u.run("gh", "extension", "install", actionRepo)
		doMainJob(t, u, "gh", "wake")
		expectIn(t, u.run("cat", ".github/workflows/wake.yml"), fmt.Sprintf("uses: %s@%s # %s\n", actionRepo, commit, actionTag), "runs-on: ubuntu-slim")

		needAct(t)
		u = u.with("ACTION_SOURCE="+filepath.Join(built, "gh-wake"), "ACTION_COMMIT="+commit)
		expectIn(t, u.act("schedule"), "Downloaded "+hostAsset, "Job succeeded")
	})
}
