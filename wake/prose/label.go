package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// labelGroup is what teams put before a label's word, as in "status: blocked" or "kind/epic".
var labelGroup = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:status|state|type|kind|category|resolution|triage|[cst])\s*[:/-]+`)

// FirstShared returns the first label that both lists hold, whatever its case.
func FirstShared(labels, wanted []string) (string, bool) {
	for _, label := range labels {
		if slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, label) }) {
			return label, true
		}
	}
	return "", false
}

// FirstAlike is [FirstShared] for labels that keep agents away. It also knows "won't fix" for "wontfix", and
// "status: blocked" for "blocked". A label that grants something must be matched exactly instead.
func FirstAlike(labels, wanted []string) (string, bool) {
	for _, label := range labels {
		bare := label
		if strings.ContainsAny(label, ":/-") {
			bare = labelGroup.ReplaceAllString(shortcode.ReplaceAllString(label, ""), "")
		}
		whole, word := labelKey(label), labelKey(bare)
		if slices.ContainsFunc(wanted, func(w string) bool {
			key := labelKey(w)
			return strings.EqualFold(w, label) || key != "" && (key == whole || key == word)
		}) {
			return label, true
		}
	}
	return "", false
}

// labelKey keeps what tells "c" from "c++" and "c#".
func labelKey(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, label)
}
