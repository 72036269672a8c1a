package brief

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const (
	reportStart, reportEnd = "<wake-report>", "</wake-report>"
	leastEchoBytes         = 20
	// A receipt carries no more. What is posted is shorter still.
	maxReportBytes = 16 << 10
	// No more of a report or of notes is read. A handoff keeps a sixth of this.
	maxAnswerBytes = 256 << 10
)

var reportOpening = regexp.MustCompile(`(?m)^[ \t]*` + reportStart)

// ReportIn returns the last report block of an agent's message, unless that only repeats its prompt.
func ReportIn(message, prompt string) string {
	message = prose.Printable(message)
	end := strings.LastIndex(message, reportEnd)
	start := strings.LastIndex(message[:max(end, 0)], reportStart)
	if start < 0 {
		return ""
	}
	report := strings.TrimSpace(message[start+len(reportStart) : end])
	if strings.Contains(prompt, message[start:end]) {
		return ""
	}
	if report = WithoutEcho(report[:min(len(report), maxAnswerBytes)], prompt); len(report) > maxReportBytes {
		// Half a secret would not be masked, so no word is split unless it is all there is.
		end := strings.LastIndexAny(report[:maxReportBytes], " \t\n")
		if end < maxReportBytes/2 {
			end = maxReportBytes
		}
		report = strings.ToValidUTF8(report[:end], "") + "…"
	}
	return report
}

// HasUnclosedReport reports whether a line of a message starts a report block that never ends.
func HasUnclosedReport(message string) bool {
	return reportOpening.MatchString(message[max(0, strings.LastIndex(message, reportEnd)):])
}

// NotesIn reads an agent's answer to a [HandoffRequest].
func NotesIn(message, prompts string) model.Notes {
	if start, end := strings.Index(message, reportStart), strings.LastIndex(message, reportEnd); start >= 0 &&
		end > start {
		message = message[:start] + message[end+len(reportEnd):] // out of habit
	}
	last := strings.ToValidUTF8(message[max(0, len(message)-maxAnswerBytes):], "")
	return handoff.Parse(WithoutEcho(last, prompts))
}

// WithoutEcho drops the lines of a text that are lines of our prompts. A short
// one may well be the agent's own too, and goes only after a long one.
func WithoutEcho(text, prompts string) string {
	ours := map[string]bool{}
	for line := range strings.Lines(prompts) {
		ours[strings.TrimSpace(line)] = true
	}
	echoing := false
	lines := slices.DeleteFunc(strings.Split(prose.Printable(text), "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		echoing = ours[line] && (echoing || len(line) >= leastEchoBytes)
		isHeading := echoing && strings.HasPrefix(line, "#") && handoff.Parse(line).Empty() // of notes
		return echoing && !isHeading
	})
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
