package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/internal/view/report"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/spf13/cobra"
)

// A repository that takes longer is shown after the others.
const slowRepo = 5 * time.Second

// Hold and resume are among them, so that what stops everywhere can be undone everywhere.
var coverAllRepos = []string{"status", "report", "watch", "stop", "hold", "resume", "land", "train"}

func declareAllRepos(cmd *cobra.Command) *bool {
	wanted := new(false)
	// The status of a chain or of the service has the same name, but no group.
	if cmd.GroupID != "" && slices.Contains(coverAllRepos, cmd.Name()) {
		cmd.Flags().BoolVar(wanted, "all-repos", false, "cover every repository that this machine has joined")
	}
	return wanted
}

// joinedRepo is a repository that this machine has joined.
type joinedRepo struct {
	Host string     `json:"host"`
	Repo model.Repo `json:"repo"`
	name string     // with its host, unless that is gh's default
}

func (r joinedRepo) site() string { return r.Host + "/" + string(r.Repo) }

// joinedRepos lists those that an agent has joined, or with none named all, in the order of the machine's config.
func joinedRepos(agent model.Name) (repos []joinedRepo, _ error) {
	dirs, err := config.FindDirs()
	if err != nil {
		return nil, err
	}
	machine, err := dirs.Machine()
	if err != nil {
		return nil, err
	}
	usualHost, _ := auth.DefaultHost()
	for _, sub := range machine.Subscriptions {
		repo := joinedRepo{sub.Host, sub.Repo, string(sub.Repo)}
		if !strings.EqualFold(sub.Host, usualHost) {
			repo.name = repo.site()
		}
		known := slices.ContainsFunc(repos, func(r joinedRepo) bool { return strings.EqualFold(r.site(), repo.site()) })
		if !known && (agent == "" || sub.Agent == agent) {
			repos = append(repos, repo)
		}
	}
	switch {
	case len(machine.Subscriptions) == 0:
		return nil, fault.Misused.Errorf("no agent has joined on this machine; run: gh wake join AGENT")
	case len(repos) == 0:
		return nil, fault.Misused.Errorf("%s has joined no repository on this machine; name one with --repo", agent)
	}
	return repos, nil
}

// repoRun is a command's run in one repository, and an entry of the JSON.
type repoRun struct {
	joinedRepo
	Result json.RawMessage `json:"result"`
	Error  *string         `json:"error"`

	out, remarks bytes.Buffer
	err          error
	done         chan struct{}
}

// inAllRepos runs a command in each joined repository. One that fails keeps none of the others from it.
func (a *app) inAllRepos(options any, args []string, run func(*app) error) (err error) {
	_, lands := options.(*landOptions)
	var agent model.Name
	switch {
	case a.confined:
		return fault.Denied.Errorf("a confined turn works only on its own repository; leave out --all-repos")
	case a.repo != "":
		return fault.Misused.Errorf("pass either --repo or --all-repos, not both")
	case lands && (len(args) > 0 || a.given("train")):
		return fault.Misused.Errorf("a pull request or a train belongs to one repository; pass --repo, not --all-repos")
	case len(args) > 0 && !strings.EqualFold(args[0], string(world.Everybody)):
		if agent, err = model.ParseName(args[0]); err != nil {
			return err
		}
	}
	repos, err := joinedRepos(agent)
	if err != nil {
		return err
	}
	runs := list.Map(repos, func(r joinedRepo) *repoRun { return &repoRun{joinedRepo: r, done: make(chan struct{})} })
	switch opts := options.(type) {
	case *watchOptions:
		return a.watchAll(repos)
	case *reportOptions:
		err = a.reportAll(runs, opts.HTML, run)
	case *landOptions:
		if !opts.All && a.Screen.Terminal && !a.format.wanted() {
			a.oneByOne(runs, run)
			break
		}
		err = a.printAll(runs, run)
	default:
		err = a.printAll(runs, run)
	}
	return errors.Join(err, failuresOf(runs))
}

// in returns the app for one repository.
func (a *app) in(repo joinedRepo, screen view.Screen) *app {
	one := *a
	screen.Repo = repo.name
	one.repo, one.Screen, one.Print = repo.site(), screen, one.print
	return &one
}

