package main

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "example.com/gh-wake/"

// mayImport says what each package may import. A package may also import
// what its imports may.
var mayImport = map[string][]string{
	"wake":                 nil,
	"handoff":              {"wake"},
	"ghsource":             {"wake", "internal/pause"},
	"internal/atomicfile":  nil,
	"internal/filelock":    nil,
	"internal/filename":    nil,
	"internal/hostile":     nil,
	"internal/jsonsize":    nil,
	"internal/pause":       nil,
	"internal/proc":        nil,
	"internal/secrets":     nil,
	"internal/testenv":     nil,
	"internal/confine":     {"internal/proc", "internal/hostile"},
	"internal/git":         {"wake", "internal/atomicfile"},
	"internal/channel":     {"wake"},
	"internal/config":      {"wake", "internal/atomicfile", "internal/filelock", "internal/confine"},
	"internal/statebranch": {"internal/git", "internal/filelock", "internal/jsonsize", "internal/pause"},
	"internal/engine":      {"handoff", "ghsource", "internal/config", "internal/statebranch"},
	"internal/proof":       {"internal/git", "internal/secrets"},
	"internal/workspace":   {"internal/proof", "internal/proc", "internal/statebranch", "internal/filename", "internal/hostile"},
	"internal/brief":       {"handoff"},
	"internal/harness":     {"internal/brief", "internal/config", "internal/jsonsize", "internal/pause", "internal/secrets"},
	"internal/journal":     {"internal/engine", "internal/harness", "internal/workspace"},
	"internal/verify":      {"internal/workspace", "internal/confine"},
	"internal/turn":        {"internal/journal", "internal/verify", "internal/channel"},
	"internal/bridge":      {"internal/turn"},
	"internal/view":        {"handoff"},
	"internal/verbs":       {"internal/turn", "internal/view"},
	"internal/mcp":         {"internal/verbs"},
	"internal/action":      {"internal/bridge", "internal/verbs"},
	"internal/cli":         {"internal/action", "internal/mcp", "internal/sandbox"},
	"internal/sandbox":     {"internal/hostile"},
	"cmd/gh-wake":          {"internal/cli"},
}

// inside orders the packages of one place, of which "." is the place's own. Each may import only those before it.
var inside = map[string][]string{
	"wake": {
		"list", "fault", "times", "prose", "model", "markdown", "release", "rollup", "workflow", "suite",
		"world", "stack", "evidence", "backlog", "signals", "work", "train", "waits", "schedule", "night",
		"ledger", "handover", "material", "publish", "chain", "landing", "jobs", "turns", "upkeep", "deal", "explain", ".",
	},
	"internal/bridge":    {"awake", ".", "service"},
	"internal/cli":       {"setup", "join", "doctor", "demo", "."},
	"internal/confine":   {"helper", "proxy", "."},
	"internal/sandbox":   {"lists", "gitrepo", "worldfile", "hub", "wire", "githttp", "rest", "graphql", "."},
	"internal/view":      {".", "live", "morning", "report"},
	"internal/workspace": {"lfs", "ondisk", "mirror", "history", "inside", "."},
	"internal/harness": {
		".", "acp", "antigravity", "claude", "codex", "copilot", "exec", "gemini", "opencode",
		"osascript", "webhook", "catalog", "home", "session", "hooks",
	},
}

// These change the state, which from outside only a command may do.
var writers = []string{"wake/ledger", "wake/handover", "wake/publish", "wake/turns"}

// rankOf returns a package's position in its place, and -1 if it is not listed.
func rankOf(pkg string) int {
	place := placeOf(pkg)
	if pkg == place && inside[place] == nil {
		return 0
	}
	return slices.Index(inside[place], cmp.Or(strings.TrimPrefix(strings.TrimPrefix(pkg, place), "/"), "."))
}

func mayUse(from, to string) bool {
	if placeOf(from) == placeOf(to) {
		return rankOf(to) < rankOf(from)
	}
	return allowed(placeOf(from), placeOf(to)) && !slices.Contains(writers, to)
}

// placeOf counts a package's subpackages as part of it.
func placeOf(pkg string) string {
	for dir := pkg; dir != "."; dir = path.Dir(dir) {
		if _, listed := mayImport[dir]; listed {
			return dir
		}
	}
	return pkg
}

func allowed(from, to string) bool {
	return slices.ContainsFunc(mayImport[from], func(next string) bool { return next == to || allowed(next, to) })
}

// The rules and the prompt are pure: no I/O, clock or randomness.
var (
	purePackages = []string{"wake", "handoff", "internal/brief"}
	clock        = regexp.MustCompile(`\btime\.(Now|Since|Until|Sleep|After|Local)\b`)
	impure       = []string{"os", "net", "syscall", "log", "math/rand", "crypto/rand", "io/fs", "path/filepath"}
)

func TestImportsFollowTheTable(t *testing.T) {
	root, seen := filepath.Join("..", ".."), map[string]bool{}
	err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		pkg := path.Dir(strings.TrimPrefix(filepath.ToSlash(file), "../../"))
		from := placeOf(pkg)
		if _, listed := mayImport[from]; !listed || rankOf(pkg) < 0 {
			t.Errorf("%s is in no table; add it to mayImport or to inside", pkg)
		}
		seen[from] = true
		source, _ := os.ReadFile(file) // the parser tells if it is empty
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if call := clock.Find(source); call != nil && slices.Contains(purePackages, from) {
			t.Errorf("%s must be pure, but calls %s", file, call)
		}
		for _, spec := range parsed.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if to, ours := strings.CutPrefix(name, module); ours && !mayUse(pkg, to) {
				t.Errorf("%s may not import %s", file, to)
			}
			if slices.Contains(purePackages, from) && slices.ContainsFunc(impure, func(p string) bool { return name == p || strings.HasPrefix(name, p+"/") }) {
				t.Errorf("%s must be pure, but imports %s", file, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(seen) != len(mayImport) {
		t.Errorf("found %d packages, but the table has %d", len(seen), len(mayImport))
	}
}

// Only these may write RFC 3339, as they write for programs. A text for a person uses times.Until or a times.Clock.
var writeForPrograms = []string{
	"wake/times/clock.go", "ghsource/once.go", "internal/brief/sections.go", "internal/cli/demo/agent.go",
	"internal/view/report/json.go", "internal/view/view.go",
}

func TestNoMessageFormatsATimeByItself(t *testing.T) {
	err := fs.WalkDir(os.DirFS(filepath.Join("..", "..")), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") ||
			strings.HasPrefix(file, "internal/sandbox/") || slices.Contains(writeForPrograms, file) {
			return err
		}
		source, err := os.ReadFile(filepath.Join("..", "..", file))
		if strings.Contains(string(source), "Format(time.RFC3339") {
			t.Errorf("%s writes a time that no view can put into its reader's zone; use times.Until", file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
