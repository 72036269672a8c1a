package prose

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
)

// labelGroup is what teams put before a label's word, as in "status: blocked" or "kind/epic".
var labelGroup = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:status|state|type|kind|category|resolution|triage|[cst])\s*[:/-]+`)

// FirstShared returns the first label that both lists hold, whatever its case.
func FirstShared(labels, wanted []string) (string, bool) {
	return list.Find(labels, func(label string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, label) })
	})
}

// FirstAlike is [FirstShared] for labels that keep agents away. It also knows "won't fix" for "wontfix", and
// "status: blocked" for "blocked". A label that grants something must be matched exactly instead.
func FirstAlike(labels, wanted []string) (string, bool) {
	return list.Find(labels, func(label string) bool {
		bare := label
		if strings.ContainsAny(label, ":/-") {
			bare = labelGroup.ReplaceAllString(shortcode.ReplaceAllString(label, ""), "")
		}
		whole, word := labelKey(label), labelKey(bare)
		return slices.ContainsFunc(wanted, func(w string) bool {
			key := labelKey(w)
			return strings.EqualFold(w, label) || key != "" && (key == whole || key == word)
		})
	})
}

// labelKey keeps what tells "c" from "c++" and "c#".
func labelKey(label string) string { return lowerLettersAndDigits(label, "+#") }
