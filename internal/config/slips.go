package config

import (
	"regexp"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// This file finds mistakes that are valid YAML, but do not mean what their writer meant.

const lacksValue = `%s lacks a value, and a # starts a comment; write 12 or "#12"`

var curlyQuoted = regexp.MustCompile(`^(?:[“„][^“”]*[”“]|‘[^‘’]*’)$`)

// numberedLines finds the lines with a comment such as #12, which was probably meant as an issue.
func numberedLines(tokens token.Tokens) map[int]bool {
	lines := map[int]bool{}
	for _, t := range tokens {
		if t.Type == token.CommentType && t.Value != "" && '0' <= t.Value[0] && t.Value[0] <= '9' {
			lines[t.Position.Line] = true
		}
	}
	return lines
}

// isPlain reports whether the value is a text without quotes.
func (v value) isPlain() bool { return v.node != nil && v.node.GetToken().Type == token.StringType }

// uncut refuses an unquoted text such as "Fix #12", which YAML would cut off at the #.
func uncut(read func(value)) func(value) {
	return func(v value) {
		if v.isPlain() && v.doc.numbered[v.node.GetToken().Position.Line] {
			v.fail(`%s ends before its #, which starts a comment; put the text in "quotes"`, v.name)
		}
		read(v)
	}
}

// needItems refuses these keys without a value. YAML reads #12 as a comment, and a
// chain would then make an issue that it should adopt, or pass a gate that is shut.
func needItems(v value, names ...string) {
	mapping, is := v.node.(*ast.MappingNode)
	if !is {
		return
	}
	for _, entry := range mapping.Values {
		values := []ast.Node{entry.Value}
		if list, is := entry.Value.(*ast.SequenceNode); is {
			values = list.Values
		}
		key := foldKey(entry.Key.GetToken().Value)
		if slices.Contains(names, key) &&
			slices.ContainsFunc(values, func(n ast.Node) bool { return n.Type() == ast.NullType }) {
			v.doc.fail(entry.Key, lacksValue, key)
		}
	}
}
