// Package config reads .github/wake.yml, chains and the machine's own config into
// checked values. Every problem is reported at once, each with its position.
// Begin with [ParseRepo], [ParseChain] or [Dirs.Machine].
package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxProblems = 20
	// A problem may quote a value of any length.
	maxProblemRunes = 600
)

// document is a YAML file that is being read.
type document struct {
	path     string
	aliases  map[*ast.AliasNode]ast.Node
	visits   int
	problems []error
	numbered map[int]bool // the lines whose comment starts like #12
}

// parse returns the top value of a file, which has no node if the file says nothing.
// It uses goccy/go-yaml although gh brings yaml.v3 along, as that refuses valid YAML that users have, such as [why?].
func parse(path string, data []byte) (value, error) {
	doc := &document{path: path, aliases: map[*ast.AliasNode]ast.Node{}}
	top := doc.parse(data)
	if err := doc.err(); err != nil {
		return value{}, err
	}
	return value{doc: doc, node: doc.resolve(top)}, nil
}

func (d *document) parse(data []byte) (top ast.Node) {
	if len(data) > maxBytes {
		d.failAt(1, 1, "this file is too large, as the limit is %d KiB; shorten it", maxBytes>>10)
		return nil
	}
	lines := d.lines(data)
	if d.problems != nil {
		return nil
	}
	tokens := lexer.Tokenize(strings.Join(lines, "\n"))
	if at, problem := excess(tokens); at != nil {
		d.failAt(at.Position.Line, at.Position.Column, "%s", problem)
		return nil
	}
	d.numbered = numberedLines(tokens)
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // pairs reports those better
	if err != nil {
		at, cause, line := &token.Position{Line: 1, Column: 1}, err.Error(), ""
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			at, cause = syntax.GetToken().Position, syntax.GetMessage()
			line = lines[min(max(at.Line, 1), len(lines))-1]
		}
		d.failAt(at.Line, at.Column, "this is no valid YAML: %s; %s", prose.OneLine(cause), hint(line))
		return nil
	}
	for _, part := range file.Docs {
		if _, directive := part.Body.(*ast.DirectiveNode); part.Body == nil || directive {
			continue
		} else if top != nil {
			d.fail(part.Body, "a second YAML document starts here; remove the --- above it")
			break
		}
		top = part.Body
		ast.Walk(aliasBinder{d, map[string]ast.Node{}}, top)
	}
	return top
}

// lines undoes what editors do: byte order marks, UTF-16, other line endings, and no-break spaces
// pasted from a web page. It refuses what the lexer must not get.
func (d *document) lines(data []byte) []string {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		d.failAt(1, 1, "this is not text; save the file as UTF-8")
		return nil
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)), "\n")
	for i, line := range lines {
		// An old code page does no harm in a comment.
		if code, _, _ := strings.Cut(line, "#"); !utf8.ValidString(code) {
			d.failAt(i+1, 1, "this line is not UTF-8; save the file as UTF-8")
			return nil
		} else if d.problems == nil && strings.Contains(line, angleRun) {
			d.failAt(i+1, 1, "this line has more than %d < in a row; remove some", maxAngleRun)
		}
		lines[i] = strings.TrimRight(strings.ToValidUTF8(line, "?"), " \t\x1a")
	}
	return lines
}

func hint(line string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "remove the ``` lines that were pasted with it"
	case strings.Contains(line, "\t"):
		return "indent with spaces, not tabs"
	case strings.ContainsAny(line, "@*") || strings.Contains(line, "[bot]"):
		return `put a value with @, * or [bot] in "quotes"`
	}
	return "check the indentation, brackets and quotes around here"
}

func (d *document) fail(node ast.Node, format string, args ...any) {
	at := node.GetToken()
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 && !mapping.IsFlowStyle {
		at = mapping.Values[0].Key.GetToken()
	}
	d.failAt(at.Position.Line, at.Position.Column, format, args...)
}

func (d *document) failAt(line, column int, format string, args ...any) {
	if len(d.problems) >= maxProblems {
		return
	}
	place := fmt.Sprintf("%s:%d:%d", d.path, line, column)
	d.problems = append(d.problems, fault.Misused.Errorf("%s: %s", place, abridge(fmt.Sprintf(format, args...))))
	if len(d.problems) == maxProblems {
		d.problems = append(d.problems,
			fault.Misused.Errorf("%s: checking stopped here; mend the problems above to see any others", place))
	}
}

// abridge makes one line of a problem, and keeps its end, which is the next step.
func abridge(problem string) string {
	runes := []rune(strings.ReplaceAll(problem, "\n", " "))
	if len(runes) <= maxProblemRunes {
		return string(runes)
	}
	return string(runes[:maxProblemRunes/2]) + "…" + string(runes[len(runes)-maxProblemRunes/2:])
}

// err says each problem once, though aliases and two checks can meet it again.
func (d *document) err() error {
	said := map[string]bool{}
	return errors.Join(list.Without(d.problems, func(problem error) bool {
		again := said[problem.Error()]
		said[problem.Error()] = true
		return again
	})...)
}
