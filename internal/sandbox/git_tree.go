package sandbox

import (
	"path"
	"strconv"
	"strings"
)

type treeEntry struct {
	path, sha string
	isTree    bool
	size      int
}

func (e *treeEntry) name() string { return path.Base(e.path) }

func (e *treeEntry) gitType() string {
	if e.isTree {
		return "tree"
	}
	return "blob"
}

// list is empty for a path that git refuses, as for one that is missing.
func (b bareRepo) list(commit string, paths ...string) []*treeEntry {
	out, _ := b.run(gitCall{
		args: append([]string{"ls-tree", "-z", "--long", commit, "--"}, paths...),
		env:  []string{"GIT_LITERAL_PATHSPECS=1"},
	})
	var entries []*treeEntry
	for line := range strings.SplitSeq(out, "\x00") {
		details, name, _ := strings.Cut(line, "\t")
		if columns := strings.Fields(details); len(columns) == 4 {
			size, _ := strconv.Atoi(columns[3]) // A tree has "-".
			entries = append(entries, &treeEntry{path: name, sha: columns[2], isTree: columns[1] == "tree", size: size})
		}
	}
	return entries
}

// entry finds a file or folder. The empty name is the root.
func (b bareRepo) entry(commit, name string) *treeEntry {
	if name = strings.Trim(name, "/"); name == "" {
		sha, _ := b.output("rev-parse", commit+"^{tree}")
		return &treeEntry{sha: sha, isTree: true}
	}
	return find(b.list(commit, name), func(e *treeEntry) bool { return e.path == name })
}

func (b bareRepo) children(commit, dir string) []*treeEntry {
	if dir == "" {
		return b.list(commit)
	}
	return b.list(commit, dir+"/")
}

func (b bareRepo) blob(sha string) (string, error) {
	return b.run(gitCall{args: []string{"cat-file", "blob", sha}})
}

type diffStat struct{ additions, deletions, files int }

// diffStat is zero for branches that share no history.
func (b bareRepo) diffStat(p *pull) diffStat {
	out, _ := b.output("diff", "--numstat", p.baseSHA+"..."+p.headSHA)
	var stat diffStat
	for line := range strings.Lines(out) {
		columns := strings.Fields(line)
		added, _ := strconv.Atoi(columns[0]) // A binary file has "-".
		deleted, _ := strconv.Atoi(columns[1])
		stat = diffStat{stat.additions + added, stat.deletions + deleted, stat.files + 1}
	}
	return stat
}
