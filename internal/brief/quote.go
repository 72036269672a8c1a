package brief

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/prose"
)

const maxQuoteRunes = 300

// quote makes somebody's text one quoted string, in which nothing can start a
// line as a /command or be taken for an @file reference.
func quote(text string) string {
	if runes := []rune(prose.OneLine(text)); len(runes) > maxQuoteRunes {
		text = string(runes[:maxQuoteRunes]) + " [cut]"
	}
	return inert(strconv.Quote(prose.OneLine(text)))
}

var mention = regexp.MustCompile(`(^|\s)@([\w-]+(?:[\s,;']|$))`)

// plainLogins names people without the @ that would have to be escaped.
func plainLogins(text string) string { return mention.ReplaceAllString(text, "$1$2") }

// An address such as a@b.example is no reference.
var fileReference = regexp.MustCompile(`(^|[^A-Za-z0-9_\\])@`)

// inert disarms @file references, which a harness follows even inside quotes. A
// /command counts only at the very start of a prompt, which is always ours.
func inert(text string) string {
	return fileReference.ReplaceAllString(strings.TrimSpace(prose.Printable(text)), `$1\@`)
}

// quoted sets somebody's lines off as data.
func quoted(text string) string {
	if text = inert(text); text == "" {
		return ""
	}
	return handoff.Quote(text)
}

// inline makes somebody's text fit to stand within a sentence of ours.
func inline(text string) string { return inert(prose.OneLine(text)) }
