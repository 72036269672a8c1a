package markdown

import (
	"regexp"
	"strings"
)

var (
	// botCommand is a comment that only tells another bot what to do. No agent is likely to have one of these names.
	botCommand = regexp.MustCompile(`(?i)^\s*(?:@(?:coderabbitai|dependabot|greptileai|sourcery-ai|` +
		`gemini-code-assist)(?: +(?:full|review|summary|resolve|pause|resume|help|rebase|recreate|merge|squash|and|` +
		`approve))+|/gemini (?:review|summary)|bugbot run)[.!\s]*$`)

	allClear = regexp.MustCompile(`(?i)\bgenerated no (?:new )?comments|\bactionable comments posted: 0\b|` +
		`\bno actionable comments|\bfound no (?:new )?(?:bugs|issues)|\bno (?:bugs|issues|problems) found|` +
		`\bdid(?:n['’]t| not) find any (?:major )?issues|\b(?:wasn['’]t able|unable) to review`)
	// CodeRabbit puts minor findings, and those that it could not place, only under such headings.
	foldedFindings = regexp.MustCompile(`(?i)(?:nitpick|outside diff range|failed to post)[ a-z]*\([1-9]`)
)

// MayHoldFindings reports whether a review's text says more than that nothing was found. In doubt, it does.
func MayHoldFindings(body string) bool {
	tone, _ := toneOf(body)
	return strings.TrimSpace(body) != "" && tone == "" &&
		(!allClear.MatchString(body) || foldedFindings.MatchString(body))
}
