package landing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/world"
)

// A person's word to land lapses after this time.
const consentLasts = times.OneDay

// Wanted returns the consents that stand, those of the policy too, in the train's order.
func Wanted(w *world.World) (wanted []model.Consent) {
	if !w.State.Landing.Active(w.Config.Land) {
		return nil
	}
	for _, pull := range train.InOrder(w) {
		consent, given := list.Find(w.State.Landing.Consents, func(c model.Consent) bool {
			return c.Pull == pull.Ref && lapse(w, c, pull) == ""
		})
		if !given {
			word := model.Word{Change: world.ChangeOf(w, pull)}
			consent = model.Consent{Pull: pull.Ref, Word: word, Policy: policyFor(w, pull)}
			given = consent.Policy != ""
		}
		if given {
			wanted = append(wanted, consent)
		}
	}
	return wanted
}

// lapse says why a consent counts no more.
func lapse(w *world.World, c model.Consent, pull model.Pull) string {
	switch {
	case c.Change != world.ChangeOf(w, pull):
		return "it has changed since " + string(model.Person(c.By)) + " said that it may land"
	case w.Age(c.At) > consentLasts:
		return "it has not landed within " + times.Short(consentLasts) + " of the word of " + string(model.Person(c.By))
	}
	return ""
}

// policyFor returns the policy under which a pull request lands by itself, or nothing.
func policyFor(w *world.World, pull model.Pull) model.LandPolicy {
	if w.Config.Land == model.LandOff || world.WhyDisabled(w) != "" || stillSentBack(w, pull) {
		return ""
	}
	a := evidence.OfChange(w, pull)
	if !w.State.Landing.Plan.Has(pull.Ref) &&
		(a.State != model.PullProven || len(w.Config.Verify) > 0 && !train.IsAboard(w, pull.Ref)) {
		return ""
	}
	var approvedAt time.Time // by a person
	var byAgent bool
	for _, word := range evidence.Approvals(w, pull) {
		approvedAt = times.Latest(approvedAt, word.At)
	}
	family := w.Member(world.Owner(w, pull)).Family
	for _, verdict := range evidence.Verdicts(w, pull) {
		other := w.Member(world.DeclaredVoice(w, verdict)).Family
		switch {
		case verdict.Verdict == model.RequestChanges:
			return ""
		case verdict.Kind != model.Review && verdict.Head == "": // it names no commit
		case world.ByPerson(w, verdict):
			approvedAt = times.Latest(approvedAt, verdict.At)
		case family != "" && other != "" && !strings.EqualFold(family, other):
			byAgent = true
		}
	}
	switch {
	case approvedAt.IsZero() && !byAgent, doubtedSince(w, pull, approvedAt),
		evidence.Objection(w, pull, time.Time{}) != "":
	case !approvedAt.IsZero():
		return model.LandApproved
	case w.Config.Land == model.LandReviewed && len(a.Risks) == 0 && !awaitsPerson(w, pull):
		return model.LandReviewed
	}
	return ""
}

// doubtedSince reports whether a person has had something to say about a pull request's head since a time. No code can
// tell whether an agent's answer has settled it.
func doubtedSince(w *world.World, pull model.Pull, at time.Time) bool {
	return slices.ContainsFunc(world.SincePush(w, pull), func(r model.Remark) bool {
		return r.Verdict == "" && (r.Tone == "" || r.Tone == model.Dismissal) && model.ClearlyBefore(at, r.At) &&
			world.ByPerson(w, r)
	})
}

// awaitsPerson reports whether a person or a team has been asked to review a pull request.
func awaitsPerson(w *world.World, pull model.Pull) bool {
	return slices.ContainsFunc(pull.Requests, func(request model.ReviewRequest) bool {
		_, isAgent := w.Roster().ByLogin[request.Reviewer]
		return !isAgent && !request.Reviewer.IsBot()
	})
}

// stillSentBack reports whether somebody has sent a pull request back, and has not approved it since.
func stillSentBack(w *world.World, pull model.Pull) bool {
	back := w.Record(pull.Ref).SentBack
	return back != nil && !slices.ContainsFunc(evidence.Verdicts(w, pull), func(r model.Remark) bool {
		return r.Verdict == model.Approve && r.Author == back.By && r.At.After(back.At) && world.ByPerson(w, r)
	})
}

