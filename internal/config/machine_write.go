package config

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/list"
)

// yaml quotes every text, in ASCII, so that no argument is ever read as syntax or changed by [document.lines].
func (m Machine) yaml() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# What this machine runs. gh wake join and leave rewrite this file, "+
		"without its comments.\nformat: %d\nturns: %d\n", machineFormat, m.Turns)
	if m.Proofs > 0 {
		fmt.Fprintf(&out, "proofs: %d\n", m.Proofs)
	}
	if m.StayAwake != "" {
		fmt.Fprintf(&out, "stay-awake: %s\n", m.StayAwake)
	}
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
	indent := "  - "
	for field, content := range reflect.ValueOf(s).Fields() {
		var entries []string
		text := fmt.Sprintf(" %+q", content)
		switch typed := content.Interface().(type) {
		case bool, Adapter:
			text = fmt.Sprint(" ", typed)
		case []string:
			text, entries = "", quoted(typed)
		case [][]string:
			text, entries = "", list.Map(typed, inline)
		}
		for _, entry := range entries {
			text += "\n      - " + entry
		}
		if text != "" && !content.IsZero() {
			fmt.Fprintf(out, "%s%s:%s\n", indent, field.Tag.Get("key"), text)
			indent = "    "
		}
	}
}

func quoted(texts []string) []string { return list.Map(texts, strconv.QuoteToASCII) }

func inline(command []string) string { return "[" + strings.Join(quoted(command), ", ") + "]" }
