//go:build linux || darwin

package confine

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/proc"
)

func (r *rig) plan() (view, []string) {
	do(prepareHome(r.machine, r.policy.Home))
	files, search, err := plan(r.machine, r.policy, filepath.Dir(write(r.in("temp/x"), "")))
	do(err)
	return files, search
}

// In the table, "~" is the home and "@" the folder above it. Each file in shown and hidden is made.
func TestWhatShowsOfToolchains(t *testing.T) {
	const script = "#!/bin/sh"
	type list = []string
	type pairs = map[string]string
	for _, c := range []struct {
		name                               string
		path, programs, hide, read, system list
		env                                list
		files, links                       pairs
		shown, hidden                      list
	}{
		{name: "cargo's programs but not its token", path: list{"~/.cargo/bin"},
			shown: list{"~/.cargo/bin/cargo", "~/.rustup/toolchains/x"}, hidden: list{"~/.cargo/credentials.toml", "~/.cargo/lib/x"}},
		{name: "never ~/.local, even if it looks like an install", path: list{"~/.local/bin"},
			shown: list{"~/.local/bin/x"}, hidden: list{"~/.local/share/app/token", "~/.local/lib/node_modules/x", "~/.local/x"}},
		{name: "never the home or a mere parent", path: list{"~", "@", "~/.local", "~/.config", "~/.ssh", "/", "/tmp"},
			hidden: list{"~/notes", "@/notes", "~/.local/x", "~/.config/x", "~/.ssh/id"}},
		{name: "~/bin makes no install of the home", path: list{"~/bin"},
			shown: list{"~/bin/x"}, hidden: list{"~/lib/node_modules/x", "~/notes"}},
		{name: "a link to the home", path: list{"~/tools"}, links: pairs{"~/tools": "."}, hidden: list{"~/notes"}},
		{name: "a toolchain's root", path: list{"~/sdk/go1/bin"},
			shown: list{"~/sdk/go1/bin/go", "~/sdk/go1/pkg/tool/compile", "~/sdk/go1/src/a.go"}, hidden: list{"~/sdk/other"}},
		{name: "GOPATH is no toolchain", path: list{"~/go/bin"},
			shown: list{"~/go/bin/x"}, hidden: list{"~/go/pkg/mod/private", "~/go/src/private"}},
		{name: "an unknown tool's libraries", path: list{"~/tool/bin"},
			shown: list{"~/tool/bin/x", "~/tool/lib/x.so"}, hidden: list{"~/tool/config"}},
		{name: "a project's bin", path: list{"~/app/bin"},
			shown: list{"~/app/bin/x"}, hidden: list{"~/app/.git/config", "~/app/.env", "~/app/lib/private.rb", "~/app/pyvenv.cfg"}},
		{name: "version managers", env: list{"PYENV_ROOT=@/py", "GOROOT=~/golang", "NVM_DIR=~"},
			shown: list{"@/py/versions/x", "~/golang/VERSION", "~/.local/share/mise/installs/x"}, hidden: list{"~/notes"}},
		{name: "a version manager that no variable names", path: list{"@/env/shims"},
			shown: list{"@/env/shims/x", "@/env/.git/HEAD", "@/env/versions/x", "@/env/libexec/x"}},
		{name: "a linked program with its virtual environment and Python", path: list{"~/.local/bin"},
			links: pairs{"~/.local/bin/tool": "../share/pipx/tool/bin/tool", "~/.local/share/pipx/tool/bin/python": "~/py/bin/python3",
				"~/.local/bin/text": "../../notes"},
			files:  pairs{"~/.local/share/pipx/tool/bin/tool": script, "~/py/bin/python3": script},
			shown:  list{"~/.local/share/pipx/tool/pyvenv.cfg", "~/py/lib/python3.12/os.py"},
			hidden: list{"~/.local/share/pipx/other", "~/notes"}},
		{name: "an npm package with its tree and interpreter", programs: list{"~/cli/node_modules/.bin/cli"},
			links: pairs{"~/cli/node_modules/.bin/cli": "../cli/main.js"},
			files: pairs{"~/cli/node_modules/cli/main.js": "#!/usr/bin/env -S ~/js/node --flag\r\n", "~/js/node": script},
			shown: list{"~/cli/node_modules/other/index.js", "~/js/node"}, hidden: list{"~/cli/.npmrc", "~/js/other"}},
		{name: "a lone script, also in a hidden folder", programs: list{"~/app/bin/agent"}, hide: list{"~/app"},
			files: pairs{"~/app/bin/agent": script}, shown: list{"~/app/bin/agent"}, hidden: list{"~/app/bin/other", "~/app/lib/x"}},
		{name: "a folder is no program", programs: list{"~/app"}, hidden: list{"~/app/x"}},
		{name: "certificates", env: list{"NODE_EXTRA_CA_CERTS=~/certs/ca.pem", "SSL_CERT_DIR=~"},
			shown: list{"~/certs/ca.pem"}, hidden: list{"~/certs/key.pem"}},
		{name: "Hide beats PATH, above and below", path: list{"~/a/bin", "~/b"}, hide: list{"~/a", "~/b/state"},
			shown: list{"~/b/x"}, hidden: list{"~/a/bin/x", "~/b/state/x"}},
		{name: "a home in a system folder", system: list{"@"}, path: list{"~/bin"}, hide: list{"@/state", "~"},
			shown: list{"@/tool", "~/bin/x"}, hidden: list{"~/notes", "@/state/x"}},
		{name: "Read beats Hide", hide: list{"~/a", "~/b"}, read: list{"~/a/objects", "~/b", "~/none"},
			shown: list{"~/a/objects/x", "~/b/x"}, hidden: list{"~/a/config"}},
		{name: "credentials in a folder that is read", read: list{"~/.config"},
			shown: list{"~/.config/tool/x"}, hidden: list{"~/.config/gh/hosts.yml"}},
		{name: "a loop of links", path: list{"~/loop"}, links: pairs{"~/loop": "loop"}, hidden: list{"~/notes"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			one := strings.NewReplacer("~", r.home, "@", r.root).Replace
			all := func(texts list) (full list) {
				for _, text := range texts {
					full = append(full, one(text))
				}
				return full
			}
			for path, text := range c.files {
				write(one(path), one(text))
			}
			for _, path := range all(slices.Concat(c.shown, c.hidden)) {
				if !has(path, "") {
					write(path, "x")
				}
			}
			for path, target := range c.links {
				link(one(path), one(target))
			}
			r.onPath(all(c.path)...)
			r.set(all(c.env)...)
			r.system = append(all(c.system), r.system...)
			r.policy.Programs, r.policy.Read, r.policy.Hide = all(c.programs), all(c.read), append(r.policy.Hide, all(c.hide)...)
			files, _ := r.plan()
			for _, path := range slices.Concat(c.shown, c.hidden) {
				if want := slices.Contains(c.shown, path); files.shows(one(path)) != want {
					t.Errorf("%s should show: %v", path, want)
				}
			}
		})
	}
}

