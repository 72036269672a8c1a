package config

import (
	"fmt"
	"strconv"
	"strings"
)

// yaml quotes every text, in ASCII, so that no argument is ever read as syntax.
func (m Machine) yaml() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# What this machine runs. gh wake join and leave rewrite this file, without its comments.\nformat: %d\nturns: %d\n", machineFormat, m.Turns)
	if len(m.Notify) > 0 {
		fmt.Fprintf(&out, "notify: %s\n", inline(m.Notify))
	}
	out.WriteString("agents:\n")
	for _, sub := range m.Subscriptions {
		sub.writeTo(&out)
	}
	return out.String()
}

func (s Subscription) writeTo(out *strings.Builder) {
	text := func(key, value string) {
		if value != "" {
			fmt.Fprintf(out, "    %s: %+q\n", key, value)
		}
	}
	list := func(key string, entries []string) {
		if len(entries) > 0 {
			fmt.Fprintf(out, "    %s:\n      - %s\n", key, strings.Join(entries, "\n      - "))
		}
	}
	fmt.Fprintf(out, "  - name: %+q\n    host: %+q\n    repo: %+q\n    adapter: %s\n", s.Agent, s.Host, s.Repo, s.Adapter)
	text("family", s.Family)
	text("account", string(s.Account))
	list("command", quoted(s.Command))
	text("permissions", string(s.Permissions))
	list("read", quoted(s.Read))
	list("write", quoted(s.Write))
	list("env", quoted(s.Env))
	list("hosts", quoted(s.Hosts))
	text("network", string(s.Network))
	list("billing-env", quoted(s.BillingEnv))
	if s.Session {
		out.WriteString("    session: true\n")
	}
	text("checkout", s.Checkout)
	list("copy", quoted(s.Copy))
	var setup []string
	for _, command := range s.Setup {
		setup = append(setup, inline(command))
	}
	list("setup", setup)
	list("compose", quoted(s.Compose))
	text("url", s.URL)
	text("secret-file", s.SecretFile)
	text("app", s.App)
}

func quoted(texts []string) (entries []string) {
	for _, text := range texts {
		entries = append(entries, strconv.QuoteToASCII(text))
	}
	return entries
}

func inline(command []string) string { return "[" + strings.Join(quoted(command), ", ") + "]" }
