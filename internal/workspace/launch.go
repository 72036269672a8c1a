package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/wake/prose"
)

const (
	// maxStream leaves room beside the files for commits and trees.
	maxStream = proof.MaxTotal + 64<<20
	// maxObject bounds git's memory while it reads a stream. The guard's own limit is lower.
	maxObject = 32 << 20
)

var (
	errTooMuch  = fmt.Errorf("it sent over %d MiB", maxStream>>20)
	errNoCommit = errors.New("it named no commit")
)

// request describes the workspace to a step.
func (op *operation) request(step inside.Step) inside.Request {
	mirror, tree := op.store.mirror(), op.tree()
	request := inside.Request{
		Step: step, Dir: op.dir, Branch: op.state.Branch, OnGitHub: op.tips.Branch != "", Confined: op.side == confined,
		Mirror: mirror.Git.Dir, Remote: op.store.Remote, Server: op.store.Git.Server, Default: mirror.Default(),
		Borrows: []string{filepath.Join(op.record(), "objects"), mirror.Objects()},
		Name:    op.user.Name, Email: op.user.Email, Hooks: op.user.hooks, Exclude: op.copies().Patterns,
		At: op.state.Head, Base: op.tips.Base, SetupRuns: tree.SetupRuns,
		Known: slices.Concat(op.tips.All(), op.state.Former, []string{op.state.Head, op.state.Start, tree.At}),
	}
	if step != inside.CheckOut && tree.At != "" {
		request.At, request.Branch = tree.At, tree.Branch
	}
	return request
}

// run does a step, and takes the commits that it sends into the record. If
// they are unfit for that, the report has a refusal in the place of its head.
func (op *operation) run(request inside.Request) (report inside.Report) {
	if op.Err() != nil {
		return report
	}
	output, err := os.OpenFile(filepath.Join(op.folder, "stream"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if op.Fail(err); err != nil {
		return report
	}
	defer func() { _, _ = output.Close(), os.Remove(output.Name()) }()
	limited := &limitedWriter{output, maxStream}
	err = op.launch(request, limited)
	if limited.room < 0 {
		return inside.Report{Refusals: []proof.Refusal{unfit(errTooMuch)}}
	}
	var pack io.Reader
	if err == nil {
		report, pack, err = inside.ReadReport(io.NewSectionReader(output, 0, maxStream))
	}
	if err != nil {
		op.Fail(fmt.Errorf("git failed in the workspace: %w; nothing is lost, and its files are in %s", err, op.dir))
		return inside.Report{}
	}
	if request.Step != inside.CheckOut {
		if err := op.receive(report, pack, request.Known); err != nil {
			report.Head, report.Refusals = "", append(report.Refusals, unfit(err))
		}
	}
	return report
}

func unfit(cause error) proof.Refusal {
	return proof.Refusal{Kind: proof.Malformed,
		Cause: fmt.Sprintf("cannot be taken out of the workspace (%.300s)", cause),
		Cure:  "make the commits again with plain git, from the files; git fsck names a damaged one"}
}

func (op *operation) launch(request inside.Request, out io.Writer) error {
	if op.launcher == nil && op.side == confined {
		return errors.New("a confined workspace needs a launcher")
	} else if op.launcher == nil {
		return inside.Serve(op.Context(), request, out)
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	cmd, err := op.launcher(op.dir, []string{program, inside.Argument})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(op.Context(), inside.Limit+time.Minute)
	defer cancel()
	stderr := git.Buffer{Limit: 2 << 10, Drain: true}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), out, &stderr, time.Second
	if cmd.Env == nil {
		cmd.Env = os.Environ()
	}
	if err := proc.Run(ctx, cmd, filepath.Join(op.folder, "step.lock"), nil); err != nil {
		return fmt.Errorf("%w %s", err, prose.OneLine(stderr.String()))
	}
	return nil
}

// receive checks every object as GitHub would, and that the head is whole.
func (op *operation) receive(report inside.Report, pack io.Reader, known []string) error {
	if !git.IsID(report.Head) {
		return errNoCommit
	}
	bounded := op.Repo
	bounded.MaxObject, bounded.MaxOutput = maxObject, 2*maxObject
	if report.Pack {
		if err := bounded.Stream(op.Context(), pack, io.Discard, "index-pack", "--stdin", "--strict"); err != nil {
			removePartialPacks(bounded.Dir)
			if git.Said(err, "No space left") {
				op.Fail(err)
			}
			return err
		}
	}
	if slices.Contains(known, report.Head) {
		return nil
	}
	check := op.On(bounded).Try()
	if check.Run("cat-file", "-t", report.Head) != "commit" {
		return errNoCommit
	}
	check.List(git.Since(report.Head, known...), "--objects", "--quiet")
	// A tree that names another many times is small, and yet endless to read.
	check.Run("ls-tree", "-r", "--name-only", report.Head)
	return check.Err()
}

func removePartialPacks(gitDir string) {
	packs := filepath.Join(gitDir, "objects", "pack")
	partial, _ := fs.Glob(os.DirFS(packs), "tmp_*") // they only take up room
	for _, name := range partial {
		_ = os.Remove(filepath.Join(packs, name))
	}
}

type limitedWriter struct {
	to   io.Writer
	room int
}

func (l *limitedWriter) Write(data []byte) (int, error) {
	if l.room -= len(data); l.room < 0 {
		return 0, errTooMuch
	}
	return l.to.Write(data)
}
