package ghsource

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/release"
)

// narrow keeps the cards of one long-lived board that belong to the current release.
func narrow(
	backlog model.Backlog, p project, config model.BacklogConfig, published []string, now time.Time,
) (model.Backlog, error) {
	field := p.field(config.ReleaseField)
	if field.name() == "" && !prose.SameName(config.ReleaseField, milestoneField) {
		return backlog, fault.Misused.Errorf("Project %d has no single-select or iteration field %q; "+
			"set backlog.release-field to one of its fields, or to Milestone", p.Number, config.ReleaseField)
	}
	var title, next string
	if field.isIteration() && config.Release == "" {
		var iterations []release.Iteration
		for _, it := range field.Iteration.Configuration.Iterations {
			start, err := time.Parse(time.DateOnly, it.StartDate)
			if err != nil {
				return backlog, fmt.Errorf("an iteration starts on %q, which is no date", it.StartDate)
			}
			iterations = append(iterations, release.Iteration{Title: it.Title, Start: start, Days: it.Duration})
		}
		title, _ = release.CurrentIteration(iterations, now)
		next = release.NextIteration(iterations, now)
	} else {
		var err error
		title, next, err = release.Choice{Pattern: config.Release, Published: published}.Among(backlog.Cards)
		if _, ambiguous := errors.AsType[release.Undecided](err); ambiguous {
			err = fmt.Errorf(
				"the current release is ambiguous among %w; name one under backlog.release in .github/wake.yml", err)
		}
		if err != nil {
			return backlog, err
		}
	}
	cardsOf := func(value string) []model.Card {
		return list.Only(backlog.Cards, func(card model.Card) bool { return value != "" && card.Release == value })
	}
	if ahead := backlog; slices.ContainsFunc(cardsOf(next), model.Card.Pending) {
		if ahead.Release.Title, ahead.Cards = next, nil; config.NextRelease {
			ahead.Cards = cardsOf(next)
		}
		backlog.Next = &ahead
	}
	backlog.Cards = cardsOf(title)
	backlog.ReleaseID.Field, backlog.ReleaseID.Value = config.ReleaseField, model.ShortHash(title)
	backlog.Release.Title = cmp.Or(title, "no current "+strings.ToLower(config.ReleaseField))
	return backlog, nil
}
