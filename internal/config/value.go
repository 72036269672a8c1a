package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
	"github.com/goccy/go-yaml/ast"
)

// value is a node together with what errors call it.
type value struct {
	doc  *document
	node ast.Node
	name string
}

func (v value) fail(format string, args ...any) { v.doc.fail(v.node, format, args...) }

// below returns the value that a node below this one stands for.
func (v value) below(node ast.Node, name string) value {
	return value{v.doc, v.doc.resolve(node), name}
}

type pair struct{ key, val value }

// pairs returns a mapping's entries, and those merged in with << that it does
// not override. Two keys are the same if fold makes them so.
func (v value) pairs(fold func(string) string) []pair {
	var pairs []pair
	taken := map[string]bool{}
	var collect func(from value, depth int)
	collect = func(from value, depth int) {
		mapping, ok := from.node.(*ast.MappingNode)
		if !ok {
			from.fail("%s must hold keys and values; write them as key: value", cmp.Or(v.name, "the file"))
			return
		} else if depth > maxNesting {
			from.fail("aliases merge this into itself, or more than %d levels deep; write the values out", maxNesting)
			return
		}
		var merged []value
		own := map[string]bool{}
		for _, entry := range mapping.Values {
			if entry.Key.IsMergeKey() {
				merged = append(merged, v.below(entry.Value, v.name).items()...)
				continue
			}
			key := value{v.doc, entry.Key, "a key"}
			text := key.text()
			name := fold(text)
			if own[name] {
				key.fail("%q appears twice; keep one", text)
			} else if !taken[name] {
				path := strings.TrimPrefix(v.name+"."+prose.OneLine(text), ".")
				pairs = append(pairs, pair{key, v.below(entry.Value, path)})
			}
			own[name], taken[name] = true, true
		}
		for _, source := range merged {
			collect(source, depth+1)
		}
	}
	if v.node != nil {
		collect(v, 0)
	}
	return pairs
}

func foldKey(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "-") }

// keys says what to do with each key that a mapping may hold.
type keys map[string]func(value)

// read hands each entry to its reader, and reports whether all were right. An empty value leaves the default.
func (v value) read(known keys) bool {
	before := len(v.doc.problems)
	for _, entry := range v.pairs(foldKey) {
		key, name := entry.key, entry.key.text()
		reader, ok := known[foldKey(name)]
		if outer, inner, dotted := strings.Cut(name, "."); dotted && known[foldKey(outer)] != nil {
			key.fail("unknown key %q; the manual's dot stands for nesting, so write %s: {%s: …}", name, outer, inner)
		} else if !ok {
			where := ""
			if v.name != "" {
				where = " under " + v.name
			}
			names := slices.Sorted(maps.Keys(known))
			if near, found := prose.Closest(foldKey(name), names); found {
				where += ", perhaps for " + near
			}
			key.fail("unknown key %q%s; use %s", name, where, oneOf(names))
		} else if entry.val.node != nil {
			reader(entry.val)
		} else if v.doc.numbered[key.node.GetToken().Position.Line] {
			key.fail(lacksValue, foldKey(name))
		}
	}
	return len(v.doc.problems) == before
}

func oneOf[T ~string](options []T) string {
	words, last := list.Map(options, func(option T) string { return string(option) }), len(options)-1
	return strings.TrimPrefix(strings.Join(words[:last], ", ")+" or "+words[last], " or ")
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
	v.fail("%s must be a single value, not a list or keys; "+
		"write one value, in quotes if it holds brackets or a colon", v.name)
	return ""
}

func (v value) text() string {
	text := strings.TrimSpace(v.exact())
	if v.isPlain() && curlyQuoted.MatchString(text) {
		v.fail(`%s is in curly quotes, which YAML takes for part of the text; write straight ones: "…"`, v.name)
	}
	return text
}

func (v value) isList() bool { _, is := v.node.(*ast.SequenceNode); return is }

func (v value) isMapping() bool { _, is := v.node.(*ast.MappingNode); return is }

// items returns a list's entries. A single value is a list of one.
func (v value) items() []value {
	all := []value{v}
	if sequence, is := v.node.(*ast.SequenceNode); is {
		name := "an entry of " + strings.TrimPrefix(v.name, "an entry of ")
		all = list.Map(sequence.Values, func(node ast.Node) value { return v.below(node, name) })
	} else if v.isPlain() && strings.HasPrefix(v.exact(), "-") {
		v.fail("%s is no list; put a space after each dash, or the value in quotes", v.name)
	}
	return list.Only(all, func(item value) bool { return item.node != nil })
}
