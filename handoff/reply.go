package handoff

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
)

// GitHub refuses a comment of more than 65,536 characters.
const maxReplyBytes = 60_000

// Reply returns the comment that answers some commands, or nothing if a reaction says it all.
func (p Page) Reply(answer wake.Answer) string {
	if len(answer.Parts) == 0 {
		return ""
	}
	parts := []string{model.ReplyMark}
	for _, part := range answer.Parts {
		parts = append(parts, "> "+Literal("/wake "+part.Command), p.answer(part))
	}
	return shortened(blocks(parts...))
}

func shortened(reply string) string {
	if len(reply) > maxReplyBytes {
		reply = reply[:strings.LastIndexByte(reply[:maxReplyBytes], '\n')] + "\n\n_The rest is too long for a comment._"
	}
	return reply + "\n"
}

func (p Page) answer(part wake.AnswerPart) string {
	switch report := part.Report.(type) {
	case wake.Help:
		return table("Command | What it does", wake.CommentCommands, func(u wake.CommentCommand) []string {
			return []string{code("/wake " + u.Verb + " " + u.Arguments), u.Does}
		})
	case *explain.OverviewReport:
		status, queue := report.Status, report.Queue
		return blocks(
			headed("**Waiting for a person**", p.waits(status.Waiting)),
			p.agents(status.Agents, report.Verdicts),
			headed("**Pull requests**", p.pulls(status.Pulls)),
			headed("**Chains**", p.chains(status.Chains)),
			headed("**Claims**", p.claims(status.Claims)),
			p.backlog(queue.Release, queue.Census),
		)
	case *explain.WhoReport:
		row := func(a explain.AgentPresence) []string {
			return []string{
				Literal(a.Name), Literal(a.Family), string(a.Presence), string(a.Shown), Literal(a.Evidence),
			}
		}
		return cmp.Or(table("Agent | Family | Signal | State | Last activity", report.Agents, row), noAgents)
	case *explain.QueueReport:
		return p.queue(report)
	case wake.ChainsReport:
		return p.chainsAnswer(report)
	case *explain.WhyReport:
		return p.why(report)
	}
	return reason(part.Text)
}

func (p Page) why(report *explain.WhyReport) string {
	if item := report.Item; item != nil {
		return blocks(p.link(item.Item)+" "+reason(prose.Sentence(item.Reason)),
			bullets(list.Map(item.Evidence, reason)), change(report, item.Change))
	}
	agent := report.Agent
	var lines []string
	for _, signal := range agent.Signals.Named() {
		lines = append(lines, reason(signal.Word()+": "+signal.Evidence))
	}
	return blocks(
		fmt.Sprintf("**%s**: %s.", Literal(agent.Name), reason(agent.Headline())),
		bullets(lines), change(report, agent.Change), p.entries(agent.Queue),
	)
}

func change(report *explain.WhyReport, outlook signals.Outlook) string {
	if text := outlook.Describe(report.Now, clock); text != "" {
		return "This changes " + Literal(text) + "."
	}
	return ""
}
