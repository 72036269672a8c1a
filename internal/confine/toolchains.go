package confine

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
)

// toolRoots are the variables that name a toolchain or a version manager, and its usual place in the home.
// Inside, HOME is another folder, so the variable must be set even where the user has not set it.
var toolRoots = []struct{ variable, usual string }{
	{"GOROOT", ""}, {"JAVA_HOME", ""}, {"DOTNET_ROOT", ""}, {"ANDROID_HOME", ""}, {"MAVEN_HOME", ""},
	{"DEVELOPER_DIR", ""}, {"SDKROOT", ""}, {"HOMEBREW_PREFIX", ""}, {"RUNNER_TOOL_CACHE", ""},
	{"RUSTUP_HOME", ".rustup"}, {"NVM_DIR", ".nvm"}, {"VOLTA_HOME", ".volta"}, {"SDKMAN_DIR", ".sdkman"},
	{"PYENV_ROOT", ".pyenv"}, {"RBENV_ROOT", ".rbenv"}, {"NODENV_ROOT", ".nodenv"}, {"GOENV_ROOT", ".goenv"},
	{"ASDF_DIR", ""}, {"ASDF_DATA_DIR", ".asdf"}, {"MISE_DATA_DIR", ".local/share/mise"},
	{"FNM_DIR", ".local/share/fnm"},
}

func (m machine) toolRoot(variable, usual string) string {
	if home := m.home(); usual != "" && home != "" && has(home, usual) {
		return cmp.Or(m.variable(variable), filepath.Join(home, usual))
	}
	return m.variable(variable)
}

// Windows' drives are on WSL's PATH. They are slow to read, and hold the user's Windows home.
var windowsDrive = regexp.MustCompile(`^/mnt/[a-z](/|$)`)

func (p planner) showToolchains() {
	for _, root := range toolRoots {
		if folder := p.toolRoot(root.variable, root.usual); folder != "" {
			p.show(folder, found)
		}
	}
	for _, name := range certificateVariables {
		for _, path := range filepath.SplitList(p.variable(name)) {
			p.show(path, found)
		}
	}
	for _, folder := range p.search {
		if windowsDrive.MatchString(folder) {
			continue
		}
		if to, shown := p.show(folder, found); shown && !p.seen[to.real] {
			p.seen[to.real] = true
			p.showInstall(to.real, found)
			p.showLibraries(to.real)
			p.showLinkedPrograms(to.real, found)
		}
	}
}

// installMarks are what only the root of an installed toolchain has.
var installMarks = []string{
	"pyvenv.cfg", "conda-meta", "lib/node_modules", "pkg/tool", "lib/modules", "lib/rustlib", "lib/ruby", "Cellar",
	"bin/m2.conf", "include/node", "shims",
}

// rootOf returns the folder above one of programs, and whether that may be an install that is still hidden.
func (p planner) rootOf(bin string) (root string, possible bool) {
	root, name := filepath.Dir(bin), filepath.Base(bin)
	return root, (name == "bin" || name == "shims") && p.at(root) < readable && !p.holdsMore(root)
}

// showInstall shows the toolchain that a bin folder is part of.
func (p planner) showInstall(bin string, why origin) {
	root, possible := p.rootOf(bin)
	// A version manager is often a clone. Any other clone is a project of the user's.
	if isManager := has(root, "shims") && has(root, "versions"); !possible || has(root, ".git") && !isManager {
		return
	}
	python, _ := filepath.Glob(filepath.Join(root, "lib", "python3*", "os.py")) // a strange name matches nothing
	if len(python) == 0 && !slices.ContainsFunc(installMarks, func(mark string) bool { return has(root, mark) }) {
		return
	}
	if _, shown := p.show(root, why); shown && has(root, "pyvenv.cfg") {
		p.showProgram(filepath.Join(bin, "python"), found) // a link to the Python that made it
	}
}

// showLibraries shows what the programs in an unknown bin folder are likely to load, unless that is a project's.
func (p planner) showLibraries(bin string) {
	root, possible := p.rootOf(bin)
	if !possible || has(root, ".git") {
		return
	}
	for _, name := range []string{"lib", "lib64", "libexec", "include"} {
		p.show(filepath.Join(root, name), found)
	}
}

// showLinkedPrograms follows the links in a folder such as ~/.local/bin.
func (p planner) showLinkedPrograms(folder string, why origin) {
	to, trusted := p.follow(folder)
	if !trusted || slices.Contains([]string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, to.real) ||
		helper.Within(to.real, "/nix") || p.at(to.real) == writable {
		return
	}
	entries, _ := os.ReadDir(to.real) // then it has no programs either
	for _, entry := range entries {
		path := filepath.Join(to.real, entry.Name())
		if entry.Type()&os.ModeSymlink == 0 {
			continue
		}
		// Most are another name for a program beside them, or for one of the system.
		if target, _ := os.Readlink(path); strings.Contains(target, "/") && !p.inSystem(to.real, target) {
			p.showProgram(path, why)
		}
	}
}

func (p planner) inSystem(folder, target string) bool {
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return helper.Within(target, p.system...) && p.at(target) == readable
}

// showProgram shows a program with its package, its toolchain and its interpreter.
func (p planner) showProgram(name string, why origin) {
	path := p.findProgram(name)
	to, trusted := p.follow(path)
	if !trusted || to.info == nil || !to.info.Mode().IsRegular() || why == found && !helper.IsProgram(to.info) {
		return
	}
	if _, shown := p.show(path, why); !shown || p.seen[to.real] && why == found {
		return
	}
	p.seen[to.real] = true
	if before, _, isPackage := strings.Cut(to.real, "/node_modules/"); isPackage {
		p.show(before+"/node_modules", why)
	}
	p.showInstall(filepath.Dir(to.real), why)
	if interpreter := p.findProgram(interpreterOf(to.real)); interpreter != "" {
		// A virtual environment's Python is a link out of it.
		if bin, trusted := p.follow(filepath.Dir(interpreter)); trusted && !p.seen[bin.real] {
			p.seen[bin.real] = true
			p.showInstall(bin.real, found)
		}
		p.showProgram(interpreter, found)
	}
}

// findProgram returns the path of a program on PATH, or "".
func (p planner) findProgram(name string) string {
	if filepath.IsAbs(name) {
		return name
	} else if name == "" || strings.Contains(name, "/") {
		return ""
	}
	for _, folder := range p.search {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && helper.IsProgram(info) {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// interpreterOf reads a script's first line. It looks past env and its options.
func interpreterOf(script string) string {
	const longestLine = 256
	file, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, longestLine)) // then it is no script
	line, _, _ := strings.Cut(string(start), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	for _, word := range strings.Fields(line) {
		if isScript && filepath.Base(word) != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}
