package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake"
	"github.com/goccy/go-yaml/ast"
)

const (
	day         = 24 * time.Hour
	maxDuration = 3650 * day
	maxCount    = 1_000_000
)

// value is a node together with what errors call it.
type value struct {
	doc  *document
	node ast.Node
	name string
}

func (v value) fail(format string, args ...any) { v.doc.fail(v.node, format, args...) }

func (v value) child(name string, node ast.Node) value {
	return value{v.doc, v.doc.resolve(node), strings.TrimPrefix(v.name+"."+name, ".")}
}

// pairs visits a mapping's entries, those merged in with << first.
func (v value) pairs(visit func(key, val value)) { v.mergedPairs(0, visit) }

func (v value) mergedPairs(depth int, visit func(key, val value)) {
	if v.node == nil {
		return
	}
	mapping, ok := v.node.(*ast.MappingNode)
	if !ok || depth > maxNesting {
		v.fail("%s must hold keys and values, written key: value", cmp.Or(v.name, "the file"))
		return
	}
	for _, pair := range mapping.Values {
		if pair.Key.IsMergeKey() {
			value{v.doc, v.doc.resolve(pair.Value), v.name}.mergedPairs(depth+1, visit)
		}
	}
	seen := map[string]bool{}
	for _, pair := range mapping.Values {
		key := value{v.doc, pair.Key, "a key"}
		if pair.Key.IsMergeKey() {
			continue
		}
		name := key.text()
		if seen[strings.ToLower(name)] {
			key.fail("%q appears twice; keep one", name)
			continue
		}
		seen[strings.ToLower(name)] = true
		visit(key, v.child(name, pair.Value))
	}
}

// keys says what to do with each key that a mapping may hold.
type keys map[string]func(value)

// read hands each entry to its reader. An empty value leaves the default.
func (v value) read(known keys) {
	v.pairs(func(key, val value) {
		reader, ok := known[strings.ReplaceAll(strings.ToLower(key.text()), "_", "-")]
		if !ok {
			where := ""
			if v.name != "" {
				where = " under " + v.name
			}
			key.fail("unknown key %q%s; use %s", key.text(), where, oneOf(slices.Sorted(maps.Keys(known))))
		} else if val.node != nil {
			reader(val)
		}
	})
}

func oneOf[T ~string](options []T) string {
	text := string(options[0])
	for i, option := range options[1:] {
		if i == len(options)-2 {
			text += " or " + string(option)
		} else {
			text += ", " + string(option)
		}
	}
	return text
}

// exact returns a scalar as it was written, so that 1.10 does not become 1.1.
func (v value) exact() string {
	switch node := v.node.(type) {
	case nil:
		return ""
	case *ast.StringNode:
		return node.Value
	case *ast.LiteralNode:
		return node.Value.Value
	case ast.ScalarNode:
		return node.GetToken().Value
	}
	v.fail("%s must be a single value, not a list or keys", v.name)
	return ""
}

func (v value) text() string { return strings.TrimSpace(v.exact()) }

func (v value) isList() bool { _, is := v.node.(*ast.SequenceNode); return is }

// items returns a list's entries. A single value is a list of one.
func (v value) items() []value {
	list, ok := v.node.(*ast.SequenceNode)
	if !ok {
		return []value{v}
	}
	var items []value
	for _, node := range list.Values {
		if item := (value{v.doc, v.doc.resolve(node), "an entry of " + v.name}); item.node != nil {
			items = append(items, item)
		}
	}
	return items
}

func textInto(target *string) func(value) { return func(v value) { *target = v.text() } }

func listInto(target *[]string) func(value) {
	return func(v value) {
		*target = []string{}
		for _, item := range v.items() {
			if text := item.text(); !v.isList() && strings.Contains(text, ",") {
				v.fail("%s must be a list; write it in brackets: [%s]", v.name, wake.OneLine(text))
			} else if text != "" {
				*target = append(*target, text)
			}
		}
	}
}

func parsedInto[T any](target *T, parse func(string) (T, error)) func(value) {
	return func(v value) {
		before := len(v.doc.problems)
		parsed, err := parse(v.text())
		if err == nil {
			*target = parsed
		} else if len(v.doc.problems) == before {
			v.fail("%s: %v", v.name, err)
		}
	}
}

func choiceInto[T ~string](target *T, options ...T) func(value) {
	return parsedInto(target, func(text string) (T, error) {
		if choice := T(strings.ToLower(text)); slices.Contains(options, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("%q is not allowed; use %s", text, oneOf(options))
	})
}

// ParseSwitch reads on or off, in any of their usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "yes":
		return true, nil
	case "off", "false", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is not allowed; use on or off", text)
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxCount {
		return 0, fmt.Errorf("%q is not allowed; use a whole number from 1 to %d", text, maxCount)
	}
	return count, nil
}

var (
	durationPart  = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,9})?)\s*([a-z]+)\s*`)
	durationUnits = map[string]time.Duration{
		"ms": time.Millisecond,
		"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": day, "day": day, "days": day,
	}
)

// ParseDuration reads a span of time such as 90m, 1h30m, 2 hours or 3d.
func ParseDuration(text string) (time.Duration, error) {
	var total float64
	for rest := strings.ToLower(strings.TrimSpace(text)); rest != ""; {
		match := durationPart.FindStringSubmatch(rest)
		if match == nil || durationUnits[match[2]] == 0 {
			total = 0
			break
		}
		amount, _ := strconv.ParseFloat(match[1], 64) // the pattern allows only numbers
		total, rest = total+amount*float64(durationUnits[match[2]]), rest[len(match[0]):]
	}
	if total < 1 || total > float64(maxDuration) {
		return 0, wake.Misused.Errorf("%q is no duration above zero and up to ten years; write it like 90m, 2h or 3d", text)
	}
	return time.Duration(total), nil
}