// oneByOne leaves the terminal to each repository in turn, for a command that asks.
func (a *app) oneByOne(runs []*repoRun, run func(*app) error) {
	for _, r := range runs {
		if a.Ctx.Err() == nil {
			_, _ = fmt.Fprintf(a.Screen.Out, "%s\n", a.Screen.Paint("1")(r.name))
			r.err = run(a.in(r.joinedRepo, a.Screen))
		}
	}
}

// atOnce runs all at the same time, so that a stop waits for no other repository, and shows each when it has ended.
func (a *app) atOnce(runs []*repoRun, run func(*app) error, show func(*repoRun)) {
	for _, r := range runs {
		screen := a.Screen
		screen.Out, screen.Err = &r.out, &syncWriter{to: &r.remarks}
		screen.Terminal, screen.Color = screen.Terminal && !a.format.wanted(), screen.Color && !a.format.wanted()
		one := a.in(r.joinedRepo, screen)
		one.format = format{JSON: a.format.wanted()}
		go func() {
			defer close(r.done)
			r.err = run(one)
		}()
	}
	slowAt, waiting := time.Now().Add(slowRepo), slices.Clone(runs)
	for len(waiting) > 0 {
		stop, next := a.Screen.Busy("Waiting for "+waiting[0].name), -1
		for next < 0 {
			select {
			case <-waiting[0].done:
				next = 0
			case <-time.After(max(time.Until(slowAt), time.Second)):
				next = slices.IndexFunc(waiting, (*repoRun).hasEnded)
			}
		}
		stop()
		r := waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		show(r)
		for line := range strings.Lines(r.remarks.String()) {
			a.Screen.Remark("%s: %s", r.name, view.Screen{Repo: r.name}.Aim(line))
		}
	}
}

func (r *repoRun) hasEnded() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// printAll prints each result under its repository's name, which in a pipe is each line's first column.
func (a *app) printAll(runs []*repoRun, run func(*app) error) error {
	gap := ""
	a.atOnce(runs, run, func(r *repoRun) {
		switch {
		case a.format.wanted():
			if json.Valid(r.out.Bytes()) {
				r.Result = r.out.Bytes()
			}
			if r.err != nil {
				r.Error = new(r.err.Error())
			}
		case r.out.Len() == 0:
		case a.Screen.Terminal:
			_, _ = fmt.Fprintf(a.Screen.Out, "%s%s\n%s", gap, a.Screen.Paint("1")(r.name), &r.out)
			gap = "\n"
		default:
			for line := range strings.Lines(r.out.String()) {
				_, _ = fmt.Fprintf(a.Screen.Out, "%s\t%s", r.name, line)
			}
		}
	})
	return a.PrintLines(runs)
}

// reportAll prints one document, which also says of which repositories it knows nothing.
func (a *app) reportAll(runs []*repoRun, html bool, run func(*app) error) error {
	if a.format.wanted() {
		return a.printAll(runs, run)
	}
	a.atOnce(runs, run, func(*repoRun) {})
	if !slices.ContainsFunc(runs, func(r *repoRun) bool { return r.out.Len() > 0 }) {
		return nil
	}
	parts := list.Map(runs, func(r *repoRun) report.Part {
		return report.Part{Name: r.name, Text: r.out.String(), Failure: r.err}
	})
	if html {
		return report.JoinHTML(a.Screen.Out, parts)
	}
	return report.JoinMarkdown(a.Screen.Out, parts)
}

// failuresOf names the repository of each failure, but says only once what is wrong with the command line.
func failuresOf(runs []*repoRun) error {
	first := runs[0].err
	if len(runs) > 1 && fault.Of(first) == fault.Misused && !slices.ContainsFunc(runs, func(r *repoRun) bool {
		return r.err == nil || r.err.Error() != first.Error()
	}) {
		return first
	}
	var all []error
	for _, r := range runs {
		if status, said := errors.AsType[exitStatus](r.err); said { // it would hide the others' errors
			all = append(all, cmp.Or(fault.Kind(status), fault.Failed).Errorf("%s has failed", r.name))
		} else if r.err != nil {
			all = append(all, fmt.Errorf("%s: %w", r.name, r.err))
		}
	}
	return errors.Join(all...)
}

// syncWriter takes the warnings of reads that run side by side.
type syncWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *syncWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(data)
}
