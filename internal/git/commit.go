package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Commit is a commit as git stores it.
type Commit struct {
	ID, Tree          string
	Parents           []string
	Author, Committer Person
	Message           string
	Signed            bool
	Headers           string // all of them, as they are stored
}

// Person is an author or a committer. An empty date is now.
type Person struct{ Name, Email, Date string }

// FirstParent is the empty tree for a commit that has none, so that it can always be compared with.
func (c Commit) FirstParent() string {
	if len(c.Parents) == 0 {
		return EmptyTree
	}
	return c.Parents[0]
}

// Commits returns those of a range, parents first. The flags are for rev-list.
func (s Script) Commits(r Range, flags ...string) (commits []Commit) {
	ids := s.List(r, append([]string{"--topo-order", "--reverse"}, flags...)...)
	if len(ids) == 0 {
		return nil
	}
	reader := s.Reader()
	defer reader.Close()
	total := 0
	for _, id := range ids {
		text := reader.Read(id)
		if total += len(text); s.Repo.MaxOutput > 0 && total > s.Repo.MaxOutput {
			s.Fail(ErrOutputCut)
		}
		if s.Err() != nil {
			return nil
		}
		commits = append(commits, parseCommit(id, text))
	}
	return commits
}

func parseCommit(id, text string) Commit {
	commit := Commit{ID: id}
	commit.Headers, commit.Message, _ = strings.Cut(text, "\n\n")
	for line := range strings.SplitSeq(commit.Headers, "\n") {
		// Git counts parents only before the author, and takes the first of any other header.
		switch name, value, _ := strings.Cut(line, " "); {
		case name == "tree" && commit.Tree == "":
			commit.Tree = value
		case name == "parent" && commit.Author == (Person{}):
			commit.Parents = append(commit.Parents, value)
		case name == "author" && commit.Author == (Person{}):
			commit.Author = parsePerson(value)
		case name == "committer" && commit.Committer == (Person{}):
			commit.Committer = parsePerson(value)
		case name == "gpgsig":
			commit.Signed = true
		}
	}
	return commit
}

func parsePerson(text string) Person {
	name, rest, _ := strings.Cut(text, "<")
	email, date, _ := strings.Cut(rest, ">")
	return Person{strings.TrimSpace(name), email, "@" + strings.TrimSpace(date)}
}

func (p Person) env(role string) []string {
	if p == (Person{}) {
		return nil
	}
	prefix := "GIT_" + role
	return []string{prefix + "_NAME=" + p.Name, prefix + "_EMAIL=" + p.Email, prefix + "_DATE=" + p.Date}
}

// WriteCommit stores a commit, signs it if it says Signed, and returns its id. People left out are git's own.
func (s Script) WriteCommit(c Commit) string {
	args := []string{"commit-tree", "--no-gpg-sign"}
	if c.Signed {
		args[1] = "-S"
	}
	for _, parent := range c.Parents {
		args = append(args, "-p", parent)
	}
	as := s.Repo.WithEnv(c.Author.env("AUTHOR")...).WithEnv(c.Committer.env("COMMITTER")...)
	return strings.TrimSpace(s.On(as).Feed(c.Message, append(args, c.Tree)...))
}

// EditTree returns the tree that a step makes of another, in an index of its own.
func (s Script) EditTree(tree string, step func(index Script)) string {
	dir, err := os.MkdirTemp("", "wake-index-")
	s.Fail(err)
	defer func() { _ = os.RemoveAll(dir) }()
	index := s.On(s.Repo.WithEnv("GIT_INDEX_FILE="+filepath.Join(dir, "index")).With("core.splitIndex", "false"))
	index.Run("read-tree", tree)
	step(index)
	return index.Run("write-tree")
}

// Revert returns a tree in which each of the changes is undone.
func (s Script) Revert(tree string, changes []Change) string {
	var records []string
	for _, change := range changes {
		if change.Old == (Entry{}) {
			change.Old = Entry{"0", strings.Repeat("0", len(EmptyTree))}
		}
		records = append(records, change.Old.Mode+" "+change.Old.ID+"\t"+change.Path)
	}
	return s.EditTree(tree, func(index Script) {
		index.Feed(Join(records, "\x00"), "update-index", "-z", "--index-info")
	})
}
