package publish

import (
	"cmp"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// What an agent may post in one turn.
const (
	MaxTurnComments = 20
	MaxTurnReviews  = 1
	MaxTurnIssues   = 5
	MaxCommentBytes = 20_000
)

// Speaker is an agent on the item about which it may speak.
type Speaker struct {
	model.Member
	Lock   model.Lock
	InTurn bool
	Used   model.Used
}

// SpeakOn finds what entitles an agent to speak about an item: its turn, its claim, or being asked.
func SpeakOn(l *ledger.Ledger, name model.Name, ref model.Ref, id model.PulseID) (Speaker, error) {
	agent, err := world.Speaker(l.World, name)
	if err = cmp.Or(err, ledger.OutboxFull(l.World)); err != nil {
		return Speaker{}, err
	}
	if !ref.IsZero() {
		ref = l.Spelled(ref)
	}
	pulse := l.PulseOf(agent.Name)
	onItem := pulse.Live() && (ref.IsZero() || ref == pulse.Claimed.Item)
	switch {
	case id != "" && (!pulse.Live() || pulse.ID != id):
		return Speaker{}, fault.Denied.Errorf("this turn of %s has ended, so nothing was posted; stop working on it",
			agent.Name)
	case id != "" && !onItem:
		return Speaker{}, fault.Denied.Errorf("this turn is for %s, so it may not write to %s; leave the item out",
			pulse.Claimed.Item, ref)
	case onItem && pulse.Stop != "":
		return Speaker{}, fault.Denied.Errorf("this turn was told to stop (%s), so nothing was posted; end it now",
			pulse.Stop)
	case onItem:
		return Speaker{agent, pulse.Claimed.Lock(), true, pulse.Used}, nil
	}
	work, err := ClaimToSpeak(l, agent, ref)
	if err != nil {
		return Speaker{}, err
	}
	s := Speaker{Member: agent, Lock: work.Lock(), Used: work.Claim.Used}
	if l.Age(s.Used.Since) > l.Config.Limits.Turn {
		s.Used = model.Used{Since: l.Now}
	}
	// What gh-wake posts is nobody's activity, so the verb itself is the sign of life.
	l.PutAgent(agent.Name, signals.Seen(l.World, agent.Name))
	return s, nil
}

// ClaimToSpeak returns the agent's claim on an item. One that is asked for a fix, a review
// or a reply takes it now, and so does the owner of a pull request.
func ClaimToSpeak(l *ledger.Ledger, agent model.Member, ref model.Ref) (model.Work, error) {
	claims := list.Only(world.ClaimsOf(l.World, agent.Name), func(r model.Work) bool {
		return ref.IsZero() || r.Item == ref
	})
	switch {
	case ref.IsZero() && len(claims) != 1:
		return model.Work{}, fault.Misused.Errorf("%s has %s and no running turn; name the item", agent.Name,
			prose.Plural(len(claims), "claim"))
	case len(claims) > 0:
		return claims[0], nil
	}
	for _, duty := range work.Duties(l.World, agent) {
		if duty.Item == ref && !duty.Kind.OpensPull() {
			return ledger.Claim(l, agent, duty), nil
		}
	}
	if pull, open := l.OpenPull(ref); open && world.Owner(l.World, pull) == agent.Name &&
		backlog.LockObstacle(l.World, model.Lock{Item: ref}, agent.Name).Kind == "" {
		return ledger.Claim(l, agent, model.Entry{Item: ref, Kind: model.KindFix}), nil
	}
	if !l.AllRead(ref.Repo) {
		return model.Work{}, l.Unreadable(ref.String())
	}
	return model.Work{}, fault.Denied.Errorf(
		"%s neither claims %s nor was asked there; to take it, run: gh wake claim %[2]s", agent.Name, ref)
}

// CountPost adds one to a counter of s.Used and stores it, unless that would pass the limit.
func CountPost(l *ledger.Ledger, s *Speaker, counter *int, limit int, noun string) error {
	if *counter >= limit {
		return fault.Denied.Errorf("%s has posted %s already, the most for one turn; put the rest into your report",
			s.Name, prose.Plural(limit, noun))
	}
	*counter++
	if s.InTurn {
		pulse := *l.PulseOf(s.Name)
		pulse.Used = s.Used
		l.PutPulse(pulse)
		return nil
	}
	work := l.Work(s.Lock)
	claim := *work.Claim
	claim.Used, work.Claim = s.Used, &claim
	l.PutWork(work)
	return nil
}

// masked hides secrets and local paths in Markdown, where a word in angle brackets would not show.
func masked(text string) string {
	return strings.ReplaceAll(prose.Mask(strings.ToValidUTF8(text, "\ufffd")), "<path>", "‹path›")
}

// FitToPost makes an agent's Markdown safe to post in at most so many bytes.
func FitToPost(w *world.World, text string, limit int) string {
	names := list.Map(w.Roster().Members, func(m model.Member) model.Name { return model.Name(m.Handle()) })
	return markdown.DisarmWithin(masked(prose.Cut(text, 2*limit)), names, limit)
}

// FitTitle is [FitToPost] for a title.
func FitTitle(title string) string {
	runes := []rune(masked(prose.OneLine(prose.Cut(title, MaxCommentBytes))))
	for room := model.MaxTitleLength; ; room -= 8 {
		if safe := markdown.DisarmTitle(string(list.Head(runes, room))); model.CheckTitle(safe) == nil {
			return safe
		}
	}
}
