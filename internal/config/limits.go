package config

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"github.com/goccy/go-yaml/token"
)

const (
	maxBytes   = 128 << 10
	maxNesting = 16
	// The parser's time grows with the square of a mapping's keys, and of a list's empty entries.
	maxKeys, maxEntries = 5000, 10_000
	// The parser copies the keys above a value into that value.
	maxKeyBytes = 100
	// The lexer's time grows with the square of such a run.
	maxAngleRun = 200
)

var longKey = fmt.Sprintf(
	`this key has more than %d bytes; shorten it, or put a text that holds a colon in "quotes"`, maxKeyBytes)

// ReadFile reads no more of a file than it takes to refuse one that is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// checkText refuses what the lexer would take too long for.
func checkText(path, text string) error {
	before, _, found := strings.Cut(text, strings.Repeat("<", maxAngleRun+1))
	if !found {
		return nil
	}
	return fault.Misused.Errorf("%s:%d:1: this line has more than %d < in a row; remove some", path,
		1+strings.Count(before, "\n"), maxAngleRun)
}

// excess returns the token at which a file passes a limit of the parser, and says which.
func excess(tokens token.Tokens) (*token.Token, string) {
	if deep := tooDeep(tokens); deep != nil {
		return deep, fmt.Sprintf("this is nested more than %d levels deep; flatten it", maxNesting)
	}
	var keys, entries int
	var previous *token.Token
	explicitKey := false // after a ?
	for _, t := range tokens {
		switch t.Type {
		case token.CommentType:
			continue
		case token.MappingValueType, token.MappingKeyType:
			keys, explicitKey = keys+1, t.Type == token.MappingKeyType
		}
		if startsEntry(previous, t) {
			entries++
		}
		switch {
		case keys > maxKeys:
			return t, fmt.Sprintf("this file has more than %d keys; shorten it", maxKeys)
		case entries > maxEntries:
			return t, fmt.Sprintf("this file has more than %d list entries; shorten it", maxEntries)
		case explicitKey && len(t.Value) > maxKeyBytes:
			return t, longKey
		case t.Type == token.MappingValueType && previous != nil && len(previous.Value) > maxKeyBytes:
			return previous, longKey
		}
		previous = t
	}
	return nil, ""
}

// startsEntry reports whether t is an entry's dash, or the first token of an entry in brackets.
func startsEntry(previous, t *token.Token) bool {
	if t.Type == token.SequenceEntryType {
		return true
	}
	return previous != nil && t.Type != token.SequenceEndType &&
		(previous.Type == token.SequenceStartType || previous.Type == token.CollectEntryType)
}

func tooDeep(tokens token.Tokens) *token.Token {
	var flow int
	var columns []int // of the blocks that are open
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow = max(0, flow-1)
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
