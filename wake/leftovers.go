package wake

const maxLeftovers = 10

// Leftovers are what a workspace holds that its branch on GitHub does not.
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
	public := Leftovers{Branch: scrub(l.Branch), More: l.More, Saved: scrub(l.Saved)}
	for _, why := range l.Refused[:min(len(l.Refused), maxLeftovers)] {
		public.Refused = append(public.Refused, scrub(why))
	}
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

func (l *Leftovers) saved() bool   { return l != nil && l.Saved != "" }
func (l *Leftovers) refused() bool { return l != nil && len(l.Refused) > 0 }

// stranded reports whether some work is on its machine only.
func (l *Leftovers) stranded() bool { return l != nil && !l.saved() && len(l.Commits)+len(l.Edits) > 0 }

// evidence says, for why, what became of the last turn's work.
func (l *Leftovers) evidence() (lines []string) {
	if l.saved() {
		lines = append(lines, "its unfinished work is saved on GitHub, at "+l.Saved)
	}
	if l.refused() {
		for _, why := range l.Refused {
			lines = append(lines, "its last work was refused: "+why)
		}
	}
	return lines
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

// noteWork keeps where a turn has left its work.
func (d *decision) noteWork(pulse Pulse, receipt Finish) {
	work, tracked := d.state.Work[pulse.Claimed.lock()]
	if !tracked || work.Duty != DutyWork {
		return
	}
	if receipt.Branch != "" && pulse.Claimed.Kind.opensPull() && d.holdsClaim(pulse.Agent, work.Lock()) {
		work.Branch = receipt.Branch
	}
	if receipt.Ran || pulse.Resubmits && receipt.Outcome == Finished {
		work.Leftovers = receipt.Leftovers.public()
	}
	// A held change has one try without its agent, or a failure would repeat for ever. Its files stay allowed.
	if (receipt.Ran || pulse.Resubmits) && receipt.counted() && receipt.Submission == nil && work.Parked == nil {
		work.Protected = nil
	}
	d.putWork(work)
}
