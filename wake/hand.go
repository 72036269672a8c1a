package wake

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// Hand gives an agent any pull request of home, which it then fixes as it would its own.
type Hand struct {
	Pull  model.Ref
	Agent model.Name
	As    model.Name // empty for a person
}

func (c Hand) apply(d *decision) error {
	ref := d.Spelled(c.Pull)
	agent, err := d.Agent(c.Agent)
	if err = cmp.Or(err, world.OnlyPerson(d.World, c.As, "hand "+ref.String()+" to an agent")); err != nil {
		return err
	}
	d.PullsSince(ref.Repo, d.Began)
	settle(d)
	pull, open := d.OpenPull(ref)
	if !open {
		return refuseHanding(d.World, ref, agent.Name)
	}
	issue, _ := world.IssueWork(d.World, pull)
	switch why, claim := work.WhyNotHanded(d.World, pull), cmp.Or(d.Record(ref).Claim, issue.Claim); {
	case why != "":
		return fault.Failed.Errorf("%s %s; for an agent's opinion, mention it there", ref, why)
	case agent.HostedBy(model.HostedCopilot):
		return fault.Failed.Errorf("%s is Copilot, which gh-wake can only assign issues; mention @copilot on %s",
			agent.Name, ref)
	case agent.Status != model.Active:
		return fault.Failed.Errorf("%s is %s; set its status to active in .github/wake.yml", agent.Name, agent.Status)
	case claim != nil && claim.Agent == agent.Name:
		d.Note("%s is at work on %s already", agent.Name, ref)
		return nil
	case claim != nil:
		return fault.Taken.Errorf("%s is claimed by %s; to end that first, run: gh wake takeover %[1]s", ref,
			claim.Agent)
	}
	if why := world.Cancelled(d.World, pull).Text; why != "" {
		return fault.Failed.Errorf("no agent works on %s, as %s; undo that first", ref, why)
	}
	ledger.Hand(d.Ledger, pull, agent.Name, d.Actor())
	d.Note("%s is a fix for %s, which may push to its branch; to take it back, run: gh wake takeover %[1]s", ref,
		agent.Name)
	return nil
}

func refuseHanding(w *world.World, ref model.Ref, to model.Name) error {
	item, known := w.ItemSince(ref, w.Began)
	switch found := backlog.NotOpen(w, item); {
	case known && found.Kind != "":
		return fault.Failed.Errorf("%s %s", ref, found.Why)
	case known && !item.IsPull:
		return fault.Failed.Errorf("%s is an issue; to give it to %s, comment on it: /wake claim %[2]s", ref, to)
	}
	return cmp.Or(w.FailedReads(), fault.Failed.Errorf("GitHub does not list %s as open yet; try again", ref))
}

// hands reports whether a person who gives an item to an agent means [Hand]: it is a pull request, and no fix or
// review of it is that agent's already.
func hands(w *world.World, agent model.Member, ref model.Ref) bool {
	_, isPull := w.OpenPull(ref)
	return isPull && !slices.ContainsFunc(work.Duties(w, agent), beyondReply(ref))
}
