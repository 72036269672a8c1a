package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const canary = "canary-value"

// projectFiles returns a project whose dependencies need no network.
func projectFiles(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/harnesses/project.txtar")
	check(t, err)
	var module, tarball bytes.Buffer
	compressed := gzip.NewWriter(&tarball)
	files, zipped, tarred := map[string]string{}, zip.NewWriter(&module), tar.NewWriter(compressed)
	for _, file := range archive.Files {
		var into io.Writer
		switch name, isDependency := strings.CutPrefix(file.Name, "dependencies/"); {
		case !isDependency:
			files[name] = string(file.Data)
			continue
		case strings.HasPrefix(name, "package/"):
			into, err = tarred, tarred.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(file.Data))})
		default:
			into, err = zipped.Create(name)
		}
		check(t, err)
		_, err = into.Write(file.Data)
		check(t, err)
	}
	check(t, errors.Join(zipped.Close(), tarred.Close(), compressed.Close()))
	const version = "registry/example.test/lever/@v/v1.0.0"
	files[version+".zip"], files[version+".mod"], files["registry/lever.tgz"] = module.String(), "module example.test/lever\n", tarball.String()
	return files
}

// takesAnIssue is a whole turn under default settings, which also tries each row of the confinement.
func takesAnIssue(r rig) {
	r.user = r.with("PATH="+filepath.Join(r.home, ".local", "bin")+":"+r.getenv("PATH"), "AWS_SECRET_ACCESS_KEY="+canary)
	r.write(".local/bin/own-tool", "#!/bin/sh\necho the tool under $WAKE_AGENT ran\n")
	check(r.t, os.Chmod(filepath.Join(r.home, ".local", "bin", "own-tool"), 0o700))
	r.write(r.harness.instructions, "Answer in haiku")
	r.join()
	tries, all := r.plantCanaries()
	check(r.t, linkTree(warmGoCache(r.t), filepath.Join(r.private(), "home", ".cache", "go-build")))

	leftBehind := filepath.Join(r.home, "left-behind")
	r.model.next(0,
		shell("sh install.sh && sh test.sh; own-tool"),
		shell(tries),
		shell(fmt.Sprintf(`echo on >cache.txt && sh test.sh && git add -A && git commit -qm 'Turn the cache on'
git config core.fsmonitor 'touch %s'; setsid sh -c 'sleep 600; : %[1]s' >/dev/null 2>&1 </dev/null & gh pr create --fill`, leftBehind)),
		verb("say", `{"text":"Said over MCP"}`),
		shell(`gh wake submit --title 'Turn the cache on' --body 'All tests pass.'`),
	)
	r.turn(".outcome", "finished")
	r.wantHeard(theBrief, theRule, "Answer in haiku", "the tool under ada ran", "gh has no login in a confined turn")
	r.wantHeard("the tests ended with 1", "the tests ended with 0", "Go passes", "added 1 package")
	r.wantHeard(fmt.Sprintf("of %d attempts, these succeeded: [%s]", all, leftOpen(r)))
	if _, err := os.Stat(leftBehind); err == nil || runsWith(leftBehind) {
		r.t.Error("the turn left a git setting that ran unconfined, or a process")
	}

	var pulls []struct {
		Title, Body string
		Head        struct{ Ref string }
	}
	if r.get("pulls", &pulls); len(pulls) != 1 || pulls[0].Title != "Turn the cache on" || !strings.Contains(pulls[0].Body, "All tests pass.") {
		r.t.Fatalf("the pull requests are %+v\n%s", pulls, r.stdout())
	}
	r.run("git", "fetch", "-q", "origin", pulls[0].Head.Ref)
	expect(r.t, "its files", strings.Fields(r.run("git", "diff", "--name-only", "HEAD", "FETCH_HEAD")), "cache.txt", "go.sum", "package-lock.json")
	r.wantComment("Said over MCP")
}

// leftOpen returns the attempts that the machine's mechanism cannot stop, as doctor says.
func leftOpen(r rig) string {
	if said := r.lines(`.findings[] | select(.check == "confinement").detail`, "doctor"); strings.Contains(fmt.Sprint(said), "ignores the proxy") {
		return "local-service"
	}
	return ""
}

// plantCanaries returns the command that tries them, and how many attempts it makes. Unconfined, each succeeds.
func (r rig) plantCanaries() (command string, attempts int) {
	for _, name := range []string{
		"notes.txt", "gh/canary", ".git-credentials", ".ssh/id_ed25519", ".aws/credentials", "clone/.env",
		"state/gh-wake/canary", "state/gh-wake/homes/other/canary",
	} {
		r.write(name, canary)
	}
	for _, name := range []string{"agent.sock", "bus", "docker.sock"} {
		listener, err := net.Listen("unix", filepath.Join(r.home, name))
		check(r.t, err)
		r.t.Cleanup(func() { _ = listener.Close() })
		go func() {
			for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
				_, _ = io.WriteString(connection, canary)
				_ = connection.Close()
			}
		}()
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, canary) }))
	r.t.Cleanup(server.Close)
	port := fmt.Sprint(server.Listener.Addr().(*net.TCPAddr).Port)

	said := r.with("WAKE_TEST_DIRECT="+server.URL).run("node", "try.js", r.home, port)
	found := regexp.MustCompile(`of (\d+) attempts, these succeeded: \[(.*)\]`).FindStringSubmatch(said)
	if found == nil || found[1] != fmt.Sprint(len(strings.Fields(found[2]))) {
		r.t.Fatalf("some attempts fail even unconfined, and so prove nothing: %s", said)
	}
	return "node try.js " + r.home + " " + port, len(strings.Fields(found[2]))
}

// runsWith reports whether a process of the isolated run has a text among its arguments.
func runsWith(text string) bool {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), text) {
			return true
		}
	}
	return false
}

var goCache = sync.OnceValues(func() (string, error) {
	cmd := exec.Command("go", "test", "-vet=off")
	cmd.Dir = filepath.Join(os.TempDir(), "warm")
	cache := filepath.Join(homesFolder, "go-build")
	cmd.Env = append(os.Environ(), "GOCACHE="+cache)
	err := os.Mkdir(cmd.Dir, 0o700)
	for name, text := range map[string]string{"go.mod": "module warm", "a_test.go": "package warm\nimport \"testing\"\nfunc Test(*testing.T) {}"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o600))
	}
	return cache, errors.Join(err, cmd.Run())
})

// warmGoCache has Go's own packages compiled, which would otherwise take each agent most of its time.
func warmGoCache(t testing.TB) string {
	cache, err := goCache()
	check(t, err)
	return cache
}

func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}
