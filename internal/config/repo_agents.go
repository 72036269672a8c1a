package config

import (
	"strings"

	"example.com/gh-wake/wake/model"
	"github.com/goccy/go-yaml/ast"
)

// Each slot is a line of every table, and a file of the state branch.
const maxSlots, maxAgents = 64, 2000

func (r *Repo) readAgents(v value) {
	if v.isList() {
		v.fail("agents must hold a key for each agent; write entries such as ada: {family: claude}")
		return
	}
	named := map[model.Name]bool{}
	for _, entry := range v.pairs(strings.ToLower) {
		key, val := entry.key, entry.val
		agent := model.Agent{Status: model.Active}
		parsedInto(&agent.Name, model.ParseName)(value{key.doc, key.node, "agents"})
		if agent.Name != "" && named[agent.Name] {
			key.fail("agent %q appears twice; keep one", agent.Name)
		}
		val.read(keys{
			"login":   parsedInto(&agent.Login, model.ParseLogin),
			"family":  parsedInto(&agent.Family, ParseWord[string]),
			"account": parsedInto(&agent.Account, ParseWord[model.Account]),
			"labels":  listInto(&agent.Labels),
			"status":  choiceInto(&agent.Status, model.Active, model.Benched, model.Unreachable),
			"route":   func(v value) { agent.Route = readRoute(v) },
			"hours":   hoursInto(&agent.Hours),
			"slots":   parsedInto(&agent.Slots, countUpTo(maxSlots)),
		})
		r.Agents, named[agent.Name] = append(r.Agents, agent), true
		for _, slot := range agent.SlotNames()[1:] {
			if _, err := model.ParseName(string(slot)); agent.Name != "" && (err != nil || named[slot]) {
				key.fail("a slot of %s would be called %q, which is taken or too long; rename an agent", agent.Name, slot)
				break
			}
			named[slot] = true
		}
		if len(named) > maxAgents {
			key.fail("there are more than %d agents and slots; remove some", maxAgents)
			return
		}
	}
}

func readRoute(v value) *model.HostedRoute {
	var route model.HostedRoute
	if _, isWord := v.node.(*ast.StringNode); isWord {
		v.fail("%s must hold keys and values; write {adapter: copilot} or {adapter: workflow, workflow: wake-worker.yml}", v.name)
		return &route
	}
	before := len(v.doc.problems)
	v.read(keys{"adapter": choiceInto(&route.Adapter, model.HostedWorkflow, model.HostedCopilot), "workflow": textInto(&route.Workflow)})
	route.Workflow = strings.TrimPrefix(route.Workflow, WorkflowFolder)
	switch {
	case len(v.doc.problems) > before:
	case route.Adapter == "":
		v.fail("%s needs an adapter; use workflow or copilot", v.name)
	case route.Adapter == model.HostedWorkflow && route.Workflow == "":
		v.fail("%s needs the workflow's file name; add one such as workflow: wake-worker.yml", v.name)
	}
	return &route
}
