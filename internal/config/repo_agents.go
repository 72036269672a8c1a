package config

import (
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Each slot is a line of every table, and a file of the state branch.
const maxSlots, maxAgents = 64, 2000

func readAgents(v value) (agents []model.Agent) {
	if v.isList() {
		v.fail("agents must hold a key for each agent; write entries such as ada: {family: claude}")
		return nil
	}
	named := map[model.Name]bool{}
	for _, entry := range v.pairs(strings.ToLower) {
		key, val := entry.key, entry.val
		agent := model.Agent{Name: parsed(value{key.doc, key.node, "agents"}, model.ParseName), Status: model.Active}
		if agent.Name != "" && named[agent.Name] {
			key.fail("agent %q appears twice; keep one", agent.Name)
		}
		val.read(keysOf(&agent))
		agents, named[agent.Name] = append(agents, agent), true
		for _, slot := range agent.SlotNames()[1:] {
			if _, err := model.ParseName(string(slot)); agent.Name != "" && (err != nil || named[slot]) {
				key.fail("a slot of %s would be called %q, which is taken or too long; rename an agent",
					agent.Name, slot)
				break
			}
			named[slot] = true
		}
		if len(named) > maxAgents {
			key.fail("there are more than %d agents and slots; remove some", maxAgents)
			break
		}
	}
	return agents
}

func readSelection(v value) (selection model.Selection) {
	known := keysOf(&selection)
	for _, key := range []string{"size", "priority"} {
		read := known[key]
		known[key] = func(v value) {
			read(v)
			selection.Lines = list.CloneMap(selection.Lines)
			for _, item := range v.items() {
				selection.Lines[item.scalar()] = item.node.GetToken().Position.Line
			}
		}
	}
	v.read(known)
	return selection
}

func readRoute(v value) *model.HostedRoute {
	var route model.HostedRoute
	if !v.isMapping() {
		v.fail("%s must hold keys and values; write {adapter: copilot} or {adapter: workflow, workflow: "+
			"wake-worker.yml}", v.name)
		return &route
	}
	right := v.read(keysOf(&route))
	route.Workflow = strings.TrimPrefix(route.Workflow, WorkflowFolder)
	switch {
	case !right:
	case route.Adapter == "":
		v.fail("%s needs an adapter; use workflow or copilot", v.name)
	case route.Adapter == model.HostedWorkflow && route.Workflow == "":
		v.fail("%s needs the workflow's file name; add one such as workflow: wake-worker.yml", v.name)
	}
	return &route
}