func TestAClosedHomeInASystemFolderKeepsItsToolchains(t *testing.T) {
	r := newRig(t)
	tool, notes := write(r.in("home/bin/tool"), "x"), write(r.in("home/notes"), "x")
	r.system, r.secrets = append([]string{r.root}, r.system...), secretsIn(r.root, 1)
	r.onPath(filepath.Dir(tool))
	if files, _ := r.plan(); !slices.Contains(r.secrets, r.home) || !files.shows(tool) || files.shows(notes) {
		t.Errorf("got %v", files.rules)
	}
}

func TestPATHHasOnlyFoldersThatShow(t *testing.T) {
	r := newRig(t)
	write(r.in("home/bin/x"), "x")
	t.Chdir(r.home)
	r.set("PATH=:.:bin:" + r.home + ":/usr/bin")
	r.policy.Path = []string{filepath.Dir(write(r.in("verbs/x"), "x"))}
	if files, search := r.plan(); files.shows(r.in("home/bin/x")) || !slices.Equal(search, []string{r.in("verbs"), "/usr/bin"}) {
		t.Errorf("PATH is %v", search)
	}
}

// An old bubblewrap follows links while it makes mount points, and so could be led to write outside.
func TestNoMountLiesBelowAWritableFolder(t *testing.T) {
	r := newRig(t)
	inWork := func(name string) []string { return []string{filepath.Dir(write(r.work+"/"+name+"/x", "x"))} }
	r.policy.Read, r.policy.Hide, r.policy.Path = inWork("read"), inWork("hide"), inWork("path")
	r.policy.Write = slices.Concat(inWork("write"), []string{link(r.in("a"), r.work+"/write"), link(r.in("z"), r.work)})
	r.onPath(inWork("bin")...)
	files, _ := r.plan()
	args := mounts(files)
	if slices.ContainsFunc(args, func(arg string) bool { return helper.Within(arg, r.work+"/") }) ||
		!strings.Contains(strings.Join(args, " "), "--bind "+r.work+" "+r.work) {
		t.Errorf("got %q", args)
	}
}

