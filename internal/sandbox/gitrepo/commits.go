package gitrepo

import (
	"strings"
)

// Commit writes a commit of a tree. Its author and committer are in the Repo's variables.
func (g Repo) Commit(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return g.With([]byte(strings.TrimSpace(message) + "\n")).Output(args...)
}

// Apply gives the tree of onto with the change between two commits, or none if that conflicts.
func (g Repo) Apply(onto, from, to string) (tree string, err error) {
	// Before git 2.40 a merge takes no base of one's choice, so both sides are made children of from.
	sides := []string{onto, to}
	for i, side := range sides {
		if sides[i], err = g.Commit(side+"^{tree}", "side", from); err != nil {
			return "", err
		}
	}
	return g.MergeTree(sides[0], sides[1])
}

// Rebase copies onto base each commit of head that it lacks, with its author and message. Merge commits are left
// out, and so are those that change nothing. It gives no tip if a commit conflicts.
func (g Repo) Rebase(base, head string) (tip string, err error) {
	entries, err := g.Log("%H%n%an%n%ae%n%aI%n%B",
		"--reverse", "--topo-order", "--no-merges", "--cherry-pick", "--right-only", base+"..."+head)
	if err != nil {
		return "", err
	}
	tip, tipTree := base, g.Entry(base, "").SHA
	for _, entry := range entries {
		parts := strings.SplitN(entry, "\n", 5)
		tree, err := g.Apply(tip, parts[0]+"^", parts[0])
		if err != nil || tree == "" {
			return "", err
		} else if tree == tipTree {
			continue
		}
		author := g.With(nil, "GIT_AUTHOR_NAME="+parts[1], "GIT_AUTHOR_EMAIL="+parts[2], "GIT_AUTHOR_DATE="+parts[3])
		if tip, err = author.Commit(tree, parts[4], tip); err != nil {
			return "", err
		}
		tipTree = tree
	}
	return tip, nil
}

// PullHeadsIn lists the heads of pull requests that a commit holds.
func (g Repo) PullHeadsIn(commit string) ([]string, error) {
	return g.Words("for-each-ref", "--merged", commit, "--format=%(objectname)", "refs/pull/")
}
