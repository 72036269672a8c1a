package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/release"
)

// backlog is the config's section of that name, as it is to be written.
type backlog struct {
	Source           model.BacklogSource
	Project, Release string
	Statuses         []string
}

func (b backlog) needsProjects() bool { return b.Source == model.SourceProject }

// offer is a backlog that can be chosen, and how it is described.
type offer struct {
	backlog
	label string
}

// wantedBacklog checks the flags. Its Source is empty if they leave that open.
func (o Options) wantedBacklog() (backlog, error) {
	b := backlog{
		Source: model.BacklogSource(strings.ToLower(o.Source)), Project: strings.TrimSpace(o.Project),
		Release: strings.TrimSpace(o.Release),
	}
	for _, status := range o.Statuses {
		if status = strings.TrimSpace(status); status != "" {
			b.Statuses = append(b.Statuses, status)
		}
	}
	switch b.Source {
	case "", model.SourceProject, model.SourceMilestone, model.SourceIssues:
	default:
		return b, fault.Misused.Errorf("unknown source %q; use project, milestone or issues", o.Source)
	}
	if b.Project != "" || b.Statuses != nil {
		if b.Source = cmp.Or(b.Source, model.SourceProject); b.Source != model.SourceProject {
			return b, fault.Misused.Errorf(
				"--project and --status are for a board; leave them out, or pass --source project")
		}
	}
	if b.Release != "" {
		if b.Source = cmp.Or(b.Source, model.SourceMilestone); b.Source != model.SourceMilestone {
			return b, fault.Misused.Errorf("--milestone does not go with the source %s; leave one of them out",
				b.Source)
		}
	}
	_, projectErr := release.ParseProjectSelector(b.Project)
	_, releaseErr := release.CheckTitlePattern(b.Release)
	return b, errors.Join(projectErr, releaseErr)
}

func (w *Wizard) chooseBacklog(ctx context.Context, wanted backlog) (backlog, error) {
	if wanted.Project == "" && wanted.Release == "" {
		offers, err := w.offers(ctx, wanted.Source)
		if err != nil {
			return wanted, err
		}
		labels := list.Map(offers, func(o offer) string { return o.label })
		choice, err := w.Asker.Choose(ctx, "Where is the backlog?", labels)
		if err != nil {
			return wanted, err
		}
		w.Screen.Remark("The backlog: %s", labels[choice])
		offers[choice].Statuses = wanted.Statuses
		wanted = offers[choice].backlog
	}
	if wanted.Source == model.SourceIssues {
		return wanted, nil
	}
	board, err := w.read(ctx, wanted)
	if err != nil {
		return wanted, err
	}
	wanted.Statuses, err = w.readyColumns(ctx, board, wanted.Statuses)
	return wanted, err
}

func (w *Wizard) read(ctx context.Context, b backlog) (model.Backlog, error) {
	settings, err := config.ParseRepo([]byte(settingsFile(w.home.Repo, b, Action{}, bridgeOnly).text))
	if err != nil {
		return model.Backlog{}, err
	}
	defer w.Screen.Busy("Reading the backlog")()
	return w.Engine.Source().Backlog(ctx, w.home, settings.Backlog)
}

// offers lists the backlogs of one source or of all, the likeliest first. Without a person to ask, the first will do.
func (w *Wizard) offers(ctx context.Context, only model.BacklogSource) (offers []offer, err error) {
	for _, source := range []struct {
		name model.BacklogSource
		list func(context.Context) ([]offer, error)
	}{{model.SourceProject, w.boards}, {model.SourceMilestone, w.milestones}, {model.SourceIssues, allIssues}} {
		if only != "" && only != source.name || len(offers) > 0 && !w.Asker.Present() {
			continue
		}
		found, err := source.list(ctx)
		if err != nil {
			return nil, err
		}
		offers = append(offers, found...)
	}
	if len(offers) == 0 {
		return nil, fmt.Errorf("%s has no open %s to take work from; make one, or pass --source issues",
			w.home.Repo, only)
	}
	return offers, nil
}

