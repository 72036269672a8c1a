package wake

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Why asks for the verdict on one agent or one item, with its evidence. It sets
// [Plan.Why] and is not meant to be committed.
type Why struct {
	Agent Name
	Item  Ref
	Tick  Tick // as in [Overview]
}

// ParseWhy reads an item or else an agent's name. Write @12 for an agent called 12.
func ParseWhy(subject string, home Repo) (Why, error) {
	item, err := ParseRef(subject, home)
	if err == nil || strings.ContainsAny(subject, "#/") {
		return Why{Item: item}, err
	}
	agent, err := ParseName(subject)
	return Why{Agent: agent}, err
}

// WhyReport answers [Why]. One of its fields is set.
type WhyReport struct {
	Now   time.Time
	Agent *AgentVerdict
	Item  *ItemVerdict
}

// ItemVerdict says whether an item can be picked up, and why.
type ItemVerdict struct {
	Item     Ref
	Title    string
	Queued   bool      // it is in the backlog or in some agent's queue
	LeftOut  Exclusion // otherwise
	Reason   string    // continues a sentence that starts with the item
	Evidence []string
	Change   Outlook
}

func (c Why) apply(d *decision) (err error) {
	d.plan.Why, err = d.why(c)
	return err
}

func (d *decision) why(c Why) (*WhyReport, error) {
	if c.Agent == "" {
		d.settle()
		d.foresee()
		ref := d.spelled(c.Item)
		if item, _ := d.item(ref); item.State == Missing {
			return nil, Failed.Errorf("%s %s", ref, d.notOpen(item).Why)
		}
		return &WhyReport{Now: d.Now, Item: d.itemVerdict(ref)}, nil
	}
	agent, err := d.agent(c.Agent)
	if err != nil {
		return nil, err
	}
	d.settle()
	verdicts, err := d.verdicts(c.Tick, []member{agent})
	if err != nil {
		return nil, err
	}
	return &WhyReport{Now: d.Now, Agent: &verdicts[0]}, nil
}

func (d *decision) itemVerdict(ref Ref) *ItemVerdict {
	item, known := d.item(ref)
	verdict := &ItemVerdict{Item: ref}
	if !known {
		verdict.LeftOut, verdict.Reason = ExcludedUnreadable, "could not be read"
		return verdict
	}
	if d.notOpen(item).Kind != ExcludedPrivate {
		verdict.Title, verdict.Evidence = item.Title, d.itemEvidence(item)
	}
	var duties []string
	for _, agent := range d.roster().members {
		for _, entry := range d.duties(agent) {
			if entry.Item == ref && d.state.Work[entry.lock()].Claim == nil {
				duties = append(duties, fmt.Sprintf("is in the queue of %s as %s: %s", agent.Name, entry.Kind, entry.Why))
			}
		}
	}
	found := d.backlogObstacle(item)
	if pull, open := d.openPull(ref); open && found.Kind == ExcludedPull {
		found.Why = d.pullStanding(pull)
	}
	switch {
	case found.Kind == "":
		verdict.Queued, verdict.Reason, verdict.Change.When = true, d.placeInBacklog(item), "an idle agent picks it up"
		if d.roomForItems() <= 0 {
			verdict.Evidence, verdict.Change.When = append(verdict.Evidence, d.tooManyPulls()), pullsLeave
		}
	case len(duties) > 0 && found.Kind != ExcludedClaimed:
		verdict.Queued, verdict.Reason, verdict.Change.When = true, duties[0], "that agent is woken for it"
		duties = duties[1:]
	default:
		verdict.LeftOut, verdict.Reason, verdict.Change = found.Kind, found.Why, d.itemOutlook(ref, found.Kind)
	}
	for _, duty := range duties {
		verdict.Evidence = append(verdict.Evidence, "it "+duty)
	}
	d.explainExposure(verdict)
	return verdict
}

func (d *decision) placeInBacklog(item Item) string {
	free := d.freeItems(maxExamined, func(Item) bool { return true })
	if i := slices.IndexFunc(free, func(other Item) bool { return other.Ref == item.Ref }); i >= 0 {
		return fmt.Sprintf("is free, and number %d in the backlog", i+1)
	}
	return "is free, and far down the backlog"
}

