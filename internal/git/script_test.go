package git

import (
	"errors"
	"strings"
	"testing"
)

var ada = Person{"Ada Lovelace", "ada@example.com", "@1700000000 +0530"}

func newScript(t *testing.T) Script {
	s := Repo{Dir: t.TempDir()}.Script(t.Context())
	s.Fail(InitBare(s.Repo.Dir))
	return s
}

func TestACommitThatIsReadAndWrittenStaysTheSame(t *testing.T) {
	s := newScript(t)
	first := s.WriteCommit(Commit{Tree: EmptyTree, Author: ada, Committer: ada, Message: "First\n"})
	id := s.WriteCommit(Commit{Tree: EmptyTree, Parents: []string{first}, Author: ada, Committer: ada,
		Message: "Subject\r\n\r\nparent nobody\n# no comment\n"})
	commits := s.Commits(Since(id, first, "", strings.Repeat("1", 40)))
	if len(commits) != 1 || s.WriteCommit(commits[0]) != id || !strings.HasPrefix(commits[0].Message, "Subject\r\n") {
		t.Errorf("got %+v, %v", commits, s.Err())
	}
}

func TestAScriptStopsAtItsFirstFailure(t *testing.T) {
	s := newScript(t)
	if s.Works("cat-file", "-e", "missing") || s.Resolve("--all") != "" || s.Err() != nil {
		t.Fatalf("what was only tried has counted: %v", s.Err())
	}
	s.List(Since(strings.Repeat("1", 40)))
	failure, ok := errors.AsType[*Error](s.Err())
	if !ok || failure.Verb != "rev-list" || s.Run("version") != "" || s.Works("version") {
		t.Errorf("it went on after %v", s.Err())
	}
}

func TestOutputAndMissingObjectsAreErrors(t *testing.T) {
	s := newScript(t)
	id := strings.TrimSpace(s.Feed("text\n\n", "hash-object", "-w", "--stdin"))
	limited := s.Repo
	limited.MaxOutput = 3
	if _, err := limited.Run(t.Context(), nil, "cat-file", "blob", id); !errors.Is(err, ErrOutputCut) {
		t.Errorf("too much output: %v", err)
	}
	reader := s.Reader()
	defer reader.Close()
	if got := reader.Read(id); got != "text\n\n" {
		t.Errorf("read %q", got)
	}
	if reader.Read(strings.Repeat("1", 40)); s.Err() == nil {
		t.Error("a missing object was read")
	}
}