func allIssues(context.Context) ([]offer, error) {
	return []offer{{backlog{Source: model.SourceIssues}, "all open issues (no extra token)"}}, nil
}

func (w *Wizard) boards(ctx context.Context) (offers []offer, err error) {
	const cure = "To use a board, run gh auth refresh -s project, and pass --project NUMBER if it is not linked."
	boards, err := w.Engine.Source().Boards(ctx)
	switch {
	case fault.Of(err) == fault.Denied:
		w.Screen.Remark("This token cannot read Projects. %s", cure)
		return nil, nil
	case err != nil:
		return nil, err
	case len(boards) == 0:
		w.Screen.Remark("No open Project is linked to %s, or this token cannot read Projects. %s", w.home.Repo, cure)
		return nil, nil
	}
	slices.SortFunc(boards, func(a, b ghsource.Candidate) int { return b.Number - a.Number })
	for _, board := range boards {
		offers = append(offers, offer{
			backlog{Source: model.SourceProject, Project: strconv.Itoa(board.Number)},
			fmt.Sprintf("Project %d, %q", board.Number, board.Title),
		})
	}
	return w.withCurrent(ctx, offers,
		"the current release's Project, now %q (a workflow needs an extra token for it)", "--project NUMBER")
}

func (w *Wizard) milestones(ctx context.Context) (offers []offer, err error) {
	milestones, err := w.Engine.Source().Milestones(ctx)
	if err != nil || len(milestones) == 0 {
		return nil, err
	}
	for _, m := range milestones {
		offers = append(offers, offer{
			backlog{Source: model.SourceMilestone, Release: exactly(m.Title)},
			fmt.Sprintf("the milestone %q (no extra token)", m.Title),
		})
	}
	return w.withCurrent(ctx, offers, "the current milestone, now %q (no extra token)", "--milestone TITLE")
}

// withCurrent puts following the current release before naming one, if the
// titles tell which that is.
func (w *Wizard) withCurrent(ctx context.Context, named []offer, label, flag string) ([]offer, error) {
	following := backlog{Source: named[0].Source}
	current, err := w.read(ctx, following)
	switch {
	case errors.Is(err, ghsource.ErrNoRelease):
		if !w.Asker.Present() {
			for _, other := range named[1:] {
				w.Screen.Remark("The current release is ambiguous; to use %s instead, pass --force %s",
					other.label, flag)
			}
		}
		return named, nil
	case err != nil:
		return nil, err
	case len(named) == 1:
		named = nil
	}
	return append([]offer{{following, fmt.Sprintf(label, current.Release.Title)}}, named...), nil
}

// Columns are the names of a board's statuses.
type Columns []string

// ColumnsOf returns none for a backlog that is no board.
func ColumnsOf(board model.Backlog) Columns {
	return list.Map(board.Statuses, func(option model.Option) string { return option.Name })
}

// Has goes by a name as the config does, whatever its case or emoji.
func (c Columns) Has(name string) bool {
	return slices.ContainsFunc(c, func(column string) bool { return prose.SameName(column, name) })
}

// readyColumns returns the statuses to write, or none where the defaults will do.
func (w *Wizard) readyColumns(ctx context.Context, board model.Backlog, wanted []string) ([]string, error) {
	columns := ColumnsOf(board)
	for _, name := range wanted {
		if !columns.Has(name) {
			return nil, fault.Misused.Errorf("the board has no column %q; pass --status with one of %q", name, columns)
		}
	}
	if wanted != nil || columns == nil || slices.ContainsFunc(model.DefaultConfig().Backlog.Statuses, columns.Has) {
		return wanted, nil
	}
	choice, err := w.Asker.Choose(ctx, "Which column holds the work that is ready?", columns)
	if err != nil {
		return nil, err
	}
	w.Screen.Remark("Work is taken from the column %q; --status names others.", columns[choice])
	return columns[choice : choice+1], nil
}