// checkSaidAfterPush refuses a word that came before what it would be about.
func checkSaidAfterPush(w *world.World, pull model.Pull) error {
	pushedAt, e := world.PushedAt(w, pull), world.EvidenceOn(w, pull)
	// Within one second, only a commit that gh-wake knew already can have come first.
	if w.Comment != nil && (pushedAt.After(w.SaidAt()) || e.At.IsZero() && pushedAt.Equal(w.SaidAt()) &&
		len(w.Config.Verify) > 0) {
		return fault.Failed.Errorf("%s has changed since this was said; read it, and then say it anew", pull.Ref)
	}
	return nil
}

// WordOn returns the word that the person who is speaking gives on a pull request. Seen is the change that they were
// shown, if that is known.
func WordOn(w *world.World, pull model.Pull, seen string) (model.Word, error) {
	word := model.Word{Change: world.ChangeOf(w, pull), By: w.Actor(), At: w.SaidAt()}
	if seen != "" && seen != word.Change {
		return word, fault.Failed.Errorf("%s has changed since it was shown, so nothing was done; look at it again",
			pull.Ref)
	}
	return word, checkSaidAfterPush(w, pull)
}

// Naming returns the consent of a person who names a pull request.
func Naming(w *world.World, pull model.Pull, word model.Word) model.Consent {
	unproven := evidence.OfChange(w, pull).State == model.PullUnproven
	return model.Consent{Pull: pull.Ref, Word: word, Named: true, Unproven: unproven}
}

// All returns what a person means by all: what was aboard when they spoke or, with a number, in that train. It leaves
// out what must be named. Where there is no train, it is what the checks have proven.
func All(w *world.World, number int) (pulls []model.Pull, left []model.Held) {
	var taken []model.Ref
	for _, pull := range train.InOrder(w) {
		a := evidence.OfChange(w, pull)
		seat, seated := evidence.Seated(w, pull)
		lacks, needs := list.Find(a.StandsOn, func(ref model.Ref) bool { return !slices.Contains(taken, ref) })
		var why string
		switch hasTrain, byName := len(w.Config.Verify) > 0, ByName(w, pull); {
		case byName != "":
			why = a.Headline() + "; to land it anyway, run: " + byName
		case a.State != model.PullProven:
			why = a.Headline()
		case hasTrain && !seated:
			why = cmp.Or(train.WhyUnsettled(w, pull), "it is not aboard the train")
		case hasTrain && (number > 0 && seat.Since > number || model.ClearlyBefore(w.SaidAt(), seat.At)),
			checkSaidAfterPush(w, pull) != nil:
			why = "it has boarded since"
		case a.NeedsNaming():
			why = a.WhyByName() + ", so it lands only when it is named"
		case needs:
			why = "it stands on " + lacks.String() + ", which is left out"
		default:
			why = cmp.Or(train.WhyUnsettled(w, pull), evidence.Objection(w, pull, time.Time{}))
		}
		if why != "" {
			left = append(left, model.Held{Pull: pull.Ref, Reason: why})
		} else {
			pulls, taken = append(pulls, pull), append(taken, pull.Ref)
		}
	}
	return pulls, left
}

// Give stores a consent. What has kept the pull request from landing is tried again.
func Give(l *ledger.Ledger, consent model.Consent) {
	state := &l.State.Landing
	if old, had := list.Find(state.Consents, func(c model.Consent) bool {
		return c.Pull == consent.Pull && c.Change == consent.Change && c.Named
	}); had {
		consent.Named, consent.Unproven = true, old.Unproven // saying it again skips no check
	}
	Withdraw(l, consent.Pull)
	state.Consents, state.Lease = list.With(state.Consents, consent), model.Lease{}
	record := l.Record(consent.Pull)
	record.Lease = model.Lease{}
	l.PutWork(record)
	l.Log(model.Event{
		Type: model.EventLanding, Item: consent.Pull, Outcome: "asked",
		Detail: "by " + string(model.Person(consent.By)),
	})
}

// Withdraw takes back the consent for a pull request.
func Withdraw(l *ledger.Ledger, pull model.Ref) {
	state := &l.State.Landing
	state.Consents = list.Without(state.Consents, func(c model.Consent) bool { return c.Pull == pull })
	state.Refusals = list.Without(state.Refusals, func(r model.Refusal) bool { return r.Pull == pull })
	l.Changed = true
	l.Forget()
}
