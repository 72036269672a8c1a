// Package config reads .github/wake.yml, chains and the machine's own config into
// checked values. Every problem is reported at once, each with its position.
// Begin with [ParseRepo], [ParseChain] or [Dirs.Machine].
package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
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

// The library that gh brings along would save one, but it refuses valid YAML that users have, such as [why?].

// parse returns the top value of a file, which has no node if the file says nothing.
func parse(path string, data []byte) (value, error) {
	if len(data) > maxBytes {
		return value{}, fault.Misused.Errorf("%s:1:1: this file is too large, as the limit is %d KiB; shorten it",
			path, maxBytes>>10)
	}
	text, err := normalize(data)
	if err != nil {
		return value{}, fault.Misused.Errorf("%s:%w", path, err)
	}
	if err := checkText(path, text); err != nil {
		return value{}, err
	}
	doc := &document{path: path, aliases: map[*ast.AliasNode]ast.Node{}}
	tokens := lexer.Tokenize(text)
	if at, problem := excess(tokens); at != nil {
		doc.failAt(at, "%s", problem)
		return value{}, doc.err()
	}
	doc.numbered = numberedLines(tokens)
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // pairs reports those better
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		doc.failAt(syntax.GetToken(), "this is no valid YAML: %s; %s", prose.OneLine(syntax.GetMessage()),
			hint(text, syntax.GetToken()))
		return value{}, doc.err()
	} else if err != nil {
		return value{}, fault.Misused.Errorf("%s:1:1: this is no valid YAML: %w; %s", path, err, hint(text, nil))
	}
	var top ast.Node
	for _, part := range file.Docs {
		if _, directive := part.Body.(*ast.DirectiveNode); part.Body == nil || directive {
			continue
		}
		if top != nil {
			doc.fail(part.Body, "a second YAML document starts here; remove the --- above it")
			return value{}, doc.err()
		}
		top = part.Body
		ast.Walk(aliasBinder{doc, map[string]ast.Node{}}, top)
	}
	return value{doc: doc, node: doc.resolve(top)}, nil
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

func hint(text string, at *token.Token) string {
	var line string
	if lines := strings.Split(text, "\n"); at != nil && at.Position.Line >= 1 && at.Position.Line <= len(lines) {
		line = lines[at.Position.Line-1]
	}
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "remove the ``` lines that were pasted with it"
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
	return errors.Join(slices.DeleteFunc(slices.Clone(d.problems), func(problem error) bool {
		again := said[problem.Error()]
		said[problem.Error()] = true
		return again
	})...)
}
