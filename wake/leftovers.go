package wake

const maxLeftovers = 10

// Leftovers are what a worktree holds that GitHub does not.
type Leftovers struct {
	Branch  string   `json:"branch,omitempty"`
	Commits []string `json:"commits,omitempty"` // each a short id and its subject, newest first
	Edits   []string `json:"edits,omitempty"`   // paths in the repository
	More    int      `json:"more,omitempty"`    // commits and edits that are not listed
	Saved   string   `json:"saved,omitempty"`   // the ref on GitHub from which any machine can go on
	Refused []string `json:"refused,omitempty"` // why the guard or GitHub did not take the work
}

func (l *Leftovers) public() *Leftovers {
	if l == nil {
		return nil
	}
	public := Leftovers{Branch: scrub(l.Branch), More: l.More}
	list := func(entries []string) (kept []string) {
		public.More += max(0, len(entries)-maxLeftovers)
		for _, entry := range entries[:min(len(entries), maxLeftovers)] {
			kept = append(kept, cut(scrub(entry), 120))
		}
		return kept
	}
	public.Commits, public.Edits = list(l.Commits), list(l.Edits)
	return &public
}

// noteLeftovers keeps them with the work on their branch, or else with the agent's only claim.
func (d *decision) noteLeftovers(name Name, leftovers *Leftovers) {
	if leftovers == nil {
		return
	}
	claims := without(d.claimsOf(name), func(w Work) bool { return w.Duty != DutyWork })
	if len(claims) != 1 {
		claims = without(d.ownedBy(name), func(w Work) bool { return w.Branch != leftovers.Branch })
	}
	for _, work := range claims {
		work.Leftovers = leftovers.public()
		d.putWork(work)
	}
}
