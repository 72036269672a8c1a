package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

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
	top := value{doc: &document{path: path, numbered: map[int]bool{}}}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(top.doc.problems) == 0; {
		var part yaml.Node
		switch err := decoder.Decode(&part); {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			top.doc.failSyntax(decoder, err, text)
		case isEmpty(part.Content[0]):
		case top.node != nil:
			top.doc.fail(part.Content[0], "a second YAML document starts here; remove the --- above it")
		default:
			top.doc.survey(part.Content[0], 1)
			top.node = top.doc.resolve(part.Content[0])
		}
	}
	return value{}, top.doc.err()
}

// survey checks the nesting below a node, and notes the comments that start like #12.
func (d *document) survey(node *yaml.Node, depth int) {
	if numberedComment.MatchString(node.LineComment) {
		d.numbered[node.Line] = true
	}
	if depth > maxNesting && len(node.Content) > 0 {
		d.fail(node, tooDeep, maxNesting)
		return
	}
	for _, child := range node.Content {
		d.survey(child, depth+1)
	}
}

// The parser refuses to be told that a file is YAML 1.2, and all control characters.
var unreadable = regexp.MustCompile(`(?m)^%YAML .*|[^\P{Cc}\t\n]|[\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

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
		lines[i] = strings.TrimRight(unreadable.ReplaceAllString(strings.ToValidUTF8(line, "?"), " "), " \t")
	}
	return strings.Join(lines, "\n"), nil
}

var (
	errorPrefix    = regexp.MustCompile(`^yaml: (line \d+: )?`)
	markInBrackets = regexp.MustCompile(`[\[{].*\?|[\[,] *:`)
	unknownAnchor  = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// failSyntax explains the parser's error. That has no column, and often the line at which the enclosing
// block began, so the position is read from the decoder's own fields. A test holds their names.
func (d *document) failSyntax(decoder *yaml.Decoder, err error, text string) {
	position := func(holder, name string) *yaml.Node {
		mark := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem().FieldByName(holder).FieldByName(name)
		return &yaml.Node{Line: int(mark.FieldByName("line").Int()) + 1, Column: int(mark.FieldByName("column").Int()) + 1}
	}
	cause, at := errorPrefix.ReplaceAllString(err.Error(), ""), position("parser", "problem_mark")
	if strings.Contains(cause, "expected ':'") || strings.Contains(cause, "end of stream") {
		at = position("parser", "context_mark") // where the key or the quote began
	}
	if anchor := unknownAnchor.FindStringSubmatch(cause); anchor != nil {
		d.fail(position("event", "start_mark"),
			`*%s refers to no anchor above it; if it is a pattern, put it in "quotes"`, anchor[1])
	} else if strings.HasPrefix(cause, "exceeded max depth") {
		d.fail(at, tooDeep, maxNesting)
	} else {
		lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
		at.Line = min(at.Line, len(lines)) // the parser puts the file's end on a line of its own
		d.fail(at, "this is no valid YAML: %s; %s", cause, hint(lines[at.Line-1]))
	}
}

func hint(line string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return "remove the ``` lines that were pasted with it"
	case strings.Contains(line, "\t"):
		return "indent with spaces, not tabs"
	case strings.ContainsAny(line, "@*") || strings.Contains(line, "[bot]"):
		return `put a value with @, * or [bot] in "quotes"`
	case markInBrackets.MatchString(line):
		return `inside brackets, put a value that has a ? or starts with : in "quotes"`
	}
	return "check the indentation, brackets and quotes around here"
}
