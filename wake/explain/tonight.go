package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/world"
)

// TonightReport answers wake.Tonight, in whole sentences.
type TonightReport struct {
	Agents []Prospect
	// Plan says what the work is, what proves it and what merges it.
	Plan []string
	// Costs say the most that it can take in any 24 hours, and where nothing bounds it.
	Costs []string
	// Proves means that gh-wake runs commands on each change.
	Proves bool
	// Resumes are the commands that lift the holds which only a person can end.
	Resumes []string
}

// Prospect says what one agent will do. Where it has work now, Next continues the sentence.
type Prospect struct {
	Says string
	Next model.Entry
}

// Harness is what a machine knows of one of its own agents.
type Harness struct {
	Confined  bool
	TellsCost bool
	Session   bool // a person has it open
}

// Night is what a tick has found out for [Tonight].
type Night struct {
	Here      map[model.Name]Harness
	Targets   []model.Member
	WhyNobody string
	Verdicts  []signals.AgentVerdict // one for each member of the roster
}

// Tonight says what will happen if nobody changes anything.
func Tonight(w *world.World, night Night) *TonightReport {
	report := &TonightReport{Plan: []string{whatWork(w), whatProves(w.Config), whatMerges(w.Config)}}
	report.Proves, report.Resumes = len(w.Config.Verify) > 0, resumes(w)
	var working []model.Member
	var elsewhere []string
	for i, agent := range w.Roster().Members {
		_, here := night.Here[agent.Name]
		why := night.whyNever(w, agent)
		switch {
		case agent.Name != agent.Leader:
			continue
		case why != "":
			says := fmt.Sprintf("%s does not work, as %s.", agent.Name, why)
			report.Agents = append(report.Agents, Prospect{Says: says})
			continue
		case here || agent.Route != nil:
			report.Agents = append(report.Agents, night.prospect(w, agent, night.Verdicts[i]))
		default:
			elsewhere = append(elsewhere, string(agent.Name))
		}
		working = append(working, agent)
	}
	if len(elsewhere) > 0 {
		report.Agents = append(report.Agents,
			Prospect{Says: "On other machines, while their bridges run: " + strings.Join(elsewhere, ", ") + "."})
	}
	if report.Costs = night.costs(w, working); len(w.Roster().Members) == 0 {
		report.Agents = []Prospect{{Says: fmt.Sprintf("No agent has joined yet. Each that does works %s.",
			during(w.Config.Hours))}}
		report.Costs = costsOfAnybody(w.Config.Limits)
	}
	return report
}

func resumes(w *world.World) (commands []string) {
	lasts := func(h model.Hold) bool { return h.Cause == model.CauseOperator && h.ExpiresAt.IsZero() }
	if slices.ContainsFunc(w.State.Team.Holds, lasts) {
		return []string{"gh wake resume --all"}
	}
	for _, agent := range w.Roster().Members {
		if agent.Status == model.Active && slices.ContainsFunc(w.State.Agents[agent.Name].Holds, lasts) {
			commands = append(commands, "gh wake resume "+string(agent.Name))
		}
	}
	return commands
}

// whyNever says what keeps an agent from working until a person changes something.
func (n Night) whyNever(w *world.World, agent model.Member) string {
	_, zoned := w.State.HoursOf(w.Config, agent.Agent)
	switch {
	case agent.Status != model.Active:
		return "it is " + string(agent.Status) + " in .github/wake.yml"
	case !agent.Routed:
		return "it has joined no machine; run: gh wake join " + string(agent.Name)
	case len(n.Targets) == 0:
		return n.WhyNobody
	case !slices.ContainsFunc(n.Targets, func(m model.Member) bool { return m.Name == agent.Name }):
		return "targets in .github/wake.yml leaves it out"
	case !zoned:
		return signals.NoZone + "; " + signals.NoZoneCure
	}
	return ""
}

func (n Night) prospect(w *world.World, agent model.Member, verdict signals.AgentVerdict) Prospect {
	hours, _ := w.State.HoursOf(w.Config, agent.Agent)
	says := fmt.Sprintf("%s works %s, %s.", agent.Name, n.place(agent), during(hours))
	if pulse := w.PulseOf(agent.Name); pulse.Waiting() {
		next := pulse.Queue[0]
		next.Title = world.KnownTitle(w, next.Item)
		return Prospect{says + " It starts with", next}
	} else if verdict.Wake {
		return Prospect{says + " It starts with", verdict.Queue[0]}
	}
	now := strings.Replace(verdict.Headline(), verdict.WordBefore()+", ", verdict.WordBefore()+": ", 1)
	return Prospect{Says: says + " For now it is " + now + "."}
}

func (n Night) place(agent model.Member) string {
	switch harness := n.Here[agent.Name]; {
	case agent.HostedBy(model.HostedCopilot):
		return "as GitHub's Copilot"
	case agent.HostedBy(model.HostedWorkflow):
		return "in Actions, " + prose.Plural(max(1, agent.Slots), "turn") + " at once"
	case harness.Session:
		return "in your open session, unconfined"
	case harness.Confined:
		return "on this machine, confined"
	}
	return "from this machine, unconfined"
}

func during(hours model.Hours) string {
	if len(hours) == 0 {
		return "at any hour (hours is not set)"
	}
	return "and starts turns only in the hours " + hours.String()
}

func whatWork(w *world.World) string {
	census := backlog.Count(w)
	if census == nil {
		return "The backlog cannot be read, so no new item starts."
	}
	free := prose.Plural(census.Free+census.Ahead+census.Unexamined, "free item")
	if census.Unexamined > 0 {
		free = "up to " + free
	}
	return fmt.Sprintf("The work comes from %s, with %s now. New items wait once the agents have %s (limits.open-prs).",
		world.CurrentRelease(w).Title, free,
		prose.Plural(w.Config.Limits.OpenPRs, "open pull request"))
}

func whatProves(config model.Config) string {
	if len(config.Verify) == 0 {
		return "gh-wake runs no tests, as the config has no verify. Only your CI can prove a pull request, " +
			"and nothing tests them together."
	}
	return "Each change is proven, alone and with the others, by: " +
		strings.Join(slices.Concat(config.Setup, config.Verify), ", then ")
}

func whatMerges(config model.Config) string {
	switch config.Land {
	case model.LandApproved:
		return "Nothing merges without your word, but a writer's approval of a proven pull request is that word " +
			"(land: approved)."
	case model.LandReviewed:
		return fmt.Sprintf("Up to %s of low risk a day may merge without your word, once an agent of another family "+
			"has approved, and so does what a writer approves (land: reviewed).",
			prose.Plural(config.Limits.LandsPerDay, "pull request"))
	}
	return "Nothing merges without your word. In the morning, run gh wake report and gh wake land."
}
