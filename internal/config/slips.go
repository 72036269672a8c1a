package config

import (
	"regexp"
	"slices"
)

// These slips are valid YAML, but mean something else than their writer did.

const lacksValue = `%s lacks a value, and a # starts a comment; write 12 or "#12"`

var curlyQuoted = regexp.MustCompile(`^(?:[“„][^“”]*[”“]|‘[^‘’]*’)$`)

var numberedComment = regexp.MustCompile(`^#\d`)

// isPlain reports whether the value is a text without quotes.
func (v value) isPlain() bool { return v.node != nil && v.node.Tag == "!!str" && v.node.Style == 0 }

// uncut refuses prose that names an item, as YAML drops all from the # on.
func uncut(read func(value)) func(value) {
	return func(v value) {
		if v.isPlain() && v.doc.numbered[v.node.Line] {
			v.fail(`%s ends before its #, which starts a comment; put the text in "quotes"`, v.name)
		}
		read(v)
	}
}

// needItems refuses these keys without a value. YAML reads #12 as a comment, and a
// chain would then make an issue that it should adopt, or pass a gate that is shut.
func needItems(v value, names ...string) {
	if !v.isMapping() {
		return
	}
	for entry := range slices.Chunk(v.node.Content, 2) {
		key := foldKey(entry[0].Value)
		if slices.Contains(names, key) && (isEmpty(entry[1]) || slices.ContainsFunc(entry[1].Content, isEmpty)) {
			v.doc.fail(entry[0], lacksValue, key)
		}
	}
}
