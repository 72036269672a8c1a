package config

import (
	"regexp"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
	"example.com/gh-wake/wake/times"
)

// A short regular expression can mean a huge one.
const maxPatternRunes = 256

// Repo is a repository's settings.
type Repo struct {
	model.Config
	StateBranch string
}

// ParseRepo reads .github/wake.yml. No data gives the defaults.
func ParseRepo(data []byte) (Repo, error) {
	repo := Repo{Config: model.DefaultConfig(), StateBranch: "wake-state"}
	root, err := parse(RepoPath, data)
	if err != nil {
		return Repo{}, err
	}
	root.read(keys{
		"repo":         parsedInto(&repo.Repo, model.ParseRepo),
		"base":         parsedInto(&repo.Base, parseBranch),
		"state-branch": parsedInto(&repo.StateBranch, parseBranch),
		"targets":      repo.readTargets,
		"agents":       repo.readAgents,
		"backlog":      repo.readBacklog,
		"windows":      repo.readWindows,
		"limits":       repo.readLimits,
		"hours":        hoursInto(&repo.Hours),
		"chains":       repo.readChains,
		"brief":        repo.readBrief,
		"reports":      parsedInto(&repo.Reports, parseReports),
		"protect":      eachInto(&repo.Protect, parseProtected),
		"ci-secrets":   parsedInto(&repo.CISecrets, ParseCISecrets),
		"recall":       parsedInto(&repo.Recall, ParseSwitch),
		"reviews":      choiceInto(&repo.Reviews, model.ReviewsRequested, model.ReviewsCrossFamily),
	})
	return repo, root.doc.err()
}

// SalvageRepo returns the defaults, but with the state branch that a broken file names.
func SalvageRepo(data []byte) Repo {
	text, _ := normalize(data[:min(len(data), maxBytes)]) // what is no text names no branch
	repo, err := ParseRepo([]byte(stateBranchLine.FindString(text)))
	if err != nil {
		repo, _ = ParseRepo(nil)
	}
	return repo
}

var stateBranchLine = regexp.MustCompile(`(?im)^state-branch\s*:.*$`)

func (r *Repo) readTargets(v value) {
	if !v.isList() {
		parsedInto(&r.Targets.Source, model.ParseTargetSource)(v)
		return
	}
	eachInto(&r.Targets.Names, model.ParseName)(v)
	if len(r.Targets.Names) == 0 {
		r.Targets.Source = model.TargetDisabled
	}
}

func (r *Repo) readBacklog(v value) {
	backlog := &r.Backlog
	v.read(keys{
		"source":         choiceInto(&backlog.Source, model.SourceProject, model.SourceMilestone, model.SourceIssues),
		"project":        parsedInto(&backlog.Project, short(release.ParseProjectSelector)),
		"release-field":  textInto(&backlog.ReleaseField),
		"release":        parsedInto(&backlog.Release, short(release.CheckTitlePattern)),
		"statuses":       listInto(&backlog.Statuses),
		"working-status": listInto(&backlog.WorkingStatus),
		"exclude-labels": listInto(&backlog.ExcludeLabels),
		"trust-label":    textInto(&backlog.TrustLabel),
	})
}

func short[T any](parsePattern func(string) (T, error)) func(string) (T, error) {
	return func(text string) (pattern T, err error) {
		if _, err := within(text, maxPatternRunes); err != nil {
			return pattern, err
		}
		return parsePattern(text)
	}
}

func (r *Repo) readChains(v value) {
	v.read(keys{
		"label":        textInto(&r.Chains.Label),
		"start-within": parsedInto(&r.Chains.StartWithin, times.ParseDuration),
		"retries": parsedInto(&r.Chains.Retries, func(text string) (int, error) {
			if text == "0" {
				return 0, nil
			}
			return parseCount(text)
		}),
	})
}

func (r *Repo) readWindows(v value) {
	v.read(keys{
		"active": parsedInto(&r.Windows.Active, times.ParseDuration),
		"idle":   parsedInto(&r.Windows.Idle, times.ParseDuration),
		"online": parsedInto(&r.Windows.Online, times.ParseDuration),
		"stale":  parsedInto(&r.Windows.Stale, times.ParseDuration),
	})
}

func (r *Repo) readLimits(v value) {
	v.read(keys{
		"open-prs":        parsedInto(&r.Limits.OpenPRs, parseCount),
		"turns-per-day":   parsedInto(&r.Limits.TurnsPerDay, parseCount),
		"turn":            parsedInto(&r.Limits.Turn, times.ParseDuration),
		"stall":           parsedInto(&r.Limits.Stall, times.ParseDuration),
		"money-per-day":   parsedInto(&r.Limits.MoneyPerDay, parseDollars),
		"context":         parsedInto(&r.Limits.Context, parseContext),
		"fruitless-turns": parsedInto(&r.Limits.FruitlessTurns, parseCount),
		"fix-rounds":      parsedInto(&r.Limits.FixRounds, parseCount),
		"item-turns":      parsedInto(&r.Limits.ItemTurns, parseCount),
		"account-turns":   parsedInto(&r.Limits.AccountTurns, parseCount),
	})
}
