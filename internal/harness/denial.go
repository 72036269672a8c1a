package harness

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
)

const keptDenials, maxQuotedBytes = 5, 200

var plainWord = regexp.MustCompile(`^[a-z][a-z-]{0,19}$`)

// Deny notes a refused tool. Of a command it keeps the first words only, as the
// report leaves the machine.
func (r *Report) Deny(what string) {
	words := strings.Fields(head(what, maxQuotedBytes))
	if len(words) > 1 && plainWord.MatchString(words[1]) {
		words = words[:2]
	} else {
		words = list.Head(words, 1)
	}
	known := strings.Split(r.Denied, ", ")
	if name := strings.Join(words, " "); name != "" && len(known) < keptDenials && !slices.Contains(known, name) {
		r.Denied = strings.TrimPrefix(r.Denied+", "+name, ", ")
	}
}
