package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

const maxAllowedFiles = 1000

// Allow lets an item's work have exactly the protected files that were shown to a writer.
type Allow struct {
	Item model.Ref
	As   model.Name // empty for a person
}

func (c Allow) apply(d *decision) error {
	ref := d.Spelled(c.Item)
	if err := onlyWriter(d.World, c.As, "allow "+ref.String()); err != nil {
		return err
	}
	var locks []model.Lock
	d.Leniently(func() { locks = world.RelatedLocks(d.World, ref) })
	work, waits := list.Find(list.Map(locks, d.Work), func(work model.Work) bool { return work.Protected != nil })
	if !waits {
		return allowRunner(d, ref)
	}
	held, paths := *work.Protected, model.DescribePaths(model.PathsOf(work.Protected.Contents))
	switch {
	case held.Allowed:
		d.Note("%s may change %s already", work.Item, paths)
		return nil
	case !publish.ShownBeforeSaid(d.World, work.Item, held):
		return fault.Failed.Errorf("the protected change of %s was shown only after this was said; "+
			"read it, and then allow it anew", work.Item)
	}
	held.Allowed, work.Protected = true, &held
	work.Allowed = slices.Concat(list.Without(work.Allowed, func(c model.Content) bool {
		return slices.Contains(held.Contents, c)
	}), held.Contents)
	work.Allowed = list.Tail(work.Allowed, maxAllowedFiles)
	d.PutWork(work)
	why := "allowed by " + string(model.Person(d.Actor()))
	d.Log(model.Event{
		Type: model.EventAllowed, Agent: work.Owner, Item: work.Item, Detail: prose.Scrub(why + ": " + paths),
	})
	if work.Awaits(model.WaitProtected) {
		d.Leniently(func() { ledger.Unpark(d.Ledger, work.Lock(), why) })
	}
	d.Note("%s may change %s, exactly as shown", work.Item, paths)
	return nil
}

// allowRunner lets a pull request go on that is held for changing how tests are run.
func allowRunner(d *decision, ref model.Ref) error {
	pull, found := agentsPull(d.World, ref)
	var held model.Assessment
	if found {
		held = evidence.Of(d.World, pull)
	}
	proof := held.Evidence.Proof
	switch issue, record := d.Record(held.Issue), d.Record(pull.Ref); {
	case proof == nil || len(evidence.NotAllowed(*proof, slices.Concat(issue.Allowed, record.Allowed))) == 0:
		return cmp.Or(d.FailedReads(), fault.Failed.Errorf(
			"no protected or held change of %s waits for a writer; to see what does, run: gh wake status", ref))
	case model.ClearlyBefore(d.SaidAt(), held.Evidence.At):
		return fault.Failed.Errorf("%s was proven only after this was said; read it, and then allow it anew", pull.Ref)
	default:
		record.Allowed = list.Tail(slices.Concat(record.Allowed, proof.Tests.Runner), maxAllowedFiles)
		d.PutWork(record)
	}
	paths := model.DescribePaths(model.PathsOf(proof.Tests.Runner))
	d.Log(model.Event{
		Type: model.EventAllowed, Agent: held.Agent, Item: pull.Ref,
		Detail: prose.Scrub("allowed by " + string(model.Person(d.Actor())) + ": " + paths),
	})
	d.Note("%s may change how tests are run in %s, exactly as it does now", pull.Ref, paths)
	publish.ShowEvidence(d.Ledger)
	return nil
}

// Publish hands in the work of a claim outside a bridge's turn. One of Submission and Protected is set.
// It changes none of the item's counts.
type Publish struct {
	Agent      model.Name
	Item       model.Ref // zero for its only claim
	Submission *model.Submission
	Protected  *model.ProtectedChange
	Proof      *model.ProofResult
}

func (c Publish) apply(d *decision) error {
	agent, err := world.Speaker(d.World, c.Agent)
	if err != nil {
		return err
	}
	if (c.Submission == nil) == (c.Protected == nil) {
		return fault.Misused.Errorf("there is nothing to hand in; run: gh wake submit")
	}
	work, err := publish.ClaimToSpeak(d.Ledger, agent, d.Spelled(c.Item))
	if err != nil {
		return err
	}
	if c.Submission != nil && publish.Plans(d.World, agent.Name, work.Lock()) {
		return submitPlan(d, work, *c.Submission)
	}
	if work.Duty != model.DutyWork && (c.Protected != nil || c.Submission.Head != "") {
		return fault.Denied.Errorf("%s was asked for a %s on %s, and not for commits; submit none", agent.Name,
			work.Duty, work.Item)
	}
	if _, known := d.PullsSince(work.Item.Repo, d.Began); !known {
		return d.Unreadable("the open pull requests")
	}
	d.PutAgent(agent.Name, signals.Seen(d.World, agent.Name))
	d.Leniently(func() {
		publish.HandIn(d.Ledger, work, model.Receipt{Submission: c.Submission, Protected: c.Protected, Proof: c.Proof})
		if c.Proof != nil && c.Submission != nil {
			ledger.LearnFrom(d.Ledger, work.Item, c.Submission.Base, *c.Proof)
		}
	})
	work = d.Work(work.Lock())
	if work.Claim != nil && !work.Claim.Kind.OpensPull() && !world.InLiveTurn(d.World, work) {
		ledger.EndClaim(d.Ledger, work.Lock(), model.EndDone, "")
	}
	return nil
}
