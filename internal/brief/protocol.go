package brief

import (
	"embed"
	"regexp"
)

// Protocol names a text that a repository may replace.
type Protocol string

const (
	deepenProtocol   Protocol = "deepen"
	verifyProtocol   Protocol = "verify"
	chunkingProtocol Protocol = "chunking"
	gatesProtocol    Protocol = "gates"
	reportProtocol   Protocol = "report"
	handoffProtocol  Protocol = "handoff"
)

//go:embed protocols/*.md
var defaults embed.FS

// protocol is empty where the repository has turned it off. A handoff must still be asked for.
func (l Library) protocol(name Protocol) string {
	if text, replaced := l.Protocols[name]; replaced && (inert(text) != "" || name != handoffProtocol) {
		return inert(text)
	}
	text, _ := defaults.ReadFile("protocols/" + string(name) + ".md") // each is embedded
	return inert(string(text))
}

const leastSteps = 3

var step = regexp.MustCompile(`(?mi)^\s*(?:[-*+] \[ \]|\d{1,2}[.)] |(?:#+ *|\*\*)(?:step|phase|part) \w)`)

// hasSteps goes by the shape of a text: open tasks, a numbered list, or headed phases.
func hasSteps(body string) bool { return len(step.FindAllStringIndex(body, leastSteps)) == leastSteps }
