package wake

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

// A note that sends a pull request back goes into the state and into a brief.
const maxNoteBytes = 4000

// Train asks how the agents' open pull requests stand. It reports an [explain.TrainReport], and is not meant to be
// committed.
type Train struct{}

func (Train) apply(d *decision) error {
	d.ExcuseBacklog() // the train does not rest on it
	settle(d)
	report, known := explain.Train(d.World)
	if !known {
		return d.Unreadable("the open pull requests")
	}
	d.report(report)
	return nil
}

// Settle brings the state up to date with GitHub, and wakes nobody.
type Settle struct{}

func (Settle) apply(d *decision) error {
	settle(d)
	publish.ShowEvidence(d.Ledger)
	return nil
}

// Land is a person's word that some pull requests may land. It reports a [LandReport]. A [TakeJob] or a [Tick] then
// carries the landing on.
type Land struct {
	// Pulls may each have the change that the person was shown as their head.
	Pulls []model.Tip
	All   bool
	Train int // pins All
	As    model.Name
}

// LandReport is what a [Land] has covered, and what it has left out of all.
type LandReport struct {
	Asked []model.Ref
	Left  []model.Held
	// NeedsProof means that one of them has none yet.
	NeedsProof bool
	Titles     model.Titles // of the agents' open pull requests
}

func (c Land) apply(d *decision) error {
	if err := byWriter(d, c.As, "land pull requests"); err != nil {
		return err
	} else if c.Train > d.State.Train.Number {
		return fault.Failed.Errorf("there has been no train t%d; to see the last, run: gh wake train", c.Train)
	}
	report := LandReport{Titles: world.TitlesOfPulls(d.World)}
	var consents []model.Consent
	if c.All {
		var pulls []model.Pull
		if pulls, report.Left = landing.All(d.World, c.Train); !d.AllRead(d.Home) {
			return d.FailedReads() // what could not be read may be what leaves one out
		}
		for _, pull := range pulls {
			word, _ := landing.WordOn(d.World, pull, "") // All has left out what it would refuse
			consents = append(consents, model.Consent{Pull: pull.Ref, Word: word})
		}
	}
	for _, named := range c.Pulls {
		ref := d.Spelled(named.Pull)
		if _, open := d.OpenPull(ref); !open {
			if item, _ := d.ItemSince(ref, d.Began); item.State == model.Merged {
				d.Note("%s is merged already", ref)
				continue
			}
		}
		pull, word, err := wordOn(d, ref, named.Head)
		if err != nil {
			return err
		}
		a := evidence.OfChange(d.World, pull)
		if a.State == model.PullHeld { // or a later allow, which is given for another reason, would merge it
			return fault.Failed.Errorf("%s is %s, so nothing lands; to accept that, first run: gh wake allow %[1]s",
				pull.Ref, a.Headline())
		}
		consents = append(consents, landing.Naming(d.World, pull, word))
		report.NeedsProof = report.NeedsProof || a.Pending
		report.Left = list.Without(report.Left, func(h model.Held) bool { return h.Pull == pull.Ref })
	}
	if err := lacksFooting(d, consents); err != nil {
		return err
	}
	for _, consent := range consents {
		if landing.Give(d.Ledger, consent); consent.Named {
			forgetSendingBack(d, consent.Pull)
		}
		report.Asked = append(report.Asked, consent.Pull)
	}
	d.report(report)
	if d.Comment != nil {
		d.report(understood(landingAnswer(d, report)))
	}
	return nil
}

// lacksFooting refuses a selection that lacks what it stands on.
func lacksFooting(d *decision, consents []model.Consent) error {
	all := slices.Concat(consents, landing.Wanted(d.World))
	for _, consent := range consents {
		pull, _ := d.OpenPull(consent.Pull)
		if waits := stack.Place(d.World, pull.Ref).Waits; waits != "" {
			return fault.Failed.Errorf("%s cannot land, as %s; to try it without, run: gh wake retry %[1]s",
				pull.Ref, waits)
		}
		missing := list.Without(stack.Below(d.World, evidence.Of(d.World, pull).StandsOn...), func(ref model.Ref) bool {
			_, open := d.OpenPull(ref)
			return !open || slices.ContainsFunc(all, func(c model.Consent) bool { return c.Pull == ref })
		})
		if len(missing) == 0 {
			continue
		}
		whole := slices.Concat(missing, list.Map(consents, func(c model.Consent) model.Ref { return c.Pull }))
		next := "to land them all, run: " + model.LandCommand(whole)
		if why := landing.WhyNamingFails(d.World, list.With(missing, pull.Ref)); why != "" {
			next = why + "; to see what can, run: gh wake train"
		}
		return fault.Failed.Errorf("%s stands on %s, so nothing lands; %s", pull.Ref, model.NameAll(missing), next)
	}
	return nil
}

