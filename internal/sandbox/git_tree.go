package sandbox

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
)

type treeEntry struct {
	path, name, sha string
	kind            string // blob or tree
	size            int
}

func (e *treeEntry) isTree() bool { return e.kind == "tree" }

// list gives the entry at a path, or with a final slash those inside it.
// It is empty for a path that git refuses, as for one that is missing.
func (g gitRepo) list(commit, pathspec string) []*treeEntry {
	out, _ := g.raw("--literal-pathspecs", "ls-tree", "-z", "--long", commit, "--", pathspec)
	var entries []*treeEntry
	for line := range strings.SplitSeq(out, "\x00") {
		details, name, _ := strings.Cut(line, "\t")
		if columns := strings.Fields(details); len(columns) == 4 {
			size, _ := strconv.Atoi(columns[3])                      // A tree has "-".
			kind := strings.Replace(columns[1], "commit", "blob", 1) // A submodule shows as a file.
			entries = append(entries, &treeEntry{name, path.Base(name), columns[2], kind, size})
		}
	}
	return entries
}

// entry finds a file or folder. The empty name is the root.
func (g gitRepo) entry(commit, name string) *treeEntry {
	if name = strings.Trim(name, "/"); name == "" {
		sha, _ := g.output("rev-parse", commit+"^{tree}")
		return &treeEntry{sha: sha, kind: "tree"}
	}
	return find(g.list(commit, name), func(e *treeEntry) bool { return e.path == name })
}

func (g gitRepo) children(commit, dir string) []*treeEntry {
	return g.list(commit, cmp.Or(dir, ".")+"/")
}

func (g gitRepo) blob(sha string) (string, error) {
	return g.raw("cat-file", "blob", sha)
}

// diffStat counts the lines and files of a pull request. It is zero for branches that share no history.
func (g gitRepo) diffStat(p *pull) map[string]int {
	out, _ := g.output("diff", "--numstat", p.baseSHA+"..."+p.headSHA)
	stat := map[string]int{}
	for line := range strings.Lines(out) {
		var added, deleted int
		_, _ = fmt.Sscan(line, &added, &deleted) // A binary file has "-".
		stat["additions"] += added
		stat["deletions"] += deleted
		stat["changedFiles"]++
	}
	return stat
}
