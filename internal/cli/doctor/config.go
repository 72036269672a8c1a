package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
)

var configName = regexp.MustCompile(`(?i)^\.?(?:gh-)?wake\.ya?ml$`)

func (x *exam) config(ctx context.Context) {
	if !x.online() {
		x.localConfig(nil, false)
		return
	}
	published, readErr := x.source.File(ctx, config.RepoPath)
	err := readErr
	if err == nil {
		x.settings, err = config.ParseRepo(published)
	}
	switch {
	case err != nil:
		x.fail(err)
		x.settings, _ = config.ParseRepo(nil) // the defaults always parse
		x.noConfig = true
	case published == nil:
		x.pass("%s has no %s, so the defaults apply", x.home.Repo, config.RepoPath)
	case x.home.Fork && !x.settings.Repo.Is(x.home.Repo):
		x.warn("set repo: "+string(x.home.Repo)+" in it", "this is a fork, where an inherited %s wakes nobody",
			config.RepoPath)
	case x.settings.Targets.Source == model.TargetDisabled:
		x.warn("remove that line, or set targets: team", "targets: disabled in %s wakes nobody", config.RepoPath)
	default:
		x.pass("%s on %s is valid", config.RepoPath, x.home.DefaultBranch)
	}
	x.dryRun = x.engine.DryRun(x.home, x.settings)
	x.briefSources(ctx)
	x.localConfig(published, readErr == nil)
}

// briefSources looks for the files and folders without which no turn starts.
func (x *exam) briefSources(ctx context.Context) {
	check := func(key, wanted string, paths []string, fits func(ghsource.Entry) bool) {
		for _, name := range paths {
			if entry, err := x.source.Stat(ctx, name); err != nil {
				x.fail(err)
			} else if !fits(entry) {
				x.broken(fault.Misused, "add it, or take it out of brief."+key+" in "+config.RepoPath,
					"%s is no %s on %s, so no turn starts", name, wanted, x.home.DefaultBranch)
			}
		}
	}
	check("files", "file of at most 1 MiB", x.settings.Brief.Files, func(e ghsource.Entry) bool {
		return e.IsFile && e.Size <= brief.MaxFileBytes
	})
	check("skills", "folder", x.settings.Brief.Skills, func(e ghsource.Entry) bool { return e.IsFolder })
}

// localConfig looks at the checkout's file, which people mistake for the one on the default branch.
func (x *exam) localConfig(published []byte, comparable bool) {
	top, found := checkoutTop()
	if !found {
		return
	}
	for _, folder := range []string{".", ".github"} {
		entries, _ := os.ReadDir(filepath.Join(top, folder)) // a missing folder holds none
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if configName.MatchString(entry.Name()) && name != config.RepoPath {
				x.warn("rename it to "+config.RepoPath, "%s is never read", name)
			}
		}
	}
	local, err := config.ReadFile(filepath.Join(top, filepath.FromSlash(config.RepoPath)))
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && comparable && config.SameText(local, published):
		return
	case err != nil:
		x.warn("check its permissions", "%v", err)
		return
	case comparable:
		x.warn("commit and push it, or git pull", "this checkout's %s differs from the one on %s, "+
			"and only that one counts", config.RepoPath, x.home.DefaultBranch)
	}
	if _, err := config.ParseRepo(local); err != nil {
		x.check = "local config"
		x.noteError(Warning, err)
	}
}

func checkoutTop() (string, bool) {
	dir, err := os.Getwd()
	for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
	}
	return "", false
}

func (x *exam) board(ctx context.Context) {
	var err error
	if x.backlog, err = x.dryRun.Backlog(ctx); err != nil {
		x.fail(err)
		return
	}
	columns := setup.ColumnsOf(x.backlog)
	if wanted := x.settings.Backlog; columns != nil && !slices.ContainsFunc(wanted.Statuses, columns.Has) {
		x.broken(fault.Misused, "name the ready ones under backlog.statuses in "+config.RepoPath,
			"none of the board's columns %q counts as ready", columns)
		return
	} else if work := wanted.WorkingStatus; columns != nil && len(work) > 0 && !slices.ContainsFunc(work, columns.Has) {
		x.warn("name a column under backlog.working-status in "+config.RepoPath,
			"a claim moves no card, as none of %q stands for work under way", columns)
	}
	for _, problem := range work.UnknownValues(x.settings.Config, x.backlog, false) {
		x.broken(fault.Misused, "mend the value, or add it to the board", "%s", problem)
	}
	x.labels(ctx)
	result, err := x.dryRun.Preview(ctx, wake.Queue{Limit: 1})
	if err = result.Failure(err); err != nil {
		x.fail(err)
		return
	}
	queue := wake.ReportOf[*explain.QueueReport](result.Plan)
	x.pass("%s", queue.Census.Describe(queue.Release))
}