// landingAnswer tells a comment's author what lands, and what does not yet.
func landingAnswer(d *decision, report LandReport) string {
	members, held := landing.Select(d.World)
	parts := []string{"Nothing can land now"}
	if len(members) > 0 {
		parts[0] = "Landing " + model.NameAll(list.Map(members, func(c model.Consent) model.Ref { return c.Pull }))
		if d.Snapshot.Home.Viewer == model.ActionsBot {
			parts[0] += " as soon as a bridge or gh wake land runs, since a workflow's own token does not merge"
		}
	}
	for _, waits := range list.Head(slices.Concat(held, report.Left), 10) {
		parts = append(parts, waits.Pull.String()+" does not: "+waits.Reason)
	}
	return strings.Join(parts, ". ") + "."
}

// byWriter refuses an agent and a bot, and reads the pull requests as they are now.
func byWriter(d *decision, as model.Name, deed string) error {
	if err := world.OnlyPerson(d.World, as, deed); err != nil {
		return err
	} else if d.Actor().IsBot() {
		return fault.Denied.Errorf("%s is no person, and only a person may %s; run this under your own login",
			d.Actor(), deed)
	} else if _, known := d.PullsSince(d.Home, d.Began); !known {
		return d.Unreadable("the open pull requests")
	}
	return nil
}

// wordOn returns an agent's open pull request, also by its issue, and the speaker's word on it.
func wordOn(d *decision, ref model.Ref, seen string) (model.Pull, model.Word, error) {
	pull, open := d.OpenPull(ref)
	if !open {
		pull, open = world.PullOf(d.World, d.Record(ref))
	}
	if !open || world.Owner(d.World, pull) == "" {
		return pull, model.Word{}, cmp.Or(d.FailedReads(), fault.Failed.Errorf(
			"%s is no open pull request of an agent; to see those, run: gh wake train", ref))
	}
	word, err := landing.WordOn(d.World, pull, seen)
	return pull, word, err
}

func forgetSendingBack(d *decision, pull model.Ref) {
	if record := d.Record(pull); record.SentBack != nil && record.SentBack.By == d.Actor() {
		record.SentBack = nil
		d.PutWork(record)
	}
}

// Judgement is a person's word on one pull request.
type Judgement struct {
	Pull model.Ref
	Seen string // the change that they were shown, if that is known
	Note string
	As   model.Name // empty for a person
}

func (j Judgement) word(d *decision, deed string) (model.Pull, model.Word, error) {
	ref := d.Spelled(j.Pull)
	badNote := model.CheckText("the note", j.Note, maxNoteBytes, false)
	if err := cmp.Or(byWriter(d, j.As, deed+" "+ref.String()), badNote); err != nil {
		return model.Pull{}, model.Word{}, err
	}
	pull, word, err := wordOn(d, ref, j.Seen)
	word.Note = prose.Mask(strings.TrimSpace(j.Note))
	return pull, word, err
}

func logWord(d *decision, event model.EventType, pull model.Pull, word model.Word) {
	d.Log(model.Event{
		Type: event, Agent: world.Owner(d.World, pull), Item: pull.Ref,
		Detail: prose.Scrub(strings.TrimSuffix("by "+string(model.Person(word.By))+": "+word.Note, ": ")),
	})
}

// Approve records an approval in the state, for a person who shares the agent's login and so cannot review on GitHub.
type Approve Judgement

