package model

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// MaxLeftovers is how many commits or edits are listed.
const MaxLeftovers = 10

// Leftovers are what a workspace holds that its branch on GitHub does not.
type Leftovers struct {
	Branch  string   `json:"branch,omitempty"`
	Commits []string `json:"commits,omitempty"` // each a short id and its subject, newest first
	Edits   []string `json:"edits,omitempty"`   // paths in the repository
	More    int      `json:"more,omitempty"`    // commits and edits that are not listed
	Saved   string   `json:"saved,omitempty"`   // the ref on GitHub from which any machine can go on
	Refused []string `json:"refused,omitempty"` // why the guard or GitHub did not take the work
}

// Public returns them as they may be stored: short, and without secrets or local paths.
func (l *Leftovers) Public() *Leftovers {
	if l == nil {
		return nil
	}
	public := Leftovers{Branch: prose.Scrub(l.Branch), More: l.More, Saved: prose.Scrub(l.Saved)}
	public.Refused = list.Map(list.Head(l.Refused, MaxLeftovers), prose.Scrub)
	short := func(entries []string) (kept []string) {
		public.More += max(0, len(entries)-MaxLeftovers)
		for _, entry := range list.Head(entries, MaxLeftovers) {
			kept = append(kept, prose.Cut(prose.Scrub(entry), 120))
		}
		return kept
	}
	public.Commits, public.Edits = short(l.Commits), short(l.Edits)
	return &public
}

// IsSaved reports whether any machine can go on from them.
func (l *Leftovers) IsSaved() bool { return l != nil && l.Saved != "" }

// WasRefused reports whether the guard or GitHub did not take the work.
func (l *Leftovers) WasRefused() bool { return l != nil && len(l.Refused) > 0 }

// Stranded reports whether some work is on its machine only.
func (l *Leftovers) Stranded() bool {
	return l != nil && !l.IsSaved() && len(l.Commits)+len(l.Edits) > 0
}

// Evidence says, for why, what became of the last turn's work.
func (l *Leftovers) Evidence() (lines []string) {
	if l.IsSaved() {
		lines = append(lines, "its unfinished work is saved on GitHub, at "+l.Saved)
	}
	if l.WasRefused() {
		for _, why := range l.Refused {
			lines = append(lines, "its last work was refused: "+why)
		}
	}
	return lines
}
