package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	zeroSHA      = "0000000000000000000000000000000000000000"
	branchPrefix = "refs/heads/"
)

func branchRef(name string) string { return branchPrefix + name }
func tagRef(name string) string    { return "refs/tags/" + name }
func pullRef(number int) string    { return fmt.Sprintf("refs/pull/%d/head", number) }

// gitRepo runs git in a bare repository, where no configuration of the user's can reach it.
// The zero value runs it outside of any.
type gitRepo struct {
	dir   string
	env   []string
	stdin []byte
}

// with adds the input and the variables for a run.
func (g gitRepo) with(stdin []byte, env ...string) gitRepo {
	return gitRepo{g.dir, union(g.env, env), stdin}
}

func (g gitRepo) raw(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	inherited := filter(os.Environ(), func(v string) bool { return !hasAnyPrefix(v, "GIT_", "HTTP_", "CONTENT_") })
	cmd.Env = append(union(inherited, g.env), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "LC_ALL=C")
	cmd.Stdin = bytes.NewReader(g.stdin)
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("the sandbox needs git; install it and put it on PATH")
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

func (g gitRepo) output(args ...string) (string, error) {
	out, err := g.raw(args...)
	return strings.TrimSpace(out), err
}

func (g gitRepo) succeeds(args ...string) bool {
	_, err := g.raw(args...)
	return err == nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// create makes the repository from a fast-import stream and returns the
// answers to its get-mark commands.
func (g gitRepo) create(stream []byte) ([]string, error) {
	if _, err := g.output("init", "--quiet", "--bare", "--template=", "--object-format=sha1",
		"--initial-branch="+defaultBranch); err != nil {
		return nil, err
	}
	out, err := g.with(stream).raw("fast-import", "--quiet")
	return strings.Fields(out), err
}

func (g gitRepo) isAncestor(ancestor, descendant string) bool {
	return g.succeeds("merge-base", "--is-ancestor", ancestor, descendant)
}

// move fails if the ref is not where the update expects it.
func (g gitRepo) move(u refUpdate) bool { return g.succeeds("update-ref", u.ref, u.after, u.before) }

// messages lists those of the commits that head has and base lacks, oldest first.
func (g gitRepo) messages(base, head string) []string {
	out, _ := g.output("log", "--reverse", "-z", "--format=%B", base+".."+head) // A new branch has no base.
	return convert(without(strings.Split(out, "\x00"), ""), strings.TrimSpace)
}

type mergePair struct{ base, head string }

// mergeTree gives the tree of a merge, or none if the sides conflict.
func (g gitRepo) mergeTree(pair mergePair) (tree string, err error) {
	tree, err = g.output("merge-tree", "--write-tree", "--allow-unrelated-histories", pair.base, pair.head)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("merging needs git 2.38 or later: %w", err)
	}
	return tree, nil
}

// gitIdentity makes the act the author and the committer of a commit.
func (by act) gitIdentity() (env []string) {
	for _, prefix := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		env = append(env, prefix+"NAME="+by.actor.restLogin(), prefix+"EMAIL="+emailOf(by.actor),
			prefix+"DATE="+by.at.Format(time.RFC3339))
	}
	return env
}

func (r *repository) readRefs() error {
	out, err := r.git.output("for-each-ref", "--format=%(refname) %(objectname)")
	if err != nil {
		return err
	}
	r.refs = map[string]string{}
	for line := range strings.Lines(out) {
		ref, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.refs[ref] = sha
	}
	return nil
}

// branch is the commit of a branch, or empty.
func (r *repository) branch(name string) string { return r.refs[branchRef(name)] }

// commit finds a commit by branch, tag or id. It is nil if there is none.
func (r *repository) commit(name string) *commit {
	name = cmp.Or(r.refs[name], r.refs["refs/"+name], r.branch(name), r.refs[tagRef(name)], name)
	if known := r.commits[name]; known != nil || !validRefName(name) {
		return known
	}
	out, err := r.git.output("log", "-1", "--format=%H %ct %B", name+"^{commit}", "--")
	parts := strings.SplitN(out+" ", " ", 3)
	if err != nil || len(parts) < 3 {
		return nil
	}
	seconds, _ := strconv.ParseInt(parts[1], 10, 64)
	c := &commit{sha: parts[0], committedAt: time.Unix(seconds, 0).UTC(), message: strings.TrimSpace(parts[2])}
	r.commits[c.sha] = c
	return c
}
