package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/history"
	"example.com/gh-wake/internal/workspace/inside"
	"example.com/gh-wake/wake/prose"
)

const (
	// maxStream leaves room beside the files for commits and trees.
	maxStream = proof.MaxTotal + 64<<20
	// maxObject bounds git's memory while it reads a stream. The guard's own limit is lower.
	maxObject = 32 << 20
)

var errTooMuch = fmt.Errorf("it sent over %d MiB", maxStream>>20)

// request describes the workspace to a step.
func (w *Workspace) request(step inside.Step, tips history.Tips) inside.Request {
	mirror, tree := w.store.mirror(), w.tree()
	request := inside.Request{
		Step: step, Dir: w.dir, Branch: w.state.Branch, OnGitHub: tips.Branch != "", Confined: w.side == confined,
		Mirror: mirror.Git.Dir, Remote: w.store.Remote, Server: w.store.Git.Server, Default: mirror.Default(),
		Borrows: []string{filepath.Join(w.record(), "objects"), mirror.Objects()},
		Name:    w.user.Name, Email: w.user.Email, Hooks: w.user.hooks, Exclude: w.copies().Patterns,
		At: w.state.Head, Base: tips.Base, SetupRuns: tree.SetupRuns,
		Known: slices.Concat(tips.All(), w.state.Former, []string{w.state.Head, w.state.Start, tree.At}),
	}
	if step != inside.CheckOut && tree.At != "" {
		request.At, request.Branch = tree.At, tree.Branch
	}
	return request
}

// run does a step, and takes the commits that it sends into the record. If
// they are unfit for that, the report has a refusal in the place of its head.
func (w *Workspace) run(s git.Script, launch Launcher, request inside.Request) inside.Report {
	if s.Err() != nil {
		return inside.Report{}
	}
	output, err := os.OpenFile(filepath.Join(w.folder, "stream"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if s.Fail(err); err != nil {
		return inside.Report{}
	}
	defer func() { _, _ = output.Close(), os.Remove(output.Name()) }()
	limited := &limitedWriter{output, maxStream}
	err = w.launch(s.Context(), launch, request, limited)
	if limited.room < 0 {
		return inside.Report{Refusals: []proof.Refusal{unfit(errTooMuch)}}
	}
	var report inside.Report
	var pack io.Reader
	if err == nil {
		report, pack, err = inside.ReadReport(io.NewSectionReader(output, 0, maxStream))
	}
	if err != nil {
		s.Fail(fmt.Errorf("git failed in the workspace: %w; nothing is lost, and its files are in %s", err, w.dir))
		return inside.Report{}
	}
	if request.Step != inside.CheckOut {
		if err := receive(s, report, pack, request.Known); err != nil {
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

func (w *Workspace) launch(ctx context.Context, launch Launcher, request inside.Request, out io.Writer) error {
	if launch == nil && w.side == confined {
		return errors.New("a confined workspace needs a launcher")
	} else if launch == nil {
		return inside.Serve(ctx, request, out)
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	cmd, err := launch(w.dir, []string{program, inside.Argument})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, inside.Limit+time.Minute)
	defer cancel()
	stderr := git.Buffer{Limit: 2 << 10, Drain: true}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), out, &stderr, time.Second
	if cmd.Env == nil {
		cmd.Env = os.Environ()
	}
	if err := proc.Run(ctx, cmd, filepath.Join(w.folder, "step.lock"), func(proc.Group) {}); err != nil {
		return fmt.Errorf("%w %s", err, prose.OneLine(stderr.String()))
	}
	return nil
}

// receive checks every object as GitHub would, and that the head is whole.
func receive(s git.Script, report inside.Report, pack io.Reader, known []string) error {
	if !git.IsID(report.Head) {
		return errors.New("it named no commit")
	}
	bounded := s.Repo
	bounded.MaxObject, bounded.MaxOutput = maxObject, 2*maxObject
	if report.Pack {
		if err := bounded.Stream(s.Context(), pack, io.Discard, "index-pack", "--stdin", "--strict"); err != nil {
			removePartialPacks(bounded.Dir)
			if failure, ok := errors.AsType[*git.Error](err); ok && failure.Says("No space left") {
				s.Fail(err)
			}
			return err
		}
	}
	if slices.Contains(known, report.Head) {
		return nil
	}
	check := s.On(bounded).Try()
	if check.Run("cat-file", "-t", report.Head) != "commit" {
		return errors.New("it named no commit")
	}
	check.List(git.Since(report.Head, known...), "--objects", "--quiet")
	// A tree that names another many times is small, and yet endless to read.
	check.Run("ls-tree", "-r", "--name-only", report.Head)
	return check.Err()
}

func removePartialPacks(gitDir string) {
	packs := filepath.Join(gitDir, "objects", "pack")
	entries, _ := os.ReadDir(packs) // they only take up room
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "tmp_") {
			_ = os.Remove(filepath.Join(packs, entry.Name()))
		}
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
