package handoff

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const maxBodyLength = 65_536 // GitHub's limit, in characters

// The parts of a pull request that gh-wake keeps up to date. Each is stored
// with its checksum, and is left alone once a person has edited it.
var (
	textPart        = newPart("text")
	evidencePart    = newPart("evidence")
	titleSum        = regexp.MustCompile(`<!-- gh-wake:title (\w+) -->`)
	templateHeading = regexp.MustCompile(`(?m)^#{1,6} +(.*\S)`)
)

type keptPart struct {
	name    string
	pattern *regexp.Regexp
}

func newPart(name string) keptPart {
	return keptPart{
		name, regexp.MustCompile(`(?s)<!-- gh-wake:` + name + ` (\w+) -->(.*?)<!-- /gh-wake:` + name + ` -->`),
	}
}

// checksum ignores the line endings, which GitHub's editor changes throughout.
func checksum(text string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")))))
}

func (p keptPart) holding(text string) string {
	return blocks("<!-- gh-wake:"+p.name+" "+checksum(text)+" -->", text, "<!-- /gh-wake:"+p.name+" -->")
}

func (p keptPart) replace(body, text string) string {
	at := p.pattern.FindStringSubmatchIndex(body)
	if at == nil || body[at[2]:at[3]] != checksum(body[at[4]:at[5]]) {
		return body
	}
	return body[:at[0]] + p.holding(text) + body[at[1]:]
}

func titleMark(title string) string { return "<!-- gh-wake:title " + checksum(title) + " -->" }

// Pull returns the text of a new pull request. The template comes last, as it may leave a block open.
func (p Page) Pull(w model.Write, pull model.PullRequest) string {
	return document(
		relayMark(w)+"\n"+titleMark(pull.Title),
		textPart.holding(pull.Body),
		fmt.Sprintf("Closes #%d", pull.Issue.Number),
		evidencePart.holding(p.evidence(pull.Assessment)),
		unusedTemplate(pull),
	)
}

// UpdatePull returns the title and text of an open pull request after a later submission.
// What a person has written or edited stays as it is.
func (p Page) UpdatePull(w model.Write, pull model.PullRequest, title, body string) (newTitle, newBody string) {
	newTitle, newBody = title, evidencePart.replace(body, p.evidence(pull.Assessment))
	if pull.Declared && pull.Body != "" {
		newBody = textPart.replace(newBody, pull.Body)
	}
	if sum := titleSum.FindStringSubmatch(body); pull.Declared && pull.Title != "" && sum != nil &&
		sum[1] == checksum(title) {
		newTitle, newBody = pull.Title, strings.Replace(newBody, sum[0], titleMark(pull.Title), 1)
	}
	if utf8.RuneCountInString(newBody) > maxBodyLength {
		return title, body // a person's additions have taken the room
	}
	return newTitle, newBody
}

// unusedTemplate returns the repository's template, unless the agent's text has filled it in.
func unusedTemplate(pull model.PullRequest) string {
	template := strings.TrimSpace(prose.Printable(pull.Template))
	headings := templateHeading.FindAllStringSubmatch(template, -1)
	for _, heading := range headings {
		if !strings.Contains(strings.ToLower(pull.Body), "# "+strings.ToLower(heading[1])) {
			return template
		}
	}
	if len(headings) > 0 || strings.Contains(pull.Body, template) {
		return ""
	}
	return template
}
