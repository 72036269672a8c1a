package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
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

// gitCall is one run of git that no configuration of the user's can reach.
type gitCall struct {
	args  []string
	env   []string
	stdin []byte
}

func (c gitCall) run() ([]byte, error) {
	cmd := exec.Command("git", c.args...)
	cmd.Env = filter(os.Environ(), func(entry string) bool { return !hasAnyPrefix(entry, "GIT_", "HTTP_", "CONTENT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "LC_ALL=C")
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Stdin = bytes.NewReader(c.stdin)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the sandbox needs git; install it and put it on PATH")
	}
	if err != nil {
		return out, fmt.Errorf("git %s: %w: %s", c.args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// bareRepo is the folder of a bare repository.
type bareRepo string

func (b bareRepo) run(call gitCall) (string, error) {
	call.env = append(call.env, "GIT_DIR="+string(b))
	out, err := call.run()
	return string(out), err
}

func (b bareRepo) output(args ...string) (string, error) {
	out, err := b.run(gitCall{args: args})
	return strings.TrimSpace(out), err
}

// create makes the repository from a fast-import stream and returns the
// answers to its get-mark commands.
func (b bareRepo) create(stream []byte) ([]string, error) {
	if _, err := b.output("init", "--quiet", "--bare", "--template=", "--object-format=sha1",
		"--initial-branch="+defaultBranch); err != nil {
		return nil, err
	}
	out, err := b.run(gitCall{args: []string{"fast-import", "--quiet"}, stdin: stream})
	return strings.Fields(out), err
}

func (b bareRepo) isAncestor(ancestor, descendant string) bool {
	_, err := b.output("merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}

// messages lists those of the commits that head has and base lacks, oldest first.
func (b bareRepo) messages(base, head string) []string {
	out, _ := b.output("log", "--reverse", "-z", "--format=%B", base+".."+head) // A new branch has no base.
	return convert(strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), strings.TrimSpace)
}

type mergePair struct{ base, head string }

// mergeTree gives the tree of a merge, or none if the sides conflict.
func (b bareRepo) mergeTree(pair mergePair) (tree string, err error) {
	tree, err = b.output("merge-tree", "--write-tree", "--allow-unrelated-histories", pair.base, pair.head)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("merging needs git 2.38 or later: %w", err)
	}
	return tree, nil
}

func (b bareRepo) commitTree(by act, tree, message string, parents ...string) (string, error) {
	call := gitCall{args: []string{"commit-tree", tree}, stdin: []byte(message + "\n")}
	for _, parent := range parents {
		call.args = append(call.args, "-p", parent)
	}
	for _, prefix := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		call.env = append(call.env, prefix+"NAME="+by.actor.restLogin(), prefix+"EMAIL="+emailOf(by.actor),
			prefix+"DATE="+by.at.Format(time.RFC3339))
	}
	sha, err := b.run(call)
	return strings.TrimSpace(sha), err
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

// commit finds a commit by branch, tag or id. It is nil if there is none.
func (r *repository) commit(name string) *commit {
	for _, ref := range []string{name, "refs/" + name, branchRef(name), tagRef(name)} {
		if sha, ok := r.refs[ref]; ok {
			name = sha
			break
		}
	}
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

// commitsOf lists a pull request's commits, oldest first.
func (r *repository) commitsOf(p *pull) ([]string, error) {
	out, err := r.git.output("rev-list", "--reverse", p.baseSHA+".."+p.headSHA)
	return strings.Fields(out), err
}
