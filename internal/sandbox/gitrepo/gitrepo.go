// Package gitrepo runs the real git in the sandbox's bare repositories. It knows nothing of accounts or rules.
package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"example.com/gh-wake/internal/sandbox/lists"
)

// Repo runs git in a bare repository, where no configuration of the user's can reach it.
// The zero value runs it outside of any.
type Repo struct {
	Dir   string
	Env   []string
	stdin []byte
}

// With adds the input and the variables for a run.
func (g Repo) With(stdin []byte, env ...string) Repo {
	return Repo{g.Dir, lists.Union(g.Env, env), stdin}
}

func (g Repo) Raw(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	inherited := lists.Filter(os.Environ(), func(v string) bool {
		return !strings.HasPrefix(v, "GIT_")
	})
	cmd.Env = append(lists.Union(inherited, g.Env),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "LC_ALL=C")
	cmd.Stdin = bytes.NewReader(g.stdin)
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("the sandbox needs git; install it and put it on PATH")
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

func (g Repo) Output(args ...string) (string, error) {
	out, err := g.Raw(args...)
	return strings.TrimSpace(out), err
}

// Words splits the output at white space, as for a list of ids.
func (g Repo) Words(args ...string) ([]string, error) {
	out, err := g.Raw(args...)
	return strings.Fields(out), err
}

// Log gives a text in git's format for each commit.
func (g Repo) Log(format string, args ...string) ([]string, error) {
	out, err := g.Raw(append([]string{"log", "-z", "--format=" + format}, args...)...)
	return lists.Without(strings.Split(out, "\x00"), ""), err
}

func (g Repo) Succeeds(args ...string) bool {
	_, err := g.Raw(args...)
	return err == nil
}

// Create makes the repository from a fast-import stream and returns the
// answers to its get-mark commands.
func (g Repo) Create(stream []byte) ([]string, error) {
	if _, err := g.Output("init", "--quiet", "--bare", "--template=", "--object-format=sha1",
		"--initial-branch="+DefaultBranch); err != nil {
		return nil, err
	}
	return g.With(stream).Words("fast-import", "--quiet")
}

func (g Repo) IsAncestor(ancestor, descendant string) bool {
	return g.Succeeds("merge-base", "--is-ancestor", ancestor, descendant)
}

// Messages lists those of the commits that head has and base lacks, oldest first.
func (g Repo) Messages(base, head string) []string {
	messages, _ := g.Log("%B", "--reverse", base+".."+head) // A new branch has no base.
	return lists.Map(messages, strings.TrimSpace)
}

// MergeTree gives the tree of a merge, or none if the sides conflict.
func (g Repo) MergeTree(base, head string) (tree string, err error) {
	tree, err = g.Output("merge-tree", "--write-tree", "--allow-unrelated-histories", base, head)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("merging needs git 2.38 or later: %w", err)
	}
	return tree, nil
}