func (d *decision) pullStanding(pull Pull) string {
	switch claim := d.state.Work[Lock{pull.Ref, DutyReview}].Claim; {
	case claim != nil:
		return "is being reviewed by " + string(claim.Agent)
	case d.owner(pull) == "":
		return "is a pull request that no agent owns or was asked to review"
	case pull.Draft:
		return "is a draft of " + string(d.owner(pull))
	}
	return "waits for a person: " + d.pullWait(pull).Why
}

func (d *decision) itemEvidence(item Item) (evidence []string) {
	add := func(format string, args ...any) { evidence = append(evidence, fmt.Sprintf(format, args...)) }
	if card, onBoard := d.cardOf(item.Ref); onBoard && !d.boardIsSecret() {
		line := "in " + d.board.Release.Title
		for _, field := range [][2]string{{"Status", card.Status.Name}, {"Priority", card.Priority}} {
			if field[1] != "" {
				line += ", " + field[0] + " " + field[1]
			}
		}
		add("%s", line)
		if card.Unblocks > 0 {
			add("it blocks %s", plural(card.Unblocks, "issue"))
		}
	}
	if item.Author != "" {
		add("opened by %s", person(item.Author))
	}
	if len(item.Labels) > 0 {
		add("labelled %s", strings.Join(item.Labels, ", "))
	}
	work := d.state.Work[Lock{Item: item.Ref}]
	if claim := work.Claim; claim != nil {
		add("%s claimed it %s ago", claim.Agent, Brief(d.age(claim.TakenAt)))
	} else if work.Owner != "" {
		add("%s had it last", work.Owner)
	}
	for _, login := range item.Assignees {
		add("assigned to %s", person(login))
	}
	for _, closer := range item.Closers {
		if closer.State == Open && closer.Ref.Repo == item.Ref.Repo {
			add("the open pull request %s would close it", closer.Ref)
		}
	}
	if counts := work.Counts; counts.Fruitless > 0 {
		add("%s since a person touched it, the last %d without progress", plural(counts.Turns, "turn"), counts.Fruitless)
	} else if counts.Turns > 0 {
		add("%s since a person touched it", plural(counts.Turns, "turn"))
	}
	for _, w := range d.state.Outbox {
		if w.Item == item.Ref {
			add("%s", strings.TrimSuffix(w.String()+" is in the outbox: "+w.Failure, ": "))
		}
	}
	return slices.Concat(evidence, work.Leftovers.evidence(), d.declinesOf(item.Ref))
}

const pullsLeave = "one of the agents' pull requests is merged or closed"

var exclusionEnds = map[Exclusion]string{
	ExcludedClosed:    "it is reopened",
	ExcludedArchived:  "its card is restored",
	ExcludedElsewhere: "it is added to the current release",
	ExcludedStatus:    "its card is moved to a ready column",
	ExcludedParked:    "a writer comments on it or retries it",
	ExcludedWaiting:   "a writer comments on it or runs that",
	ExcludedAssigned:  "it is unassigned",
	ExcludedDelivered: "that pull request is closed",
	ExcludedLabel:     "the label is removed",
	ExcludedBlocked:   "its blockers are closed",
	ExcludedSubIssues: "its sub-issues are closed",
	ExcludedUntrusted: "a writer sets the label that backlog.trust-label names",
	ExcludedChain:     "its chain moves on; see gh wake chain status",
	ExcludedPull:      "a check fails, it conflicts, or a writer comments on it",
}

func (d *decision) itemOutlook(ref Ref, kind Exclusion) Outlook {
	work := d.state.Work[Lock{Item: ref}]
	if kind == ExcludedClaimed && work.Claim != nil {
		return Outlook{At: d.renewedAt(work).Add(d.Config.Windows.Stale), When: "the claim goes stale, unless its agent acts before"}
	}
	if item, _ := d.item(ref); item.State == Merged {
		return Outlook{}
	}
	return Outlook{When: exclusionEnds[kind]}
}
