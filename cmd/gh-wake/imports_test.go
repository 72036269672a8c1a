package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "example.com/gh-wake/"

// mayImport is the table of docs/architecture.md. A package may also import
// what its imports may.
var mayImport = map[string][]string{
	"wake":                 nil,
	"handoff":              {"wake"},
	"ghsource":             {"wake"},
	"internal/atomicfile":  nil,
	"internal/filelock":    nil,
	"internal/filename":    nil,
	"internal/hostile":     nil,
	"internal/jsonsize":    nil,
	"internal/proc":        nil,
	"internal/secrets":     nil,
	"internal/confine":     {"internal/proc", "internal/hostile"},
	"internal/git":         {"wake", "internal/atomicfile"},
	"internal/channel":     {"wake"},
	"internal/config":      {"wake", "internal/atomicfile", "internal/filelock", "internal/confine"},
	"internal/statebranch": {"internal/git", "internal/filelock", "internal/jsonsize"},
	"internal/engine":      {"handoff", "ghsource", "internal/config", "internal/statebranch"},
	"internal/proof":       {"internal/git", "internal/secrets"},
	"internal/workspace":   {"internal/proof", "internal/proc", "internal/statebranch", "internal/filename", "internal/hostile"},
	"internal/brief":       {"handoff"},
	"internal/harness":     {"internal/brief", "internal/config", "internal/jsonsize"},
	"internal/journal":     {"internal/engine", "internal/harness", "internal/workspace"},
	"internal/turn":        {"internal/journal", "internal/channel"},
	"internal/bridge":      {"internal/turn"},
	"internal/view":        {"handoff"},
	"internal/verbs":       {"internal/turn", "internal/view"},
	"internal/mcp":         {"internal/verbs"},
	"internal/action":      {"internal/bridge", "internal/verbs"},
	"internal/cli":         {"internal/action", "internal/mcp", "internal/sandbox"},
	"internal/sandbox":     {"internal/hostile"},
	"cmd/gh-wake":          {"internal/cli"},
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
	impure       = []string{"os", "net", "syscall", "log", "math/rand", "crypto/rand", "io/fs", "path/filepath"}
)

func TestImportsFollowTheTable(t *testing.T) {
	root, seen := filepath.Join("..", ".."), map[string]bool{}
	err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		from := placeOf(path.Dir(strings.TrimPrefix(filepath.ToSlash(file), "../../")))
		if _, listed := mayImport[from]; !listed {
			t.Errorf("%s is not in the table", from)
		}
		seen[from] = true
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if to, ours := strings.CutPrefix(name, module); ours && placeOf(to) != from && !allowed(from, placeOf(to)) {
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
