package wake

import (
	"cmp"
	"slices"
)

// WaitCISecrets is the wait for a person's word that CI may run agents' branches with secrets.
const WaitCISecrets WaitKind = "ci-secrets"

// Exposed is what a tick has found of one repository's workflows, and has announced.
type Exposed struct {
	Item   Ref    `json:"item"` // the first that had to wait
	Branch string `json:"branch"`
	Base   string `json:"base,omitempty"`
	Why    string `json:"why"`
	Cure   string `json:"cure"`
	// Lifted is kept, or a tick whose token cannot see the repository's
	// default permissions would announce them after each one whose token can.
	Lifted bool `json:"lifted,omitempty"`

	byDefault bool
	unknown   bool // the workflows could not be read
}

// exposure says why an agent may not start a turn whose commits would be pushed. It is nil if it may.
func (d *decision) exposure(agent member, entry Entry) *Exposed {
	if d.Config.CISecrets || entry.lock().Duty != DutyWork || agent.hostedBy(HostedCopilot) {
		return nil
	}
	work := d.work(entry.lock())
	at := Exposed{Item: entry.Item, Branch: cmp.Or(work.Branch, branchOf(entry.Item))}
	if entry.Item.Repo == d.home {
		at.Base = d.Config.Base
	}
	if pull, open := d.openPull(entry.Item); open {
		at.Branch, at.Base = pull.Head, pull.Base
	}
	return d.checkWorkflows(at)
}

// exposedSinceDealt takes the dealer's word for default permissions that this token cannot see.
// Otherwise an admin's tick would deal the entry again each time that it is dropped here.
func (d *decision) exposedSinceDealt(agent member, entry Entry) bool {
	found := d.exposure(agent, entry)
	return found != nil && (!found.byDefault || d.Snapshot.Workflows[entry.Item.Repo].value.DefaultToken == TokenWrites)
}

func (d *decision) checkWorkflows(at Exposed) *Exposed {
	repo := at.Item.Repo
	workflows, known := lookup(d, d.Snapshot.Workflows[repo], d.Began.Add(-feedMaxAge), repo, &d.plan.Needs.Workflows)
	all := workflows.Exposures(at.Branch, at.Base)
	switch {
	case d.Snapshot.Workflows[repo].readAt.IsZero():
		return nil // this plan is void, and going on finds the rest of what it needs
	case !known:
		at.Why, at.Cure, at.unknown = "the workflows of "+string(repo)+" could not be read", "try again, or "+CISecretsCure, true
	case len(all) == 0:
		return nil
	default:
		at.Why, at.Cure, at.byDefault = all.String(), all.Cure(), all.byDefault()
		if repo != d.home {
			at.Why = "in " + string(repo) + ", " + at.Why
		}
	}
	return &at
}

// dealable returns the part of a queue that may be dealt, and the first reason why some of it may not.
func (d *decision) dealable(agent member, want queuePart, queue []Entry) (_ []Entry, first *Exposed) {
	want.skip = cloneMap(want.skip)
	for {
		var found *Exposed
		at := slices.IndexFunc(queue, func(entry Entry) bool {
			found = d.exposure(agent, entry)
			d.recordExposure(entry, found)
			return found != nil
		})
		if at < 0 {
			return queue, first
		}
		first, want.skip[queue[at].lock()] = cmp.Or(first, found), true
		if queue[at].Kind == KindBacklog && !d.skipBacklogOf(found.Item.Repo, want.skip) {
			// Looking further down would cost points, and find nothing.
			want.limit = min(want.limit, len(without(d.duties(agent), func(e Entry) bool { return want.skip[e.lock()] })))
		}
		queue = d.queue(agent, want)
	}
}

// skipBacklogOf skips a repository's cards, and reports whether any others are left.
func (d *decision) skipBacklogOf(repo Repo, skip map[Lock]bool) (others bool) {
	for _, card := range d.board.ranked {
		if card.Item.Repo == repo {
			skip[Lock{Item: card.Item}] = true
		}
		others = others || !skip[Lock{Item: card.Item}]
	}
	return others
}

func (e *Exposed) signal() Signal {
	return no("no turn that builds starts, as %s; %s", e.Why, e.Cure).
		when("the config says ci-secrets: allow, or the workflow changes")
}

// recordExposure keeps the state in line with workflows that have been read for an entry anyway.
func (d *decision) recordExposure(entry Entry, found *Exposed) {
	all := d.state.Team.Exposed
	at := slices.IndexFunc(all, func(e Exposed) bool { return e.Item.Repo == entry.Item.Repo })
	store := func(record Exposed) {
		record.byDefault = false
		d.state.Team.Exposed = with(without(all, func(e Exposed) bool { return e.Item.Repo == record.Item.Repo }), record)
		d.plan.Changed = true
	}
	if _, known := d.Snapshot.Workflows[entry.Item.Repo].Get(); !known || d.Config.CISecrets || entry.lock().Duty != DutyWork {
		return
	}
	if at < 0 || all[at].Lifted {
		if found != nil && (at < 0 || !found.byDefault) {
			store(*found)
			d.announce(Notice{Kind: WaitCISecrets, Item: found.Item, Why: found.Why})
		}
		return
	}
	record := all[at]
	if now := d.checkWorkflows(record); now == nil {
		record.Lifted = true
		store(record)
	} else if !now.byDefault && now.Why != record.Why {
		store(*now)
	}
}

// exposureWaits lists what ticks have found.
func (d *decision) exposureWaits() (waits []Wait) {
	for _, record := range d.state.Team.Exposed {
		if !record.Lifted && !d.Config.CISecrets {
			waits = append(waits, record.wait())
		}
	}
	return waits
}

func (e *Exposed) wait() Wait {
	return Wait{Kind: WaitCISecrets, Item: e.Item, Why: "no turn that builds starts, as " + e.Why, Cure: e.Cure}
}

// withExposures adds to a status what the next tick will find, by the verdicts that it would give.
func withExposures(waits []Wait, verdicts []AgentVerdict) []Wait {
	for _, verdict := range verdicts {
		found := verdict.exposed
		if found == nil || found.unknown {
			continue
		}
		if !slices.ContainsFunc(waits, func(w Wait) bool { return w.Kind == WaitCISecrets && w.Item.Repo == found.Item.Repo }) {
			waits = append([]Wait{found.wait()}, waits...)
		}
	}
	return waits
}

// explainExposure tells of an item that could be picked up, but for a workflow.
func (d *decision) explainExposure(verdict *ItemVerdict) {
	if !verdict.Queued {
		return
	}
	if pull, open := d.openPull(verdict.Item); open {
		if _, troubled := d.fixNeeded(pull); !troubled {
			return
		}
	}
	if found := d.exposure(member{}, Entry{Item: verdict.Item}); found != nil {
		verdict.Evidence, verdict.Change = append(verdict.Evidence, found.signal().Evidence), found.signal().Change
	}
}
