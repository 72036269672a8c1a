package config

import (
	"cmp"

	"github.com/goccy/go-yaml/ast"
)

func parseMachine(path string, data []byte) (Machine, error) {
	machine := Machine{Turns: defaultTurns}
	root, err := parse(path, data)
	if err != nil {
		return Machine{}, err
	}
	var tooNew error
	known := keysOf(&machine)
	known["format"] = func(v value) {
		if format := parsed(v, numberIn(1, maxCount)); format > machineFormat {
			root.doc.problems = nil
			v.fail("this file has format %d, but this build reads %d; run: gh extension upgrade wake", format,
				machineFormat)
			tooNew = root.doc.err()
		}
	}
	root.read(known)
	return machine, cmp.Or(tooNew, root.doc.err()) // the other keys of a newer file are no mistakes
}

func readSubscriptions(v value) []Subscription {
	var m Machine
	for _, item := range v.items() {
		sub := readSubscription(item)
		if m.Remove(sub.Host, sub.Repo, sub.Agent) && sub.Agent != "" {
			item.fail("agent %q appears twice for %s; keep one", sub.Agent, sub.Repo)
		}
		m.Put(sub)
	}
	return m.Subscriptions
}

func readCommand(v value) (command []string) {
	if !v.isList() {
		v.fail(`command must be a list of arguments, as no shell reads it; write it like ["my-agent", "--quiet"]`)
		return nil
	}
	for _, node := range v.node.(*ast.SequenceNode).Values {
		argument := v.below(node, "an argument")
		if argument.node == nil {
			v.doc.fail(node, `YAML reads this argument as nothing; put it in "quotes", or remove it`)
		}
		command = append(command, argument.exact())
	}
	return command
}

// readCommandLine takes a command as one line, or as a list of arguments.
func readCommandLine(v value) (command []string) {
	if !v.isList() {
		return parsed(v, ParseCommand)
	} else if command = readCommand(v); len(command) == 0 {
		v.fail("%s is empty; name a program, or remove it", v.name)
	}
	return command
}

func readSubscription(v value) Subscription {
	sub := Subscription{Host: "github.com"}
	known := keysOf(&sub)
	known["allow"] = func(value) {} // a file of format 1 has it
	if !v.read(known) {
		return sub
	}
	if key := sub.missingKey(); key != "" {
		v.fail("this agent has no %s; give it a name, a repo, an adapter and a command", key)
	} else if err := sub.Check(); err != nil {
		v.fail("agent %q: %v", sub.Agent, err)
	}
	return sub
}

func (s Subscription) missingKey() string {
	switch {
	case s.Agent == "":
		return "name"
	case s.Repo == "":
		return "repo"
	case s.Adapter == "":
		return "adapter"
	case len(s.Command) == 0 && s.Adapter != AdapterWebhook:
		return "command"
	}
	return ""
}
