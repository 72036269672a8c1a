package confine

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/gh-wake/internal/testenv"
)

type tree = map[string]string

func zipOf(contents tree) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, text := range contents {
		must(io.WriteString(must(archive.Create(name)), text))
	}
	do(archive.Close())
	return packed.String()
}

func tarOf(contents tree) string {
	var packed bytes.Buffer
	squeezed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(squeezed)
	for name, text := range contents {
		do(archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644}))
		must(io.WriteString(archive, text))
	}
	do(archive.Close())
	do(squeezed.Close())
	return packed.String()
}

// A project has one dependency, which a registry serves.
type project struct {
	program, script string
	source, served  tree
}

const registry = "http://registry.example"

var projects = []project{
	{
		program: "go",
		script:  `GOPROXY=` + registry + ` GOSUMDB=off GOFLAGS=-mod=mod CGO_ENABLED=0 go test -vet=off -count=1 -gcflags='all=-N -l' .`,
		source: tree{
			"go.mod":    "module app\ngo 1.20\nrequire example.com/dep v1.0.0\n",
			"a_test.go": `package app; import ("testing"; "example.com/dep"); func TestA(t *testing.T) { t.Log(dep.A, t.TempDir()) }`,
		},
		served: tree{
			"/example.com/dep/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
			"/example.com/dep/@v/v1.0.0.mod":  "module example.com/dep\n",
			"/example.com/dep/@v/v1.0.0.zip":  zipOf(tree{"example.com/dep@v1.0.0/a.go": "package dep; const A = 1"}),
		},
	},
	{
		program: "npm",
		script:  `rm -rf node_modules; npm install --registry ` + registry + ` --no-audit --no-fund --no-update-notifier; npm test`,
		source:  tree{"package.json": `{"dependencies":{"dep":"1.0.0"},"scripts":{"test":"dep"}}`},
		served: tree{
			"/dep": `{"name":"dep","versions":{"1.0.0":{"name":"dep","version":"1.0.0","bin":{"dep":"a.js"},` +
				`"dist":{"tarball":"` + registry + `/dep.tgz"}}}}`,
			"/dep.tgz": tarOf(tree{
				"package/package.json": `{"name":"dep","version":"1.0.0","bin":{"dep":"a.js"}}`,
				"package/a.js":         "#!/usr/bin/env node\nrequire('os').userInfo(); require('child_process').execSync('true')",
			}),
		},
	},
	{
		program: "python3",
		script: `test -d venv || python3 -m venv venv; rm -rf venv/lib/*/site-packages/dep*
			venv/bin/pip install --disable-pip-version-check --trusted-host registry.example -i ` + registry + ` dep
			venv/bin/python -m unittest`,
		source: tree{"test_a.py": "import dep, multiprocessing, unittest\nclass A(unittest.TestCase):\n" +
			"  def test_a(self): multiprocessing.get_context('fork').Lock()\n"},
		served: tree{
			"/dep/": `<!DOCTYPE html><a href="/dep-1.0-py3-none-any.whl">dep-1.0-py3-none-any.whl</a>`,
			"/dep-1.0-py3-none-any.whl": zipOf(tree{
				"dep.py": "", "dep-1.0.dist-info/RECORD": "", "dep-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: dep\nVersion: 1.0\n",
				"dep-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
			}),
		},
	},
}

// serveRegistry plays the user's own proxy, so that a tool gets its packages only by way of the box's.
func (r *rig) serveRegistry(served tree) (downloads *atomic.Int32) {
	downloads = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		text, found := served[request.URL.Path]
		if !found {
			http.NotFound(w, request)
			return
		} else if slices.Contains([]string{".zip", ".tgz", ".whl"}, filepath.Ext(request.URL.Path)) {
			downloads.Add(1)
		}
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = io.WriteString(w, text)
	}))
	r.Cleanup(server.Close)
	r.set("HTTP_PROXY=" + server.URL)
	r.policy.Hosts = []Host{must(ParseHost("registry.example"))}
	return downloads
}

func TestProjectsInstallAndTestWithWarmCaches(t *testing.T) {
	testenv.Long(t)
	buildCache := t.TempDir() // compiling Go's library once is slow enough
	for _, p := range projects {
		t.Run(p.program, func(t *testing.T) {
			onEach(t, mainSystems, func(t *testing.T, r *rig) {
				r.need(p.program)
				if p.program == "npm" {
					r.need("node")
				}
				r.policy.Write, r.policy.Env = append(r.policy.Write, buildCache), []string{"GOCACHE=" + buildCache}
				for name, text := range p.source {
					write(filepath.Join(r.work, name), text)
				}
				downloads := r.serveRegistry(p.served)
				r.sh(r.open(), p.script)
				r.sh(r.open(), p.script)
				if downloads.Load() != 1 {
					t.Errorf("it downloaded its dependency %d times", downloads.Load())
				}
			})
		})
	}
}

func TestAToolchainUnderTheHomeRunsInALoginShell(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		write(r.in("home/.nvm/versions/1/lib/data"), "from the toolchain")
		write(r.in("home/.nvm/versions/1/bin/tool"), "#!/bin/sh\ncat \"$NVM_DIR/versions/1/lib/data\"")
		write(r.in("home/apps/lone"), "#!/bin/sh\necho ' and a link'")
		link(r.in("home/.local/bin/lone"), "../../apps/lone")
		r.onPath(link(r.in("home/current"), ".nvm/versions/1")+"/bin", r.in("home/.local/bin"))
		if output := r.sh(r.open(), `sh -lc 'tool; lone'`); !strings.HasSuffix(output, "from the toolchain and a link\n") {
			t.Errorf("got %q", output)
		}
	})
}
