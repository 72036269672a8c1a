package config

import (
	"example.com/gh-wake/wake/model"
	"github.com/goccy/go-yaml/ast"
)

func parseMachine(path string, data []byte) (Machine, error) {
	machine := Machine{Turns: defaultTurns}
	root, err := parse(path, data)
	if err != nil {
		return Machine{}, err
	}
	var tooNew error
	root.read(keys{
		"format": func(v value) {
			format := machineFormat
			if parsedInto(&format, parseCount)(v); format > machineFormat {
				root.doc.problems = nil
				v.fail("this file has format %d, but this build reads %d; run: gh extension upgrade wake", format, machineFormat)
				tooNew = root.doc.err()
			}
		},
		"turns":  parsedInto(&machine.Turns, parseCount),
		"notify": func(v value) { machine.Notify = readCommandLine(v) },
		"agents": machine.readAgents,
	})
	if tooNew != nil {
		return Machine{}, tooNew // its other keys are no mistakes
	}
	return machine, root.doc.err()
}

func (m *Machine) readAgents(v value) {
	for _, item := range v.items() {
		sub := readSubscription(item)
		if m.Remove(sub.Host, sub.Repo, sub.Agent) && sub.Agent != "" {
			item.fail("agent %q appears twice for %s; keep one", sub.Agent, sub.Repo)
		}
		m.Put(sub)
	}
}

func readCommand(v value) (command []string) {
	list, ok := v.node.(*ast.SequenceNode)
	if !ok {
		v.fail(`command must be a list of arguments, as no shell reads it; write it like ["my-agent", "--quiet"]`)
		return nil
	}
	for _, node := range list.Values {
		argument := value{v.doc, v.doc.resolve(node), "an argument"}
		if argument.node == nil {
			v.doc.fail(node, `YAML reads this argument as nothing; put it in "quotes", or remove it`)
		}
		command = append(command, argument.exact())
	}
	return command
}

// readCommandLine takes a command as one line, or as a list of arguments.
func readCommandLine(v value) (command []string) {
	if v.isList() {
		if command = readCommand(v); len(command) == 0 {
			v.fail("%s is empty; name a program, or remove it", v.name)
		}
	} else {
		parsedInto(&command, ParseCommand)(v)
	}
	return command
}

func readSubscription(v value) Subscription {
	sub, before := Subscription{Host: "github.com"}, len(v.doc.problems)
	v.read(keys{
		"name":        parsedInto(&sub.Agent, model.ParseName),
		"host":        textInto(&sub.Host),
		"repo":        parsedInto(&sub.Repo, model.ParseRepo),
		"adapter":     choiceInto(&sub.Adapter, Adapters()...),
		"family":      parsedInto(&sub.Family, ParseWord[string]),
		"account":     parsedInto(&sub.Account, ParseWord[model.Account]),
		"command":     func(v value) { sub.Command = readCommand(v) },
		"compose":     func(v value) { sub.Compose = readCommandLine(v) },
		"permissions": choiceInto(&sub.Permissions, Profiles()...),
		"allow":       func(value) {}, // of format 1: every command is now allowed, inside the confinement
		"read":        eachInto(&sub.Read, ParseGrantedPath),
		"write":       eachInto(&sub.Write, ParseGrantedPath),
		"env":         eachInto(&sub.Env, ParseGrantedVariable),
		"hosts":       eachInto(&sub.Hosts, ParseGrantedHost),
		"network":     parsedInto(&sub.Network, ParseNetwork),
		"billing-env": eachInto(&sub.BillingEnv, ParseVariable),
		"checkout":    textInto(&sub.Checkout),
		"copy":        eachInto(&sub.Copy, ParsePattern),
		"session":     parsedInto(&sub.Session, ParseSwitch),
		"url":         parsedInto(&sub.URL, ParseWebhook),
		"secret-file": textInto(&sub.SecretFile),
		"app":         textInto(&sub.App),
		"setup": func(v value) {
			for _, item := range v.items() {
				sub.Setup = append(sub.Setup, readCommandLine(item))
			}
		},
	})
	if len(v.doc.problems) > before {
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
