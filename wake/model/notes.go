package model

import (
	"regexp"
	"slices"
	"strconv"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// A handoff must leave room in its successor's brief.
const (
	maxSummaryBytes = 4000
	maxNoteEntries  = 20
	maxNoteBytes    = 600
)

// Notes are what only the agent knows of its session.
type Notes struct {
	Summary   string   `json:"summary,omitempty"`
	Decisions []string `json:"decisions,omitempty"`
	Questions []string `json:"questions,omitempty"`
	Avoid     []string `json:"avoid,omitempty"` // what not to pick up
}

// Empty reports whether nothing was written.
func (n Notes) Empty() bool {
	return n.Summary == "" && len(n.Decisions)+len(n.Questions)+len(n.Avoid) == 0
}

// Equal reports whether both say the same.
func (n Notes) Equal(other Notes) bool {
	return n.Summary == other.Summary && slices.Equal(n.Decisions, other.Decisions) &&
		slices.Equal(n.Questions, other.Questions) && slices.Equal(n.Avoid, other.Avoid)
}

// TooLong returns the refusal of notes that pass a limit.
func (n Notes) TooLong() error {
	entries := slices.Concat(n.Decisions, n.Questions, n.Avoid)
	switch {
	case len(n.Summary) > maxSummaryBytes:
		return fault.Misused.Errorf("the summary has %d bytes, and the limit is %d; "+
			"shorten it, and put the rest in the issue or a commit", len(n.Summary), maxSummaryBytes)
	case max(len(n.Decisions), len(n.Questions), len(n.Avoid)) > maxNoteEntries:
		return fault.Misused.Errorf("a list of a handoff holds at most %d entries; keep those that matter most",
			maxNoteEntries)
	case slices.ContainsFunc(entries, func(entry string) bool { return len(entry) > maxNoteBytes }):
		return fault.Misused.Errorf("an entry of a handoff's lists has at most %d bytes; split the long ones",
			maxNoteBytes)
	}
	return nil
}

// Public masks notes for the state branch, and cuts what is too long.
func (n Notes) Public() Notes {
	short := func(entries []string) (kept []string) {
		for _, entry := range list.Head(entries, maxNoteEntries) {
			if entry = prose.OneLine(prose.Mask(entry)); entry != "" {
				kept = append(kept, prose.Cut(entry, maxNoteBytes))
			}
		}
		return kept
	}
	summary := prose.Cut(prose.Mask(n.Summary), maxSummaryBytes)
	return Notes{summary, short(n.Decisions), short(n.Questions), short(n.Avoid)}
}

var itemMention = regexp.MustCompile(`^(\d+)\b|([\w.-]+/[\w.-]+)?#(\d+)|/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)`)

// Avoids reports whether the notes warn against an item.
func (n Notes) Avoids(ref Ref, home Repo) bool {
	_, avoided := n.WhyAvoid(ref, home)
	return avoided
}

// WhyAvoid returns the entry of Avoid that names an item first.
func (n Notes) WhyAvoid(ref Ref, home Repo) (string, bool) {
	for _, entry := range n.Avoid {
		match := itemMention.FindStringSubmatch(entry)
		if match == nil || ref.IsZero() {
			continue
		}
		repo := Repo(match[2] + match[4])
		if match[1]+match[3]+match[5] == strconv.Itoa(ref.Number) &&
			(ref.Repo.Is(repo) || repo == "" && ref.Repo.Is(home)) {
			return entry, true
		}
	}
	return "", false
}
