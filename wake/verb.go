package wake

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// What an agent may post in one turn.
const (
	maxTurnComments = 20
	maxTurnReviews  = 1
	maxTurnIssues   = 5
	maxCommentBytes = 20_000
)

// Used counts what an agent has posted in a turn or, outside one, under a claim since a time.
type Used struct {
	Since    time.Time `json:"since,omitzero"`
	Comments int       `json:"comments,omitempty"`
	Reviews  int       `json:"reviews,omitempty"`
	Issues   int       `json:"issues,omitempty"`
}

// speaker is an agent on the item about which it may speak.
type speaker struct {
	member
	lock   Lock
	inTurn bool
	used   Used
}

// speakOn finds what entitles an agent to speak about an item: its turn, its claim, or being asked.
func (d *decision) speakOn(name Name, ref Ref, id PulseID) (speaker, error) {
	agent, err := d.speaker(name)
	if err = cmp.Or(err, d.outboxFull()); err != nil {
		return speaker{}, err
	}
	if !ref.IsZero() {
		ref = d.spelled(ref)
	}
	pulse := d.state.Agents[agent.Name].Pulse
	onItem := pulse.live() && (ref.IsZero() || ref == pulse.Claimed.Item)
	switch {
	case id != "" && (!pulse.live() || pulse.ID != id):
		return speaker{}, Denied.Errorf("this turn of %s has ended, so nothing was posted; stop working on it", agent.Name)
	case id != "" && !onItem:
		return speaker{}, Denied.Errorf("this turn is for %s, so it may not write to %s; leave the item out", pulse.Claimed.Item, ref)
	case onItem && pulse.Stop != "":
		return speaker{}, Denied.Errorf("this turn was told to stop (%s), so nothing was posted; end it now", pulse.Stop)
	case onItem:
		return speaker{agent, pulse.Claimed.lock(), true, pulse.Used}, nil
	}
	work, err := d.claimToSpeak(agent, ref)
	if err != nil {
		return speaker{}, err
	}
	s := speaker{member: agent, lock: work.Lock(), used: work.Claim.Used}
	if d.age(s.used.Since) > d.Config.Limits.Turn {
		s.used = Used{Since: d.Now}
	}
	// What gh-wake posts is nobody's activity, so the verb itself is the sign of life.
	d.putAgent(agent.Name, d.seen(agent.Name))
	return s, nil
}

// claimToSpeak returns the agent's claim on an item. One that is asked for a fix, a review
// or a reply takes it now, and so does the owner of a pull request.
func (d *decision) claimToSpeak(agent member, ref Ref) (Work, error) {
	claims := without(d.claimsOf(agent.Name), func(w Work) bool { return !ref.IsZero() && w.Item != ref })
	switch {
	case ref.IsZero() && len(claims) != 1:
		return Work{}, Misused.Errorf("%s has %s and no running turn; name the item", agent.Name, plural(len(claims), "claim"))
	case len(claims) > 0:
		return claims[0], nil
	}
	duties := d.duties(agent)
	if i := slices.IndexFunc(duties, func(e Entry) bool { return e.Item == ref && !e.Kind.opensPull() }); i >= 0 {
		return d.claim(agent, duties[i]), nil
	}
	if pull, open := d.openPull(ref); open && d.owner(pull) == agent.Name && d.lockObstacle(Lock{Item: ref}, agent.Name).Kind == "" {
		return d.claim(agent, Entry{Item: ref, Kind: KindFix}), nil
	}
	if len(d.plan.Problems) > 0 {
		return Work{}, d.unreadable(ref.String())
	}
	return Work{}, Denied.Errorf("%s neither claims %s nor was asked there; to take it, run: gh wake claim %[2]s", agent.Name, ref)
}

// use adds one to a counter of s.used and stores it, unless that would pass the limit.
func (d *decision) use(s *speaker, counter *int, limit int, noun string) error {
	if *counter >= limit {
		return Denied.Errorf("%s has posted %s already, the most for one turn; put the rest into your report", s.Name, plural(limit, noun))
	}
	*counter++
	if s.inTurn {
		pulse := *d.state.Agents[s.Name].Pulse
		pulse.Used = s.used
		d.putPulse(pulse)
		return nil
	}
	work := d.work(s.lock)
	claim := *work.Claim
	claim.Used, work.Claim = s.used, &claim
	d.putWork(work)
	return nil
}

func (d *decision) holdsClaim(name Name, lock Lock) bool {
	claim := d.state.Work[lock].Claim
	return claim != nil && claim.Agent == name
}

// Submits reports whether a turn's work may be published when it ends: it is live, holds its claim,
// was not told to stop, and has neither asked a person nor declared a sunset.
func (s State) Submits(agent Name, id PulseID) bool {
	pulse := s.Agents[agent].Pulse
	if !pulse.live() || pulse.ID != id || pulse.Stop != "" || pulse.Asked {
		return false
	}
	claim := s.Work[pulse.Claimed.lock()].Claim
	return claim != nil && claim.Agent == agent && !s.declaredSunset(agent, id)
}

func (s State) declaredSunset(agent Name, id PulseID) bool {
	return slices.ContainsFunc(s.Handoffs[agent], func(h Handoff) bool { return h.Pulse == id && h.Cause == SunsetDeclared })
}

// checkText refuses a text that is too long, or empty although it is required.
func checkText(what, text string, limit int, required bool) error {
	switch {
	case len(text) > limit:
		return Misused.Errorf("%s has more than %d bytes; shorten it", what, limit)
	case required && strings.TrimSpace(Printable(text)) == "":
		return Misused.Errorf("%s is empty; write it out", what)
	}
	return nil
}

func checkTitle(title string) error {
	if utf8.RuneCountInString(title) > maxTitleLength {
		return Misused.Errorf("the title has more than %d characters; shorten it", maxTitleLength)
	}
	return nil
}

// masked hides secrets and local paths in Markdown, where a word in angle brackets would not show.
func masked(text string) string {
	return strings.ReplaceAll(mask(strings.ToValidUTF8(text, "\ufffd")), "<path>", "‹path›")
}

// fitToPost makes an agent's Markdown safe to post in at most so many bytes.
func (d *decision) fitToPost(text string, limit int) string {
	var names []Name
	for _, agent := range d.roster().members {
		names = append(names, Name(agent.handle()))
	}
	return DisarmWithin(masked(cut(text, 2*limit)), names, limit)
}

// fitTitle is fitToPost for a title.
func fitTitle(title string) string {
	runes := []rune(masked(OneLine(cut(title, maxCommentBytes))))
	for room := maxTitleLength; ; room -= 8 {
		if safe := DisarmTitle(string(runes[:min(len(runes), room)])); utf8.RuneCountInString(safe) <= maxTitleLength {
			return safe
		}
	}
}

// speechWaits reports whether an agent has dealt with a duty in words that GitHub does not show yet.
func (d *decision) speechWaits(name Name, entry Entry) bool {
	return !entry.Kind.opensPull() && slices.ContainsFunc(d.state.Outbox, func(w Write) bool {
		switch w.Message.(type) {
		case AgentReview:
			return w.Item == entry.Item && (w.Agent == name || entry.Kind == KindReview)
		case AgentComment, Question:
			return w.Item == entry.Item && w.Agent == name && entry.Kind != KindReview
		}
		return false
	})
}
