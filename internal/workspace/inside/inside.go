// Package inside does all git work in an agent's repository. For a confined agent it runs
// in a confined process of its own, so nothing that it reports or sends may be trusted.
package inside

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/workspace/ondisk"
)

const (
	// Argument makes this program serve one request.
	Argument = "workspace-step"
	// Limit is how long a step may take.
	Limit = 15 * time.Minute
	// KeptPrefix begins the names of the branches that hold what could not be reconciled.
	KeptPrefix = "kept/"
	// DamagedPrefix begins the names of the folders in .git that hold an earlier, unusable .git.
	DamagedPrefix = "damaged-"

	maxReport = 1 << 20
)

// Step is what a request asks for.
type Step string

const (
	CheckOut Step = "check-out" // put the branch and the files at a commit
	Collect  Step = "collect"   // commit what is left, return to the branch, and send the commits
	Peek     Step = "peek"      // send the same, and change no ref, file or index
	Export   Step = "export"    // send HEAD of a user's own checkout
	Import   Step = "import"    // send the work in an earlier version's worktree
)

// Request is a step, with all that it needs to know.
type Request struct {
	Step     Step
	Dir      string
	Branch   string // empty for a detached head
	OnGitHub bool   // the branch is there
	Confined bool

	Mirror, Remote, Server, Default string
	Borrows                         []string // folders of objects
	Name, Email, Hooks              string
	Exclude                         []string     // patterns that git ignores
	SetupRuns                       ondisk.Spans // what was written then is not committed for the agent

	At    string   // the commit at which it was left
	Base  string   // the base's commit
	Known []string // commits that the receiver has

	To       string   // for CheckOut; if empty, branch and files stay as they are
	Pick     string   // for CheckOut: a commit that is picked up to its conflicts
	Force    bool     // for CheckOut: the files are nobody's work
	Keep     []string // for CheckOut: revisions that each get a branch under KeptPrefix
	Modules  []Module // for CheckOut
	Refspecs []string // for CheckOut: what to fetch from the mirror beside its branches
	LFS      bool     // for CheckOut

	Legacy Legacy // for Import
}

// Module is a submodule whose mirror is lent.
type Module struct{ Name, Path, URL, Mirror string }

// Report is the first line of a step's output. A pack follows it, if Pack says so.
type Report struct {
	Error     string
	Head      string
	Pack      bool
	Pushed    string          // the last commit that this repository pushed to the branch itself
	Published []string        // the commits of submodules that their remotes have
	Refusals  []proof.Refusal // for what was too large to send
	Notes     []string
	Warnings  []string
}

// Main serves a request and exits, if this process was started for that.
func Main() {
	if len(os.Args) != 2 || os.Args[1] != Argument {
		return
	}
	var request Request
	err := json.NewDecoder(os.Stdin).Decode(&request)
	if err == nil {
		err = Serve(context.Background(), request, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	syscall.Exit(0) // in a build with the race detector, os.Exit would wait a second
}

// repo is the agent's repository during one step, with the series of git commands that the step runs in it.
type repo struct {
	Request
	git.Script
	report Report
	out    io.Writer
	sent   bool
}

// Serve does a step, and writes its report and commits.
func Serve(ctx context.Context, request Request, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	r := &repo{Request: request, Script: request.git().Script(ctx), out: out}
	switch r.Step {
	case CheckOut:
		r.withRepair(r.checkOut)
	case Collect:
		r.withRepair(r.collect)
		r.send()
	case Peek:
		r.peek()
		r.send()
	case Export:
		r.export()
		r.send()
	case Import:
		r.Scratch(append(r.Borrows, filepath.Join(r.Legacy.GitDir, "objects")), r.importLegacy)
	default:
		r.Fail(fmt.Errorf("%q is no step of this build; restart the bridge", r.Step))
	}
	if r.sent {
		return r.Err()
	}
	if err := r.Err(); err != nil {
		r.report = Report{Error: err.Error()}
	}
	return json.NewEncoder(out).Encode(r.report)
}

// ReadReport reads a step's report, and leaves the reader at the pack.
func ReadReport(output io.Reader) (report Report, pack io.Reader, err error) {
	reader := bufio.NewReaderSize(output, maxReport)
	line, err := reader.ReadSlice('\n')
	if err != nil || json.Unmarshal(line, &report) != nil {
		return report, nil, errors.New("its answer cannot be read")
	}
	if report.Error != "" {
		return report, nil, errors.New(report.Error)
	}
	return report, reader, nil
}

func (r Request) git() git.Repo {
	return git.Repo{Dir: r.Dir}.
		// A broken .git must not make git look for a repository further up.
		WithEnv("GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Dir), "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0",
			"GIT_DEFAULT_REF_FORMAT=files", "GIT_DEFAULT_HASH=sha1", "GIT_EDITOR=true").
		With("core.fsmonitor", "").With("user.name", r.Name).With("user.email", r.Email).
		With("submodule.recurse", "false").With("commit.gpgSign", "false")
}

func (r *repo) gitPath(name string) string {
	return filepath.Join(r.Dir, ".git", filepath.FromSlash(name))
}

// has, read, remove and write take the name of a file in .git.
func (r *repo) has(name string) bool { return ondisk.Exists(r.gitPath(name)) }

func (r *repo) read(name string) string { return readFile(r.gitPath(name)) }

func (r *repo) remove(names ...string) {
	for _, name := range names {
		r.Fail(os.RemoveAll(r.gitPath(name)))
	}
}

func (r *repo) write(name, text string) {
	r.remove(name)
	r.Fail(os.MkdirAll(filepath.Dir(r.gitPath(name)), 0o755))
	r.Fail(os.WriteFile(r.gitPath(name), []byte(text), 0o644))
}

func (r *repo) ref() string { return "refs/heads/" + r.Branch }

func (r *repo) note(format string, args ...any) {
	r.report.Notes = append(r.report.Notes, fmt.Sprintf(format, args...))
}

// warn tells both the agent and the person.
func (r *repo) warn(format string, args ...any) {
	r.note(format, args...)
	r.report.Warnings = append(r.report.Warnings, fmt.Sprintf(format, args...))
}

// readFile returns nothing for what is no plain file, since reading a named pipe would never end.
func readFile(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > proof.MaxTotal {
		return ""
	}
	text, _ := os.ReadFile(path) // an unreadable file counts as empty
	return string(text)
}
