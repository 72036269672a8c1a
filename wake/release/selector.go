package release

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var projectURL = regexp.MustCompile(`(?i)^https?://[^/]+/(?:orgs|users)/([\w-]+)/projects/(\d{1,9})(?:[/?#].*)?$`)

// ParseProjectSelector reads auto, a number, a URL or a title pattern.
func ParseProjectSelector(text string) (model.ProjectSelector, error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.EqualFold(text, "auto") {
		return model.ProjectSelector{}, nil
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(text, "#")); err == nil {
		if number < 1 || number > 999_999_999 {
			return model.ProjectSelector{}, fault.Misused.Errorf("%s is no Project number; they start at 1", text)
		}
		return model.ProjectSelector{Number: number}, nil
	}
	if match := projectURL.FindStringSubmatch(text); match != nil {
		number, _ := strconv.Atoi(match[2]) // the pattern allows nine digits at most
		return model.ProjectSelector{Owner: match[1], Number: number}, nil
	}
	if strings.Contains(text, "://") {
		return model.ProjectSelector{}, fault.Misused.Errorf(
			"%q is no Project's URL; it ends in /orgs/OWNER/projects/NUMBER or /users/OWNER/projects/NUMBER", text)
	}
	pattern, err := CheckTitlePattern(text)
	return model.ProjectSelector{Pattern: pattern}, err
}
