package config

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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

var angleRun = strings.Repeat("<", maxAngleRun+1)

// ReadFile reads no more of a file than it takes to refuse one that is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// excess returns the token at which a file passes a limit of the parser, and says which. It goes by the tokens, as the
// parser has no limits of its own, and by the time there is a tree the harm is done.
func excess(tokens token.Tokens) (*token.Token, string) {
	var keys, entries, brackets int
	var columns []int // of the blocks that are open
	previous := &token.Token{}
	explicitKey := false // after a ?
	for _, t := range tokens {
		start, key := t, t // a colon's block starts at its key, which is the token before it
		switch t.Type {
		case token.CommentType:
			continue
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.MappingValueType:
			start, key = cmp.Or(t.Prev, t), previous
			fallthrough
		case token.MappingKeyType:
			keys, explicitKey = keys+1, t.Type == token.MappingKeyType
			fallthrough
		case token.SequenceEntryType:
			if column := start.Position.Column; brackets == 0 {
				columns = append(slices.DeleteFunc(columns, func(open int) bool { return open >= column }), column)
			}
		}
		// An entry starts at its dash, or in brackets at its first token.
		if t.Type == token.SequenceEntryType || t.Type != token.SequenceEndType &&
			(previous.Type == token.SequenceStartType || previous.Type == token.CollectEntryType) {
			entries++
		}
		switch {
		case brackets+len(columns) > maxNesting:
			return t, fmt.Sprintf("this is nested more than %d levels deep; flatten it", maxNesting)
		case keys > maxKeys:
			return t, fmt.Sprintf("this file has more than %d keys; shorten it", maxKeys)
		case entries > maxEntries:
			return t, fmt.Sprintf("this file has more than %d list entries; shorten it", maxEntries)
		case (explicitKey || key == previous) && len(key.Value) > maxKeyBytes:
			return key, fmt.Sprintf("this key has more than %d bytes; "+
				`shorten it, or put a text that holds a colon in "quotes"`, maxKeyBytes)
		}
		previous = t
	}
	return nil, ""
}
