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
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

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
		landing.Give(d.Ledger, consent)
		if consent.Named {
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

func pullsOf(consents []model.Consent) []model.Ref {
	return list.Map(consents, func(c model.Consent) model.Ref { return c.Pull })
}

// lacksFooting refuses a selection that lacks what it stands on.
func lacksFooting(d *decision, consents []model.Consent) error {
	all := pullsOf(slices.Concat(consents, landing.Wanted(d.World)))
	for _, consent := range consents {
		pull, _ := d.OpenPull(consent.Pull)
		if waits := stack.StandingOf(d.World, pull.Ref).Waits; waits != "" {
			return fault.Failed.Errorf("%s cannot land, as %s; to try it without, run: gh wake retry %[1]s",
				pull.Ref, waits)
		}
		missing := list.Without(stack.Below(d.World, evidence.Of(d.World, pull).StandsOn...), func(ref model.Ref) bool {
			_, open := d.OpenPull(ref)
			return !open || slices.Contains(all, ref)
		})
		if len(missing) == 0 {
			continue
		}
		whole := slices.Concat(missing, pullsOf(consents))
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
		parts[0] = "Landing " + model.NameAll(pullsOf(members))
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
	if err := onlyWriter(d.World, as, deed); err != nil {
		return err
	} else if _, known := d.PullsSince(d.Home, d.Began); !known {
		return d.Unreadable("the open pull requests")
	}
	return nil
}

// agentsPull finds an agent's open pull request, also by its issue.
func agentsPull(w *world.World, ref model.Ref) (model.Pull, bool) {
	pull, open := w.OpenPull(ref)
	if !open {
		pull, open = world.PullOf(w, w.Record(ref))
	}
	return pull, open && world.Owner(w, pull) != ""
}

// wordOn returns an agent's open pull request, and the speaker's word on it.
func wordOn(d *decision, ref model.Ref, seen string) (model.Pull, model.Word, error) {
	pull, found := agentsPull(d.World, ref)
	if !found {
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
