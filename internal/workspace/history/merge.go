package history

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
)

// Merger combines commits without a checkout. The same commits give the same result on every machine.
type Merger struct {
	git.Script
	// By is who makes the new commits, each of which gets its first parent's date.
	By git.Person
}

// Merge returns a commit that has both. If they conflict in some paths, it has conflict markers there.
func (m Merger) Merge(ours, theirs, message string) (commit string, conflicts []string) {
	switch {
	case m.Contains(theirs, ours):
		return theirs, nil
	case m.Contains(ours, theirs):
		return ours, nil
	}
	tree, conflicts := m.mergeTrees(ours, theirs)
	return m.Commit(tree, message, ours, theirs), conflicts
}

func (m Merger) mergeTrees(ours, theirs string) (tree string, conflicts []string) {
	if m.Err() != nil {
		return "", nil
	}
	var out strings.Builder
	err := withoutMergeDrivers(m.Repo).Stream(m.Context(), nil, &out,
		"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	switch records := git.Split(out.String(), "\x00"); {
	case len(records) == 0:
		m.Fail(fmt.Errorf("two commits could not be merged (%w); that needs git 2.38 or later", err))
		return "", nil
	case err != nil && len(records) == 1:
		return records[0], []string{"its folders"}
	default:
		return records[0], slices.Compact(records[1:])
	}
}

// Commit stores a tree with some parents.
func (m Merger) Commit(tree, message string, parents ...string) string {
	by := m.datedLike(parents[0])
	return m.WriteCommit(git.Commit{Tree: tree, Parents: parents, Author: by, Committer: by, Message: message + "\n"})
}

// datedLike returns By with a commit's date.
func (m Merger) datedLike(commit string) git.Person {
	m.By.Date = m.Run("log", "-1", "--format=@%ct +0000", commit)
	return m.By
}

// carry returns the tree of a commit with the changes that lead from one other commit to another.
func (m Merger) carry(onto, from, to string) (tree string, conflicts []string) {
	// Before 2.40, git takes the base of a merge only from the history.
	return m.mergeTrees(m.Commit(onto+"^{tree}", "Ours", from), m.Commit(to+"^{tree}", "Theirs", from))
}

const footingMessage = "Merge what this work stands on"

// Footing merges a base with the heads that some work stands on.
func (m Merger) Footing(base string, heads []string) (commit string, conflicts []string) {
	if len(heads) == 0 {
		return base, nil
	}
	all := append([]string{base}, heads...)
	tops := strings.Fields(m.Run(append([]string{"merge-base", "--independent"}, all...)...))
	for _, head := range all {
		if !slices.Contains(tops, head) {
			continue
		} else if commit == "" {
			commit = head
			continue
		}
		var found []string
		commit, found = m.Merge(commit, head, footingMessage)
		conflicts = append(conflicts, found...)
	}
	return commit, conflicts
}

// Own is a pull request's own work: what its head has beyond the base and the commits of others.
type Own struct {
	Head, Base string
	Foreign    []string
}

// Range returns its commits.
func (o Own) Range() git.Range { return git.Since(o.Head, append([]string{o.Base}, o.Foreign...)...) }

// Start returns the commit from which the own diff leads to the head.
func (m Merger) Start(own Own) string {
	below := m.Boundary(own.Range())
	if len(below) == 0 {
		return own.Head
	}
	start, _ := m.Footing(below[0], below[1:]) // where those conflict, the work has its own way out
	return start
}

// HoldsStale reports whether the head has commits of others that a commit lacks, and that so must not come along.
func (m Merger) HoldsStale(own Own, onto string) bool {
	brought, owned := git.Since(own.Head, onto, own.Base), git.Since(own.Head, list.With(own.Range().Not, onto)...)
	return len(own.Foreign) > 0 && len(m.List(brought)) > len(m.List(owned))
}

// Put returns a merge of a commit with the head that has only the own diff.
func (m Merger) Put(onto string, own Own, message string) (commit string, conflicts []string) {
	if !m.HoldsStale(own, onto) {
		return m.Merge(onto, own.Head, message)
	}
	tree, conflicts := m.carry(onto, m.Start(own), own.Head)
	return m.Commit(tree, message, onto, own.Head), conflicts
}

// Rebase makes the own commits anew on another. If they cannot go one by one, they become one, which has conflict
// markers if even that does not fit. Sign says whether they are signed.
func (m Merger) Rebase(onto string, own Own, sign bool) (head string, conflicts []string) {
	whole, conflicts := m.carry(onto, m.Start(own), own.Head)
	commits := m.Commits(own.Range(), "--no-merges")
	if len(commits) == 0 {
		return onto, nil
	}
	by := m.datedLike(onto)
	head, reached := onto, m.Run("rev-parse", onto+"^{tree}")
	for _, commit := range commits {
		tree, clash := m.carry(head, commit.FirstParent(), commit.ID)
		if len(clash)+len(conflicts) > 0 {
			reached = ""
			break
		} else if tree != reached {
			commit.Tree, commit.Parents, commit.Committer, commit.Signed = tree, []string{head}, by, sign
			head, reached = m.WriteCommit(commit), tree
		}
	}
	// GitHub closes a pull request that is left without a commit.
	if reached == whole && head != onto {
		return head, nil
	}
	return m.WriteCommit(git.Commit{
		Tree: whole, Parents: []string{onto}, Author: commits[0].Author, Committer: by,
		Message: JoinMessages(commits) + "\n", Signed: sign && len(conflicts) == 0,
	}), conflicts
}

// Squash returns the own diff as one commit on its start, which git can pick.
func (m Merger) Squash(own Own) string {
	commits := m.Commits(own.Range(), "--no-merges")
	if len(commits) == 0 {
		return ""
	}
	return m.WriteCommit(git.Commit{
		Tree: own.Head + "^{tree}", Parents: []string{m.Start(own)}, Author: commits[0].Author,
		Committer: commits[0].Committer, Message: JoinMessages(commits) + "\n",
	})
}

// JoinMessages returns the messages of the first hundred commits as one text, with no line end.
func JoinMessages(commits []git.Commit) string {
	messages := list.Map(list.Head(commits, 100), func(c git.Commit) string { return strings.TrimSpace(c.Message) })
	return strings.Join(messages, "\n\n")
}
