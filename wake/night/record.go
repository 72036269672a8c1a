package night

import (
	"cmp"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

// recordSpan is how far back a [Record] looks at least. One night says little, and its work lands after it.
const recordSpan = 30 * times.OneDay

// Record is how an agent's work has fared. Each pull request or item counts once in each figure.
type Record struct {
	// Proved counts the changes that verify has judged, and FirstTry those that it passed with no round of mending.
	Proved, FirstTry           int
	Landed, SentBack, Reverted int
	Escalated                  int           // the items that went from it to another agent
	Cost                       model.Dollars // of all its turns whose harness told it
}

// Empty reports whether nothing is known of the agent's work.
func (r Record) Empty() bool { return r == Record{Cost: r.Cost} }

// CostPerLanded spreads all that the agent has cost, failures included, over what has landed.
func (r Record) CostPerLanded() (cost model.Dollars, known bool) {
	if r.Landed == 0 || r.Cost == 0 {
		return 0, false
	}
	return r.Cost / model.Dollars(r.Landed), true
}

// records counts the events from a time on. The earlier ones tell which proof of a change was its first.
func (l Log) records(from time.Time) map[model.Name]Record {
	type fact struct {
		kind  model.EventType
		agent model.Name
		item  model.Ref
	}
	records, seen, issues := map[model.Name]Record{}, map[fact]bool{}, map[model.Ref]model.Ref{}
	for _, event := range l.Events {
		key := fact{event.Type, event.Agent, event.Item}
		switch {
		case event.Delivered():
			pull, _ := model.ParseRef(event.Detail, event.Item.Repo) // zero matches no event's proof
			issues[pull] = event.Item
		case event.Type == model.EventHanded: // its first proof is of somebody else's work
			seen[fact{model.EventProof, event.Agent, cmp.Or(issues[event.Item], event.Item)}] = true
		case event.Type == model.EventProof && !judged(event):
			continue
		case event.Type == model.EventProof:
			key.item = cmp.Or(issues[event.Item], event.Item)
		}
		if !event.At.Before(from) {
			record := records[event.Agent]
			if record.Cost += event.Spend.Cost; !seen[key] {
				record.count(event)
			}
			records[event.Agent] = record
		}
		seen[key] = true
	}
	return records
}

// judged reports whether a proof says something of the change, and not of its base or its machine.
func judged(proof model.Event) bool {
	outcome := model.ProofOutcome(proof.Outcome)
	return outcome == model.ProofPassed || outcome == model.ProofFailed || proof.Outcome == model.FlakyPass
}

func (r *Record) count(event model.Event) {
	switch event.Type {
	case model.EventProof:
		if r.Proved++; model.ProofOutcome(event.Outcome) != model.ProofFailed && event.Rounds == 0 {
			r.FirstTry++
		}
	case model.EventLanded:
		r.Landed++
	case model.EventSentBack:
		r.SentBack++
	case model.EventReverted:
		r.Reverted++
	case model.EventEscalated:
		r.Escalated++
	}
}
