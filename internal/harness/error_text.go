package harness

import (
	"regexp"
	"strconv"
)

// The vendors' own words, which a harness prints in place of an answer where it has no event for a limit.
var limitNotice = regexp.MustCompile(
	`^(?:ERROR: )?(?:You['’]ve hit your [\w -]{0,30}limit\b|Claude AI usage limit reached\|(\d+)$)`)

// NoticeLimit reports a usage limit if the line is a vendor's notice of one.
func (r *Report) NoticeLimit(line string) (noticed bool) {
	match := limitNotice.FindStringSubmatch(line)
	if match != nil {
		seconds, _ := strconv.ParseInt(match[1], 10, 64) // most name no time that can be trusted
		r.Limit(line, UnixTime(seconds))
	}
	return match != nil
}

var signedOut = regexp.MustCompile(
	`(?i)UNAUTHENTICATED|authentication (required|failed)|not (logged|signed) in|(invalid|incorrect) (x-)?api[ -]key|API key not valid`)

// SaysLoggedOut reports whether a harness's prose tells of a missing or refused login.
func SaysLoggedOut(text string) bool { return signedOut.MatchString(text) }

var httpStatus = regexp.MustCompile(`(?i)\b(?:status|code|http|error)\W{1,3}([45]\d\d)\b`)

// StatusIn finds an HTTP status in a harness's prose.
func StatusIn(text string) int {
	if match := httpStatus.FindStringSubmatch(text); match != nil {
		status, _ := strconv.Atoi(match[1])
		return status
	}
	return 0
}
