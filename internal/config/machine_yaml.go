package config

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/gh-wake/wake"
	"github.com/goccy/go-yaml/ast"
)

func parseMachine(path string, data []byte) (Machine, error) {
	machine := Machine{Turns: defaultTurns}
	doc, top, err := parse(path, data)
	if err != nil {
		return Machine{}, err
	}
	var tooNew error
	value{doc: doc, node: doc.resolve(top)}.read(keys{
		"format": func(v value) {
			format := machineFormat
			if parsedInto(&format, parseCount)(v); format > machineFormat {
				doc.problems = nil
				v.fail("this file has format %d, but this build reads %d; run: gh extension upgrade wake", format, machineFormat)
				tooNew = doc.err()
			}
		},
		"turns":  parsedInto(&machine.Turns, parseCount),
		"agents": machine.readAgents,
	})
	if tooNew != nil {
		return Machine{}, tooNew // its other keys are no mistakes
	}
	return machine, doc.err()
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

func readSubscription(v value) Subscription {
	sub, before := Subscription{Host: "github.com"}, len(v.doc.problems)
	v.read(keys{
		"name":    parsedInto(&sub.Agent, wake.ParseName),
		"host":    textInto(&sub.Host),
		"repo":    parsedInto(&sub.Repo, wake.ParseRepo),
		"adapter": choiceInto(&sub.Adapter, AdapterExec),
		"family":  parsedInto(&sub.Family, ParseWord[string]),
		"account": parsedInto(&sub.Account, ParseWord[wake.Account]),
		"command": func(v value) { sub.Command = readCommand(v) },
	})
	if key := sub.missingKey(); key != "" && len(v.doc.problems) == before {
		v.fail("this agent has no %s; give it a name, a repo, an adapter and a command", key)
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
	case len(s.Command) == 0:
		return "command"
	}
	return ""
}

// yaml quotes every text, in ASCII, so that no argument is ever read as syntax.
func (m Machine) yaml() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# What this machine runs. gh wake join and leave rewrite this file, without its comments.\nformat: %d\nturns: %d\nagents:\n", machineFormat, m.Turns)
	for _, sub := range m.Subscriptions {
		fmt.Fprintf(&out, "  - name: %+q\n    host: %+q\n    repo: %+q\n    adapter: %s\n", sub.Agent, sub.Host, sub.Repo, sub.Adapter)
		if sub.Family != "" {
			fmt.Fprintf(&out, "    family: %+q\n", sub.Family)
		}
		if sub.Account != "" {
			fmt.Fprintf(&out, "    account: %+q\n", sub.Account)
		}
		out.WriteString("    command:\n")
		for _, argument := range sub.Command {
			fmt.Fprintf(&out, "      - %s\n", strconv.QuoteToASCII(argument))
		}
	}
	return out.String()
}
