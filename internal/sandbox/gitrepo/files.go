package gitrepo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/lists"
)

const WorkflowFolder = ".github/workflows/"

type TreeEntry struct {
	Path, Name, SHA string
	Kind            string // blob or tree
	Size            int
}

func (e *TreeEntry) IsTree() bool { return e.Kind == "tree" }

// List gives the entry at a path, or with a final slash those inside it.
// It is empty for a path that git refuses, as for one that is missing.
func (g Repo) List(commit, pathspec string, flags ...string) []*TreeEntry {
	out, _ := g.Raw(slices.Concat([]string{"--literal-pathspecs", "ls-tree", "-z", "--long"}, flags,
		[]string{commit, "--", pathspec})...)
	var entries []*TreeEntry
	for line := range strings.SplitSeq(out, "\x00") {
		details, name, _ := strings.Cut(line, "\t")
		if columns := strings.Fields(details); len(columns) == 4 {
			size, _ := strconv.Atoi(columns[3])                      // A tree has "-".
			kind := strings.Replace(columns[1], "commit", "blob", 1) // A submodule shows as a file.
			entries = append(entries, &TreeEntry{name, path.Base(name), columns[2], kind, size})
		}
	}
	return entries
}

// Entry finds a file or folder. The empty name is the root.
func (g Repo) Entry(commit, name string) *TreeEntry {
	if name = strings.Trim(name, "/"); name == "" {
		sha, _ := g.Output("rev-parse", commit+"^{tree}")
		return &TreeEntry{SHA: sha, Kind: "tree"}
	}
	return lists.Find(g.List(commit, name), func(e *TreeEntry) bool { return e.Path == name })
}

func (g Repo) Children(commit, dir string) []*TreeEntry {
	return g.List(commit, cmp.Or(dir, ".")+"/")
}

func (g Repo) Blob(sha string) (string, error) {
	return g.Raw("cat-file", "blob", sha)
}

// DiffStat counts the lines and files that head changes. It is zero if the two share no history.
func (g Repo) DiffStat(base, head string) map[string]int {
	out, _ := g.Output("diff", "--numstat", base+"..."+head)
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

// NewWorkflow names a workflow file that a new commit changes. Contents that some branch has already do not count.
func (g Repo) NewWorkflow(head string) string {
	// It fails for a ref that is deleted, which brings no commit.
	changes, _ := g.Raw("-c", "core.quotePath=false", "log", "--format=", "--raw", "--no-abbrev", "--no-renames",
		"--full-history", "-c", head, "--not", "--all", "--", WorkflowFolder)
	for line := range strings.Lines(changes) {
		details, path, isChange := strings.Cut(strings.TrimSpace(line), "\t")
		if columns := strings.Fields(details); isChange && !g.someBranchHas(path, columns[len(columns)-2]) {
			return path
		}
	}
	return ""
}

func (g Repo) someBranchHas(path, blob string) bool {
	tips, _ := g.Words("for-each-ref", "--format=%(objectname)", BranchPrefix)
	return slices.ContainsFunc(tips, func(tip string) bool {
		entry := g.Entry(tip, path)
		return entry != nil && entry.SHA == blob
	})
}
