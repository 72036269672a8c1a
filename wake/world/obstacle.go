package world

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Exclusion is a kind of reason why an item cannot be picked up.
type Exclusion string

// The exclusions.
const (
	ExcludedDraft       Exclusion = "draft"
	ExcludedPull        Exclusion = "pull request"
	ExcludedRedacted    Exclusion = "redacted"
	ExcludedPrivate     Exclusion = "private"
	ExcludedClosed      Exclusion = "closed"
	ExcludedArchived    Exclusion = "archived"
	ExcludedElsewhere   Exclusion = "not in the release"
	ExcludedStatus      Exclusion = "not ready"
	ExcludedClaimed     Exclusion = "claimed"
	ExcludedParked      Exclusion = "parked"
	ExcludedWaiting     Exclusion = "waits for a person"
	ExcludedTakenOver   Exclusion = "taken over"
	ExcludedAssigned    Exclusion = "assigned"
	ExcludedDelivered   Exclusion = "has a pull request"
	ExcludedLabel       Exclusion = "excluded label"
	ExcludedBlocked     Exclusion = "blocked"
	ExcludedParent      Exclusion = "parent ruled out"
	ExcludedSubIssues   Exclusion = "open sub-issues"
	ExcludedUntrusted   Exclusion = "by a stranger"
	ExcludedChain       Exclusion = "in a chain"
	ExcludedPlan        Exclusion = "being planned"
	ExcludedUnreadable  Exclusion = "unreadable"
	ExcludedDashboard   Exclusion = "bot's dashboard"
	ExcludedEscalated   Exclusion = "escalated"
	ExcludedUnlabelled  Exclusion = "without the label"
	ExcludedQuestion    Exclusion = "question or discussion"
	ExcludedNew         Exclusion = "just opened"
	ExcludedErrand      Exclusion = "given to an agent"
	ExcludedOtherLabels Exclusion = "not for this agent"
)

// Obstacle says why an item cannot be picked up. The zero value is none.
type Obstacle struct {
	Kind Exclusion
	Why  string // continues a sentence that starts with the item
}

// Because returns an obstacle with its reason in words.
func Because(kind Exclusion, format string, args ...any) Obstacle {
	if len(args) == 0 {
		return Obstacle{kind, format}
	}
	return Obstacle{kind, fmt.Sprintf(format, args...)}
}

// CardObstacle judges by the scan alone.
func CardObstacle(w *World, card model.Card) Obstacle {
	switch {
	case card.Type == model.CardDraft:
		return Because(ExcludedDraft, "is a draft")
	case card.Type == model.CardPull:
		return Because(ExcludedPull, "is a pull request")
	case card.Type != model.CardIssue:
		return Because(ExcludedRedacted, "is hidden from this token")
	case TooPrivate(w, card.Private):
		return Because(ExcludedPrivate, "is private, and the state branch is public")
	case !card.Open:
		return Because(ExcludedClosed, "is closed")
	case card.Archived:
		return Because(ExcludedArchived, "is archived on the board")
	}
	status := card.Status.ID
	if mirror := w.Record(card.Item).Mirror; mirror != nil && mirror.Move != nil &&
		mirror.Move.Card == card.ID && mirror.Move.To == status {
		status = mirror.Move.From // a mirror blocks nothing
	}
	switch {
	case len(w.Board.Of(card).Statuses) == 0, w.Board.Ready(card, status),
		card.ID == "" && isAmong(card.Status, w.Config.Backlog.WorkingStatus):
		return Obstacle{}
	case card.ID == "":
		return Because(ExcludedStatus, "has no card, and its epic %s is in no ready or working column", card.Epic)
	case status == "":
		return Because(ExcludedStatus, "has no Status")
	case BoardIsSecret(w):
		return Because(ExcludedStatus, "has a Status that is not among backlog.statuses")
	}
	return Because(ExcludedStatus, "has the Status %q, which is not among backlog.statuses", card.Status.Name)
}

// SecretKin reports whether naming a related item would reveal a private repository.
func SecretKin(w *World, item model.Item, kin model.Ref) bool {
	return TooPrivate(w, slices.Contains(item.PrivateKin, kin))
}

// NameKin names a blocker, parent or pull request of an item, unless that would reveal a private repository.
func NameKin(w *World, item model.Item, kin model.Ref) string {
	if SecretKin(w, item, kin) {
		return "(in a private repository)"
	}
	return kin.String()
}

// AfterCount words an exclusion so that it can follow any number.
func (e Exclusion) AfterCount() string {
	switch e {
	case ExcludedDelivered:
		return "with a pull request"
	case ExcludedParent:
		return "with a parent that is ruled out"
	case ExcludedWaiting:
		return "waiting for a person"
	}
	return string(e)
}

// ExcludedBy returns the first of some labels that keeps agents away.
func ExcludedBy(w *World, labels []string) (string, bool) {
	return prose.FirstAlike(labels, w.Config.Backlog.ExcludeLabels)
}

// Unlabelled objects to an issue that lacks the labels to which agents are limited.
func Unlabelled(w *World, labels []string) Obstacle {
	only := w.Config.Backlog.OnlyLabels
	if _, has := prose.FirstShared(labels, only); has || len(only) == 0 {
		return Obstacle{}
	}
	return Because(ExcludedUnlabelled, "has none of backlog.only-labels (%s)", strings.Join(only, ", "))
}

// UnlessNamed drops an obstacle that only keeps an issue from being dealt: whoever names the issue may have it.
func (o Obstacle) UnlessNamed() Obstacle {
	if o.Kind == ExcludedQuestion || o.Kind == ExcludedNew || o.Kind == ExcludedErrand {
		return Obstacle{}
	}
	return o
}
