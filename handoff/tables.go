package handoff

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

const (
	shownEntries = 10
	noAgents     = "There are no agents yet."
)

var phaseMarks = map[signals.Phase]string{
	signals.PhaseWorking: "🟢", signals.PhaseWaking: "🔔", signals.PhaseHeld: "⏸️", signals.PhaseAsleep: "💤",
	signals.PhaseResting: "⏳",
}

func (p Page) waits(waits []model.Wait) string {
	return table("What | Why | Next step", waits, func(w model.Wait) []string {
		what := Literal(w.Subject())
		if !w.Item.IsZero() {
			what = p.titled(w.Item, w.Title)
		}
		return []string{what, Literal(w.Reason(clock)), code(w.Cure)}
	})
}

// agents takes a verdict for each agent, or none.
func (p Page) agents(agents []signals.AgentStatus, verdicts []signals.AgentVerdict) string {
	return cmp.Or(table("Agent | State | Why", agents, func(a signals.AgentStatus) []string {
		word := a.Word(verdicts)
		now := strings.TrimSpace(phaseMarks[signals.Phase(word)] + " " + Literal(word))
		return []string{"**" + Literal(a.Name) + "**", now, reason(a.Standing(verdicts))}
	}), noAgents)
}

func (p Page) pulls(pulls []model.Assessment) string {
	return table("Pull request | Proof", pulls, func(a model.Assessment) []string {
		return []string{p.titled(a.Pull, a.Title), Literal(a.Headline())}
	})
}

func (p Page) claims(claims []model.Work) string {
	return table("Item | Agent | Kind | Since", claims, func(w model.Work) []string {
		return []string{
			p.titled(w.Item, w.Title), Literal(w.Claim.Agent), Literal(w.Claim.Kind), clock(w.Claim.TakenAt),
		}
	})
}

func (p Page) backlog(release *model.Release, census *backlog.Census) string {
	return Literal(census.Describe(release.Public(p.Home))) + "."
}

func (p Page) entries(entries []model.Entry) string {
	return table("Item | Kind | Title", list.Head(entries, shownEntries), func(e model.Entry) []string {
		return []string{p.link(e.Item), string(e.Kind), Literal(e.Title)}
	})
}

func (p Page) queue(queue *explain.QueueReport) string {
	return blocks(p.backlog(queue.Release, queue.Census), p.entries(queue.Entries), Literal(queue.Remark))
}

// outcomes lists the latest pulses that have ended, newest first.
func (p Page) outcomes(events []model.Event) string {
	type ending struct {
		model.Event
		pull model.Ref
	}
	var endings []ending
	deliveries := map[model.Ref]model.Event{} // a claim ends after its pulse, once the pull request is open
	for _, event := range slices.Backward(events) {
		if event.Delivered() {
			deliveries[event.Item] = event
		} else if event.Type == model.EventPulseEnded && len(endings) < shownEntries {
			row := ending{Event: event}
			if delivery := deliveries[event.Item]; delivery.Agent == event.Agent {
				row.pull, _ = model.ParseRef(delivery.Detail, "") // unreadable gives no link
			}
			endings = append(endings, row)
			delete(deliveries, event.Item)
		}
	}
	titles := model.TitlesIn(events)
	return table("When | Agent | Item | Outcome", endings, func(e ending) []string {
		outcome := Literal(e.Outcome)
		if !e.pull.IsZero() {
			outcome += ": opened " + p.link(e.pull)
		} else if e.Detail != "" {
			outcome += ": " + reason(e.Detail)
		}
		return []string{clock(e.At), Literal(e.Agent), p.titled(e.Item, titles[e.Item]), outcome}
	})
}
