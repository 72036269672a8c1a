//go:build unix

package workspace

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/internal/workspace/lfs"
)

// newGitHub is a hub on the stand-in for GitHub, whose machines sign in as a login.
func newGitHub(t *testing.T, login string, rulesets ...worldfile.Ruleset) (*hub, *sandbox.Server) {
	t.Parallel()
	server, err := sandbox.Start(sandbox.Options{World: sandbox.World{
		Repo: "acme/app", Private: true, Viewer: "pat", Rulesets: rulesets,
		Files: map[string]string{"README": "README\n", ".gitattributes": "*.bin filter=lfs -text\n"},
		Users: []worldfile.User{
			{Login: "pat", Role: "admin"}, {Login: "reader", Role: "read"}, {Login: "ada", Role: "write", Scopes: []string{"repo"}},
		},
	}})
	must(t, err)
	t.Cleanup(func() { _ = server.Close() })
	return &hub{t: t, remote: server.URL() + "/acme/app.git",
		git: git.Repo{Server: server.URL(), Token: func() (string, error) { return login, nil }}}, server
}

func fault(t *testing.T, server *sandbox.Server, body string) {
	response, err := http.Post(server.URL()+"/_sandbox/fault", "application/json", strings.NewReader(body))
	must(t, err)
	must(t, response.Body.Close())
	equal(t, "the fault was set", response.StatusCode < 300, true)
}

func TestARefusedPushIsSorted(t *testing.T) {
	for _, test := range []struct {
		login, file string
		rules       []worldfile.Ruleset
		want        Reason
	}{
		{"reader", "a", nil, Denied},
		{"ada", "a", []worldfile.Ruleset{{Branches: []string{"wake/*"}, Rules: []string{"creation"}}}, Ruleset},
		{"ada", ".github/workflows/ci.yml", nil, WorkflowPermission},
	} {
		t.Run(string(test.want), func(t *testing.T) {
			h, _ := newGitHub(t, test.login, test.rules...)
			u := begin(t, h.machine(), item)
			u.run(`commit "$0"`, test.file)
			verdict, opts := u.verdict(), options
			opts.Rules = proof.Rules{Allowed: verdict.Protected}
			_, err := u.Push(t.Context(), u.launch, u.take(), opts)
			if failure, ok := errors.AsType[*PushError](err); !ok || failure.Reason != test.want || failure.Fault != FaultSetup {
				t.Fatalf("got %v", err)
			}
			if _, err := u.Save(t.Context(), u.take(), proof.Verdict{}, opts); (err == nil) != (test.want != Denied) {
				t.Errorf("saving it instead: %v", err)
			}
		})
	}
}

func TestAPushWhoseAnswerIsLostIsSafeToRepeat(t *testing.T) {
	h, server := newGitHub(t, "ada")
	u := begin(t, h.machine(), item)
	u.run(`commit a`)
	work := u.take()
	fault(t, server, `{"match":"git-receive-pack$","status":502,"after":true,"count":1}`)
	_, err := u.Push(t.Context(), u.launch, work, options)
	if failure, ok := errors.AsType[*PushError](err); !ok || failure.Fault != FaultNone {
		t.Fatalf("got %v", err)
	}
	head, err := u.Push(t.Context(), u.launch, work, options)
	must(t, err)
	equal(t, "head", head, work.Head)
	equal(t, "the token is on disk", shell(t, u.store.Folder, `grep -rl "$0" . || true`, git.BasicAuth("ada")), "")
}

func TestLFSFilesComeInAndGoOut(t *testing.T) {
	testenv.Long(t)
	need(t, lfs.Installed(), "git-lfs")
	h, _ := newGitHub(t, "ada")
	u := begin(t, h.machine(), item)
	u.run(`head -c 11000000 /dev/zero > large.bin; commit small.bin`)
	u.saveWork()

	other := begin(t, h.machine(), item)
	equal(t, "a saved file", other.run(`wc -c < large.bin | tr -d ' '`), "11000000")
	other.run(`commit new.bin`)
	other.publish()
	u = u.next()
	equal(t, "a pushed file", u.run(`cat new.bin; git status --short`), "new.bin")
	equal(t, "warnings", strings.Join(u.prepared.Warnings, ""), "")
	equal(t, "kept at uninstall", len(Unpushed(t.Context(), u.store.Folder)), 0)

	u.run(`commit key.bin "$0"; commit lost.bin; rm lost.bin; git update-index --assume-unchanged lost.bin
		echo other > "$(grep -rl lost.bin .git/lfs/objects)"`, awsKey)
	says(t, refusals(u.verdict()), `"key.bin", line 1`, `"lost.bin"`)
}

var pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 9"

func TestAnLFSFileThatTheServerLacksStaysAPointer(t *testing.T) {
	need(t, lfs.Installed(), "git-lfs")
	h := newHub(t)
	h.run(`commit a.bin "$0"; commit .gitattributes '*.bin filter=lfs'; git push -q`, pointer)
	u := begin(t, h.machine(), item)
	says(t, u.prepared.Warnings, "only pointers")
	equal(t, "the file", u.run(`cat a.bin; git status --short; commit b`), pointer)
	u.publish()
}

func TestAMissingGitLFSIsNamedAndStopsNothing(t *testing.T) {
	h, bin := newSerialHub(t), tempDir(t)
	h.run(`commit a.bin "$0"; commit .gitattributes '*.bin filter=lfs'; git push -q`, pointer)
	for _, name := range []string{"git", "sh", "cat", "mkdir", "dirname"} {
		program, err := exec.LookPath(name)
		must(t, errors.Join(err, os.Symlink(program, filepath.Join(bin, name))))
	}
	settings := filepath.Join(bin, "gitconfig")
	must(t, os.WriteFile(settings, []byte("[filter \"lfs\"]\nprocess = git-lfs filter-process\nrequired = true\n"), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	t.Setenv("PATH", bin)
	u := begin(t, h.machine(), Spec{Branch: branch})
	says(t, u.prepared.Warnings, "git-lfs")
	says(t, u.prepared.Notes, "git-lfs")
	equal(t, "the file", u.run(`cat a.bin; commit b`), pointer)
	u.publish()
}
