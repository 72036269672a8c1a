package landing

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// Select checks what is wanted against the repository's rules, and returns what can merge, in order.
func Select(w *world.World) (members []model.Consent, held []model.Held) {
	var taken []model.Ref
	room := roomToday(w)
	for _, consent := range Wanted(w) {
		pull, _ := w.OpenPull(consent.Pull)
		a := evidence.OfChange(w, pull)
		why := whyNot(w, consent, pull, a)
		lacks, needs := list.Find(a.StandsOn, func(ref model.Ref) bool { return !slices.Contains(taken, ref) })
		if needs {
			why = cmp.Or(why, "it stands on "+lacks.String()+", which must land first")
		}
		if why == "" && consent.Policy == model.LandReviewed {
			if room--; room < 0 {
				why = "no more may land on an agent's review within a day (limits.lands-per-day)"
			}
		}
		if why != "" {
			held = append(held, model.Held{Pull: pull.Ref, Reason: why})
		} else {
			members, taken = append(members, consent), append(taken, pull.Ref)
		}
	}
	return members, held
}

// WhyNamingFails says why naming some pull requests now would not land them all. It is empty if it would.
func WhyNamingFails(w *world.World, pulls []model.Ref) string {
	for _, ref := range pulls {
		pull, open := w.OpenPull(ref)
		if !open {
			continue
		}
		a := evidence.OfChange(w, pull)
		why := train.WhyUnsettled(w, pull)
		if !a.Pending { // or else the landing proves it
			word := model.Word{Change: world.ChangeOf(w, pull), By: w.Actor(), At: w.Now}
			why = whyNot(w, Naming(w, pull, word), pull, a)
		}
		if why != "" {
			return ref.String() + " cannot land yet (" + why + ")"
		}
	}
	return ""
}

// roomToday returns how many more may land on an agent's review alone.
func roomToday(w *world.World) int {
	return w.Config.Limits.LandsPerDay - len(list.Only(w.State.Landing.Landed, func(l model.Landed) bool {
		return l.Policy == model.LandReviewed && w.Age(l.At) < times.OneDay
	}))
}

func whyNot(w *world.World, c model.Consent, pull model.Pull, a model.Assessment) string {
	verdicts, red := evidence.Verdicts(w, pull), w.State.Proofs.Red
	// Whoever names a pull request overrules an agent's request and their own, if they can have seen it.
	request, requested := list.Find(verdicts, func(r model.Remark) bool {
		overruled := c.Named && !r.At.After(c.At) && (r.Author == c.By || !world.ByPerson(w, r))
		return r.Verdict == model.RequestChanges && !overruled
	})
	refusal, refused := list.Find(w.State.Landing.Refusals, func(r model.Refusal) bool {
		return r.Pull == c.Pull && r.Change == c.Change && w.Now.Before(r.Until) && r.Login == ""
	})
	planned, unsettled := w.State.Landing.Plan.Has(c.Pull), train.WhyUnsettled(w, pull)
	if c.Named && unsettled != "" && unsettled == work.TroubleOf(w, pull).Why && work.AskedBefore(w, pull, c.At) {
		unsettled = ""
	}
	var namedAt time.Time
	if c.Named {
		namedAt = c.At
	}
	unsettled = cmp.Or(unsettled, evidence.Objection(w, pull, namedAt))
	mayGoUnproven := a.State == model.PullUnproven && (c.Named || planned)
	// A person may know better, or the mending may be in another pull request.
	namedSinceRed := red != nil && c.Named && c.At.After(red.Since)
	switch {
	case evidence.StoppedAt(w.State).After(c.At):
		return "a person has stopped the team; to go on, run gh wake resume --all"
	case red != nil && red.Culprit != nil && red.Issue != c.Pull:
		return "the base is red since " + red.Culprit.Pull.String() + " landed, and only its revert may land"
	case red != nil && red.AfterLanding && evidence.RepairOf(w.State) != c.Pull && !namedSinceRed:
		return "the base is red since a landing, and only its repair may land; to land this anyway, name it"
	case a.Pending, a.State != model.PullProven && !mayGoUnproven, stack.StandingOf(w, c.Pull).Waits != "",
		w.Record(c.Pull).Closing:
		return a.Headline()
	case unsettled != "":
		return unsettled
	case requested:
		return evidence.DescribeVerdict(w, request)
	case refused:
		return refusal.Why
	case planned: // it waits for its checks when its turn comes
		return evidence.WhyUnreviewed(w, pull, verdicts)
	}
	return cmp.Or(evidence.WhyUnreviewed(w, pull, verdicts), whyUnchecked(w, c, pull, a))
}

// restsOnChecks reports whether the repository's checks are all the proof of what a consent lets land.
func restsOnChecks(w *world.World, c model.Consent) bool {
	return len(w.Config.Verify) == 0 && !c.Unproven
}

// whyUnchecked names the checks that a pull request waits for: those that the base requires, or that are its proof.
func whyUnchecked(w *world.World, c model.Consent, pull model.Pull, a model.Assessment) string {
	switch {
	case restsOnChecks(w, c) && a.State != model.PullProven:
		return "its checks must pass on the newest base, and " +
			cmp.Or(evidence.WhyNotGreen(w, pull), "none has yet")
	case !pull.NeedsChecks:
		return ""
	case pull.Checks == model.ChecksFailed:
		// Only GitHub knows whether those that have failed are required.
		if state, _ := stateOf(w, pull.Ref, w.Began.Add(-world.FeedMaxAge)); state.Status == model.MergeReady {
			return ""
		}
	}
	return evidence.WhyNotGreen(w, pull)
}

func stateOf(w *world.World, pull model.Ref, since time.Time) (model.MergeState, bool) {
	return world.Ask(w, model.MergeStateOf{Pull: pull}, since)
}
