//go:build unix

package action

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/gh-wake/internal/testenv"
)

func TestTheActionRunsOnlyWhatItsOwnSourceVouchesFor(t *testing.T) {
	for _, program := range []string{"bash", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Lacking(t, err)
		}
	}
	type files = map[string]string
	const asset = "gh-wake_v1.2.3_linux-amd64"
	release := func(binary string) files {
		return files{asset: binary, "checksums.txt": fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(binary)), asset)}
	}
	for name, row := range map[string]struct {
		edits, served files // the edits come after the release
		arch, want    string
	}{
		"the release's source":           {nil, release("released"), "X64", "released"},
		"a later change to a test":       {files{"wake/a_test.go": ""}, release("released"), "X64", "released"},
		"a later change to the code":     {files{"wake/a.go": "later"}, release("released"), "X64", "built"},
		"no release yet":                 {files{".ci/checksums.txt": ""}, release("released"), "X64", "built"},
		"no download":                    {nil, nil, "X64", "built"},
		"another platform":               {nil, release("released"), "ARM64", "built"},
		"a binary and its sum, replaced": {nil, release("replaced"), "X64", ""},
	} {
		t.Run(name, func(t *testing.T) {
			source, runner := t.TempDir(), t.TempDir()
			write := func(all files) {
				for name, text := range all {
					path := filepath.Join(source, name)
					_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write reports it
					if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
						t.Fatal(err)
					}
				}
			}
			tree := files{
				"go.mod": "", "go.sum": "", "cmd/a.go": "", "ghsource/a.go": "", "handoff/a.go": "", "wake/a.go": "",
				"bin/go": "#!/bin/sh\nuntil [ $1 = -o ]; do shift; done; mkdir -p ${2%/*}; printf built >$2\n",
			}
			for _, name := range []string{".ci/source-sum", "internal/action/install.sh"} {
				script, _ := os.ReadFile(filepath.Join("..", "..", name))
				tree[name] = string(script)
			}
			write(tree)
			sum, err := exec.Command("bash", filepath.Join(source, ".ci", "source-sum")).Output()
			if err != nil {
				t.Fatal(err)
			}
			write(files{".ci/checksums.txt": "# source " + string(sum) + release("released")["checksums.txt"]})
			write(row.edits)

			served := fstest.MapFS{}
			for name, text := range row.served {
				served["acme/gh-wake/releases/download/v1.2.3/"+name] = &fstest.MapFile{Data: []byte(text)}
			}
			server := httptest.NewServer(http.FileServerFS(served))
			defer server.Close()
			cmd := exec.Command("bash", filepath.Join(source, "internal", "action", "install.sh"))
			cmd.Env = []string{
				"PATH=" + filepath.Join(source, "bin") + ":" + os.Getenv("PATH"), "RUNNER_OS=Linux", "RUNNER_ARCH=" + row.arch,
				"RUNNER_TEMP=" + runner, "RUNNER_TOOL_CACHE=" + runner, "GITHUB_OUTPUT=" + filepath.Join(runner, "output"),
				"GITHUB_SERVER_URL=" + server.URL, "ACTION_REPOSITORY=acme/gh-wake",
			}
			said, err := cmd.CombinedOutput()
			output, _ := os.ReadFile(filepath.Join(runner, "output"))
			binary, _ := os.ReadFile(strings.TrimSpace(strings.TrimPrefix(string(output), "binary=")))
			refused := err != nil && strings.Contains(string(said), "does not match")
			if string(binary) != row.want || refused != (row.want == "") {
				t.Errorf("it would run %q, want %q (%v):\n%s", binary, row.want, err, said)
			}
		})
	}
}
