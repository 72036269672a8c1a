package model

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/prose"
)

// Member is an agent as the file and its subscriptions describe it together.
type Member struct {
	Agent
	OwnLogin Login // its login, unless it has none or shares it
	Routed   bool
	Billed   bool // it pays by the token
	Leader   Name // its first slot, which for most is itself
}

// NewMember completes an agent's config from the machines that it has joined.
func NewMember(agent Agent, routes []Route) Member {
	billed := agent.Route != nil && agent.Route.Adapter == HostedWorkflow
	for _, route := range routes {
		billed = billed || route.Billed
		agent.Family = cmp.Or(agent.Family, route.Family)
		agent.Account = cmp.Or(agent.Account, route.Account)
	}
	agent.Account = cmp.Or(agent.Account, Account(agent.Name))
	agent.Status = cmp.Or(agent.Status, Active)
	return Member{Agent: agent, Routed: len(routes) > 0 || agent.Route != nil, Billed: billed, Leader: agent.Name}
}

// HostedBy reports whether the config routes the agent to a workflow, or to Copilot.
func (m Member) HostedBy(adapter string) bool { return m.Route != nil && m.Route.Adapter == adapter }

// Taker names what takes an agent's pulses.
func (m Member) Taker() string {
	switch {
	case m.HostedBy(HostedWorkflow):
		return "a run of " + m.Route.Workflow
	case m.HostedBy(HostedCopilot):
		return "a tick"
	}
	return "a bridge"
}

// Takes reports whether an item has one of the labels that the agent is limited to.
func (m Member) Takes(item Item) bool {
	_, shared := prose.FirstShared(item.Labels, m.Labels)
	return shared || len(m.Labels) == 0
}

// Handle is what follows the @ that addresses an agent. A shared login
// addresses its person, so such an agent goes by its name.
func (m Member) Handle() string {
	if m.OwnLogin != "" {
		return m.OwnLogin.handle()
	}
	return string(m.Name)
}

// MentionedIn reports whether a remark calls on the agent.
func (m Member) MentionedIn(remark Remark) bool { return slices.Contains(remark.Mentions, m.Handle()) }

// Silence is the wait of an agent that did not answer its last pulse.
func (m Member) Silence() Wait {
	wait := Wait{Kind: WaitBridge, Agent: m.Name, Why: "no bridge answered its last pulse", Cure: "gh wake bridge"}
	if m.HostedBy(HostedWorkflow) {
		wait.Why, wait.Cure = "no run of "+m.Route.Workflow+" saw its last pulse through", RunsCommand(m.Route.Workflow)
	} else if !m.Routed {
		wait.Cure = "gh wake join " + string(m.Name)
	}
	return wait
}
