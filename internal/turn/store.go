package turn

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/model"
)

// Store returns this machine's mirror and workspaces of a repository.
func (r *Runner) Store(repo model.Repo, reader *engine.Reader) workspace.Store {
	store := r.bareStore(repo, reader.Home.Repo, reader.StateBranch)
	records, _ := r.Journal.Records() // the bridge has warned of those that are corrupt
	store.Pushed = journal.Pushed(records)
	return store
}

// bareStore is enough for a fetch.
func (r *Runner) bareStore(repo, home model.Repo, stateBranch string) workspace.Store {
	store := workspace.Store{
		Folder: r.engine.Folder(r.engine.Dirs.State, repo), Remote: r.engine.Site.Remote(repo), Repo: repo,
		Git: r.engine.Git(""),
	}
	if repo.Is(home) {
		store.StateBranch = stateBranch
	}
	return store
}

// Tidy removes the workspaces of items that are done, unless they hold work
// that GitHub lacks, and the oldest turns of the journal.
func (r *Runner) Tidy(ctx context.Context, last engine.Result) error {
	records, err := r.Journal.Records()
	repos := []model.Repo{last.Home.Repo}
	for _, record := range records {
		if repo := record.Entry.Item.Repo; !slices.ContainsFunc(repos, repo.Is) {
			repos = append(repos, repo)
		}
	}
	reader := r.engine.Reader(last)
	for _, repo := range repos {
		err = errors.Join(err, r.Store(repo, reader).Tidy(ctx, func(spec workspace.Spec) bool {
			return needed(spec, repo, last.State, records)
		}))
	}
	return errors.Join(err, r.Journal.Prune(records))
}

// needed reports whether a workspace's item is still open, or its turn is not yet recorded.
func needed(spec workspace.Spec, repo model.Repo, state model.State, records []journal.Record) bool {
	for lock, work := range state.Work {
		if lock.Item.Repo.Is(repo) && spec.Branch != "" && work.Branch == spec.Branch {
			return true
		}
	}
	return slices.ContainsFunc(records, func(record journal.Record) bool {
		_, tracked := state.Work[model.Lock{Item: record.Entry.Item}]
		own := record.Entry.Item.Repo.Is(repo) && record.Branch == spec.Branch
		return own && (!record.Landed || tracked && spec.Branch != "")
	})
}

// WorkRefs returns the refs on GitHub that hold unfinished work or state, and the branches that gh-wake names.
func WorkRefs(ctx context.Context, e *engine.Engine) (refs []string, err error) {
	listing, err := e.Git("").Run(ctx, nil, "ls-remote", e.Site.Remote(e.Site.Repo), "refs/wake/*",
		"refs/heads/wake[/-]issue-*")
	for line := range strings.Lines(string(listing)) {
		_, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs = append(refs, ref)
	}
	return refs, err
}
