// Package config reads .github/wake.yml and the machine's own config into
// checked values. Every problem is reported at once, each with its position.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxBytes    = 128 << 10
	maxNesting  = 16
	maxProblems = 20
	// Aliases can make a small file mean a huge one.
	maxVisits = 100_000
)

// document is a YAML file that is being read.
type document struct {
	path     string
	anchors  map[string]ast.Node
	visits   int
	problems []error
}

// parse returns the top node of a file, which is nil if the file says nothing.
func parse(path string, data []byte) (*document, ast.Node, error) {
	if len(data) > maxBytes {
		return nil, nil, wake.Misused.Errorf("%s has %d kB, and the limit is %d kB; shorten it", path, len(data)>>10, maxBytes>>10)
	}
	text, err := normalize(data)
	if err != nil {
		return nil, nil, wake.Misused.Errorf("%s:%w", path, err)
	}
	doc := &document{path: path, anchors: map[string]ast.Node{}}
	tokens := lexer.Tokenize(text)
	if deep := tooDeep(tokens); deep != nil {
		doc.failAt(deep, "this is nested more than %d levels deep; flatten it", maxNesting)
		return nil, nil, doc.err()
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		doc.failAt(syntax.GetToken(), "this is no valid YAML: %s; %s", wake.OneLine(syntax.GetMessage()), hint(text, syntax.GetToken()))
		return nil, nil, doc.err()
	} else if err != nil {
		return nil, nil, wake.Misused.Errorf("%s: %w", path, err)
	}
	var top ast.Node
	for _, part := range file.Docs {
		if _, directive := part.Body.(*ast.DirectiveNode); part.Body == nil || directive {
			continue
		}
		if top != nil {
			doc.fail(part.Body, "a second YAML document starts here; remove the --- above it")
			return nil, nil, doc.err()
		}
		top = part.Body
		for _, node := range ast.Filter(ast.AnchorType, top) {
			if anchor, ok := node.(*ast.AnchorNode); ok {
				doc.anchors[anchor.Name.GetToken().Value] = anchor.Value
			}
		}
	}
	return doc, top, nil
}

// normalize undoes what editors do: byte order marks, UTF-16, other line
// endings, and no-break spaces pasted from a web page.
func normalize(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("1:1: this is not text; save the file as UTF-8")
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)), "\n")
	for i, line := range lines {
		// An old code page does no harm in a comment.
		if code, _, _ := strings.Cut(line, "#"); !utf8.ValidString(code) {
			return "", fmt.Errorf("%d:1: this line is not UTF-8; save the file as UTF-8", i+1)
		}
		lines[i] = strings.TrimRight(strings.ToValidUTF8(line, "?"), " \t\x1a")
	}
	return strings.Join(lines, "\n"), nil
}

func tooDeep(tokens token.Tokens) *token.Token {
	var flow int
	var columns []int // of the blocks that are open
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow--
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				column = t.Prev.Position.Column
			}
			if flow == 0 {
				columns = append(slices.DeleteFunc(columns, func(open int) bool { return open >= column }), column)
			}
		}
		if flow+len(columns) > maxNesting {
			return t
		}
	}
	return nil
}

func hint(text string, at *token.Token) string {
	var line string
	if lines := strings.Split(text, "\n"); at != nil && at.Position.Line >= 1 && at.Position.Line <= len(lines) {
		line = lines[at.Position.Line-1]
	}
	switch {
	case strings.Contains(line, "\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(line, "@") || strings.Contains(line, "[bot]") || strings.Contains(line, "*"):
		return `put a value with @, * or [bot] in "quotes"`
	}
	return "check the indentation, brackets and quotes around here"
}

func (d *document) fail(node ast.Node, format string, args ...any) {
	at := node.GetToken()
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 && !mapping.IsFlowStyle {
		at = mapping.Values[0].Key.GetToken()
	}
	d.failAt(at, format, args...)
}

func (d *document) failAt(at *token.Token, format string, args ...any) {
	line, column := 1, 1
	if at != nil {
		line, column = at.Position.Line, at.Position.Column
	}
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, wake.Misused.Errorf("%s:%d:%d: %s", d.path, line, column, fmt.Sprintf(format, args...)))
	}
}

func (d *document) err() error { return errors.Join(d.problems...) }

// resolve follows anchors, aliases and tags. It returns nil for an empty value.
func (d *document) resolve(node ast.Node) ast.Node {
	for hops := 0; node != nil; hops++ {
		if d.visits++; d.visits > maxVisits || hops > maxNesting {
			if d.visits == maxVisits+1 || hops > maxNesting {
				d.fail(node, "aliases make this file too large; write the values out")
			}
			return nil
		}
		switch n := node.(type) {
		case *ast.NullNode:
			return nil
		case *ast.AnchorNode:
			node = n.Value
		case *ast.TagNode:
			node = n.Value
		case *ast.AliasNode:
			name := n.Value.GetToken().Value
			if node = d.anchors[name]; node == nil {
				d.fail(n, `*%s refers to no anchor; if it is a pattern, put it in "quotes"`, name)
			}
		default:
			return node
		}
	}
	return nil
}