func (c Approve) apply(d *decision) error {
	if planAwaits(d, c.Pull) { // on its issue, the word can mean nothing else
		return SteerPlan{Item: c.Pull, Verb: PlanApprove, Note: c.Note, As: c.As}.apply(d)
	}
	pull, word, err := Judgement(c).word(d, "approve")
	if err != nil {
		return err
	}
	forgetSendingBack(d, pull.Ref)
	record := d.Record(pull.Ref)
	record.Approved = list.With(list.Without(evidence.Approvals(d.World, pull), func(old model.Word) bool {
		return old.By == word.By
	}), word)
	d.PutWork(record)
	logWord(d, model.EventApproved, pull, word)
	said := pull.Ref.String() + " is approved, as it is now"
	if rule := evidence.WhyUnreviewed(d.World, pull, evidence.Verdicts(d.World, pull)); rule != "" &&
		pull.Decision != model.ChangesRequested {
		said += "; but " + rule + ", which only a review on GitHub gives"
		if d.Comment != nil {
			d.report(understood(said + "."))
		}
	}
	d.Note("%s", said)
	publish.ShowEvidence(d.Ledger)
	return nil
}

// SendBack gives a pull request back to its agent, with a note.
type SendBack Judgement

func (c SendBack) apply(d *decision) error {
	pull, word, err := Judgement(c).word(d, "send back")
	if err = cmp.Or(err, model.CheckText("the note", c.Note, maxNoteBytes, true)); err != nil {
		return err
	}
	landing.Withdraw(d.Ledger, pull.Ref)
	for _, lock := range world.RelatedLocks(d.World, pull.Ref) {
		if work := d.Work(lock); work.Parked != nil && work.Parked.Awaits == "" {
			ledger.Unpark(d.Ledger, lock, "sent back by "+string(model.Person(word.By)))
		}
	}
	record := d.Record(pull.Ref)
	record.SentBack, record.Approved, record.Counts = &word, nil, model.Counts{}
	d.PutWork(record)
	logWord(d, model.EventSentBack, pull, word)
	d.Enqueue(pull.Ref, "", model.SentBack{Word: word})
	d.Note("%s goes back to %s", pull.Ref, world.Owner(d.World, pull))
	return nil
}

// Drop closes a pull request and parks its issue. What stands on it waits.
type Drop Judgement

func (c Drop) apply(d *decision) error {
	if d.Comment != nil {
		comment := *d.Comment
		defer func(was *world.CommandComment) { d.Comment = was }(d.Comment)
		comment.At, d.Comment = d.Now, &comment // it is meant whatever was pushed since
	}
	pull, word, err := Judgement(c).word(d, "drop")
	if err != nil {
		return err
	}
	landing.Withdraw(d.Ledger, pull.Ref)
	record := d.Record(pull.Ref)
	record.Closing = true
	d.PutWork(record)
	why := strings.TrimSuffix(string(model.Person(word.By))+" dropped it: "+word.Note, ": ")
	ledger.StopTurn(d.Ledger, record.Lock(), "its pull request was dropped")
	logWord(d, model.EventDropped, pull, word)
	d.Enqueue(pull.Ref, "", model.Closing{Why: why + ".", Pull: true})
	d.Note("%s is dropped", pull.Ref)
	if issue, has := world.IssueWork(d.World, pull); has {
		ledger.Reject(d.Ledger, issue, pull.Ref)
		d.Note("%s is parked; for another try, run: gh wake retry %[1]s", issue.Item)
	}
	for _, other := range train.InOrder(d.World) {
		onIt := func(s model.Support) bool { return s.Pull == pull.Ref }
		if support, stands := list.Find(stack.Of(d.World, other.Ref).On, onIt); stands && support.Collided {
			d.Note("%s had given way to it, and is made to stand without it", other.Ref)
		} else if stands {
			d.Note("%s stands on it, and waits", other.Ref)
		}
	}
	return nil
}

func parseLandSlash(s slashLine) (Command, error) {
	switch words := list.Map(s.words, bare); {
	case len(words) == 0:
		return Land{Pulls: []model.Tip{{Pull: s.item}}, As: s.maybeAs}, nil
	case words[0] != world.Everybody:
		return nil, errors.New("write it as: /wake land, or /wake land all [ID]")
	case len(words) == 1:
		return Land{All: true, As: s.maybeAs}, nil
	default:
		number, err := model.ParseTrainID(words[1])
		return Land{All: true, Train: number, As: s.maybeAs}, err
	}
}
