package wake

import (
	"fmt"
	"slices"
	"time"
)

// Kind is a kind of work. The constants stand in pickup order.
type Kind string

// The kinds of work.
const (
	KindFix      Kind = "fix"
	KindReview   Kind = "review"
	KindReply    Kind = "reply"
	KindContinue Kind = "continue"
	KindTask     Kind = "task"
	KindBacklog  Kind = "backlog"
)

func (k Kind) opensPull() bool { return k == KindBacklog || k == KindContinue || k == KindTask }

// Entry is a piece of work in a queue. Only its reference is ever stored.
type Entry struct {
	Item  Ref    `json:"item"`
	Kind  Kind   `json:"kind"`
	Title string `json:"-"`
	Why   string `json:"-"`
	URL   string `json:"-"` // of the comment or review that calls for it

	since time.Time
}

func (e Entry) lock() Lock {
	switch e.Kind {
	case KindReview:
		return Lock{e.Item, DutyReview}
	case KindReply:
		return Lock{e.Item, DutyReply}
	}
	return Lock{Item: e.Item}
}

func (e Entry) String() string { return fmt.Sprintf("%s %s", e.Kind, e.Item) }

// takes reports whether an item has one of the labels that the agent is limited to.
func (m member) takes(item Item) bool {
	_, shared := firstShared(item.Labels, m.Labels)
	return shared || len(m.Labels) == 0
}

// queuePart says which part of an agent's queue is wanted.
type queuePart struct {
	limit    int
	newItems bool          // false while too many pull requests wait
	skip     map[Lock]bool // dealt to others
}

func (d *decision) queue(agent member, want queuePart) []Entry {
	entries := slices.DeleteFunc(d.duties(agent), func(e Entry) bool { return want.skip[e.lock()] || !want.newItems && d.isNewItem(e) })
	if missing := want.limit - len(entries); missing > 0 && want.newItems {
		wanted := func(item Item) bool { return d.wants(agent, item) && !want.skip[Lock{Item: item.Ref}] }
		for _, item := range d.freeItems(missing, wanted) {
			entries = append(entries, d.backlogEntry(item))
		}
	}
	return entries[:min(len(entries), want.limit)]
}

func (d *decision) isNewItem(e Entry) bool {
	return e.Kind.opensPull() && d.state.Work[e.lock()].Claim == nil
}

// duties lists the work that is this agent's in particular.
func (d *decision) duties(agent member) []Entry {
	if agent.hostedBy(HostedCopilot) {
		return d.assignable(agent)
	}
	entries := append(d.fixes(agent), d.reviews(agent)...)
	for _, reply := range d.replies(agent) {
		// One turn deals with all that was said on a pull request.
		if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Item == reply.Item }) {
			entries = append(entries, reply)
		}
	}
	entries = append(append(entries, d.continuations(agent)...), d.tasks(agent)...)
	if len(d.records().declines[agent.Name])+len(d.state.Outbox) == 0 {
		return entries
	}
	return without(entries, func(e Entry) bool { return d.declined(agent.Name, e) || d.speechWaits(agent.Name, e) })
}

func (d *decision) continuations(agent member) []Entry {
	var entries []Entry
	for _, work := range d.claimsOf(agent.Name) {
		if !work.Claim.Kind.opensPull() || d.publishing(work.Item) {
			continue
		}
		item, ok := d.item(work.Item)
		if !ok || firstObstacle(item, d.notOpen, d.gated, d.labelled, d.blocked).Kind != "" || d.wasUnassigned(work, item) || !d.stillTrusted(agent, item) {
			continue
		}
		if pull, opened := d.pullOf(work); !opened || pull.Draft {
			entries = append(entries, Entry{Item: item.Ref, Kind: KindContinue, Title: item.Title, Why: "it holds the claim"})
		}
	}
	for _, ref := range d.assigned(agent) {
		if item, ok := d.item(ref); ok && d.assignedObstacle(agent, item).Kind == "" {
			entries = append(entries, Entry{Item: ref, Kind: KindContinue, Title: item.Title, Why: "it is the assignee"})
		}
	}
	return entries
}

func (d *decision) assignedObstacle(agent member, item Item) obstacle {
	return firstObstacle(item, d.notOpen, d.locked, d.gated, d.delivered, d.labelled, d.blocked, func(item Item) obstacle {
		if _, ok := d.assignment(agent, item); !ok {
			return because(ExcludedUntrusted, "was not assigned by a writer, or a stranger has edited it since")
		}
		return obstacle{}
	})
}

func (d *decision) backlogEntry(item Item) Entry {
	entry := Entry{Item: item.Ref, Kind: KindBacklog, Title: item.Title}
	if rejected := d.state.Work[entry.lock()].Rejected; !rejected.IsZero() {
		entry.Why = "its earlier pull request " + rejected.String() + " was closed unmerged; read why before you start"
	}
	return entry
}

// workSince returns when an entry became work, as far as GitHub's times tell.
func (d *decision) workSince(entry Entry) time.Time {
	if entry.Kind == KindBacklog {
		card, _ := d.cardOf(entry.Item)
		return latest(card.StatusAt, d.state.Work[entry.lock()].EndedAt)
	}
	if claim := d.state.Work[entry.lock()].Claim; claim != nil {
		return claim.TakenAt
	}
	return entry.since
}

func (d *decision) release() *Release {
	if b := d.loadBoard(); b != nil {
		return &b.Release
	}
	return nil
}

func (d *decision) tooManyPulls() string {
	return fmt.Sprintf("no new item starts while %d of the agents' pull requests wait for review or are under way (limits.open-prs)",
		max(d.waitingPulls(), d.Config.Limits.OpenPRs))
}
