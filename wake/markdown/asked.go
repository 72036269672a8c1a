package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// Only what can mean nothing else is listed. In doubt a mention calls for a reply, which changes no code.
const (
	politeWords = `(?:(?:please|pls|plz|kindly|just|(?:can|could|would|will) you|go ahead and|try to)[\s,]+)*`
	orderWords  = `(?:(?:fix|implement|resolve|solve|tackle|handle|address|work on|take care of)\s+` +
		`(?:this|it|that|the)\b|(?:take|do|pick up)\s+(?:this|it)(?: one| issue| bug| on| over)?` + orderEnd + `|` +
		`pick (?:this|it)(?: one)? up\b|(?:fix|implement)` + orderEnd + `)`
	orderEnd    = `(?:[\s,]+(?:please|pls|now|next|today|tonight))*\s*(?:[.,!?]|$)`
	handleWords = `@([a-z0-9][\w-]*(?:\.[\w-]+)*)`
)

var askPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(?im)` + handleWords + `[\s\pZ,:–—-]+` + politeWords + orderWords),
	regexp.MustCompile(`(?im)(?:^|[.!?]\s+)` + politeWords +
		`(?:fix|implement|resolve|tackle|handle|take|work on) (?:this|it)(?: one)?(?:[\s,]+please)?[\s,]+` + handleWords),
}

// askedIn returns those of the mentioned who are asked to do the item, as in "@bo please fix this".
func askedIn(prose string, mentioned []string) (asked []string) {
	if len(mentioned) == 0 {
		return nil
	}
	prose = strings.ReplaceAll(prose, "\u00a0", " ")
	for _, pattern := range askPatterns {
		for _, match := range pattern.FindAllStringSubmatch(prose, MaxCommands) {
			if handle := strings.ToLower(match[1]); slices.Contains(mentioned, handle) {
				asked = append(asked, handle)
			}
		}
	}
	return asked
}