func TestTheEnvironmentIsAShortList(t *testing.T) {
	r := newRig(t)
	write(r.in("home/.rustup/x"), "x")
	r.set("LC_TIME=de", "TZ=UTC", "SSL_CERT_FILE=/etc/ca.pem", "GOPROXY=https://goproxy.example/v1,direct",
		"PIP_INDEX_URL=https://ada:pw@pypi.example", "NPM_CONFIG_REGISTRY=https://npm.example/aB3dE6gH9jK2mN5pQ/",
		"UV_INDEX_URL=https://pypi.example/?key=1", "GOCACHE=/real", "SSH_AUTH_SOCK=/agent", "AWS_SECRET_ACCESS_KEY=x",
		"HTTPS_PROXY=http://ada:pw@proxy.example", "XDG_CONFIG_HOME="+r.home+"/.config", "GITHUB_TOKEN=a-token-of-the-user", "GH_TOKEN=ada")
	r.policy.Env = []string{"TZ=CET", "gh_token=x", "GH_ENTERPRISE_TOKEN=x", "COPY=Bearer a-token-of-the-user", "WAKE_AGENT=ada",
		"COPILOT_GITHUB_TOKEN=a-token-for-the-model"}
	files, search := r.plan()
	env := r.withoutTokens(environment(r.machine, r.policy, files, "/temp", search))
	for name, want := range map[string]string{
		"LC_TIME": "de", "TZ": "CET", "SSL_CERT_FILE": "/etc/ca.pem", "GOPROXY": "https://goproxy.example/v1,direct",
		"HOME": r.policy.Home, "XDG_CONFIG_HOME": r.policy.Home + "/.config", "TMPDIR": "/temp", "RUSTUP_HOME": r.in("home/.rustup"),
		"WAKE_AGENT": "ada", "COPILOT_GITHUB_TOKEN": "a-token-for-the-model",
		"PIP_INDEX_URL": "", "NPM_CONFIG_REGISTRY": "", "UV_INDEX_URL": "", "GOCACHE": "", "SSH_AUTH_SOCK": "", "NVM_DIR": "",
		"AWS_SECRET_ACCESS_KEY": "", "HTTPS_PROXY": "", "GITHUB_TOKEN": "", "GH_TOKEN": "", "gh_token": "", "GH_ENTERPRISE_TOKEN": "", "COPY": "",
	} {
		if got := proc.Lookup(env, name); got != want {
			t.Errorf("%s is %q, not %q", name, got, want)
		}
	}
}
