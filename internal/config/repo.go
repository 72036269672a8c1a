package config

import (
	"regexp"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// A short regular expression can mean a huge one.
const maxPatternRunes = 256

// Repo is a repository's settings.
type Repo struct {
	model.Config
	// The branch that holds the state. Changing it starts from an empty state, in which only a stop still holds.
	StateBranch string `key:"state-branch" form:"branch"`
}

// ParseRepo reads .github/wake.yml. No data gives the defaults.
func ParseRepo(data []byte) (Repo, error) {
	repo := Repo{Config: model.DefaultConfig(), StateBranch: "wake-state"}
	root, err := parse(RepoPath, data)
	if err != nil {
		return Repo{}, err
	}
	root.read(keysOf(&repo))
	return repo, root.doc.err()
}

// SalvageRepo returns the defaults, but with the state branch that a broken file names.
func SalvageRepo(data []byte) Repo {
	text := strings.Join(new(document).lines(list.Head(data, maxBytes)), "\n") // what is no text names no branch
	repo, err := ParseRepo([]byte(stateBranchLine.FindString(text)))
	if err != nil {
		repo, _ = ParseRepo(nil)
	}
	return repo
}

var stateBranchLine = regexp.MustCompile(`(?im)^state-branch\s*:.*$`)

func readTargets(v value) model.Targets {
	if !v.isList() {
		return model.Targets{Source: parsed(v, model.ParseTargetSource)}
	} else if names := each(v, model.ParseName); names != nil {
		return model.Targets{Names: names}
	}
	return model.Targets{Source: model.TargetDisabled}
}

// short refuses a pattern that is too long before it is compiled.
func short[T any](parsePattern func(string) (T, error)) func(string) (T, error) {
	return func(text string) (pattern T, err error) {
		if _, err := within(text, maxPatternRunes); err != nil {
			return pattern, err
		}
		return parsePattern(text)
	}
}
