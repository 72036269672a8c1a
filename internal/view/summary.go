package view

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/gh-wake/wake"
)

var markup = regexp.MustCompile("[\\\\`*_{}\\[\\]<>|&~$!]")

// literal escapes text so that Markdown shows it as it is.
func literal(text string) string { return markup.ReplaceAllString(wake.OneLine(text), `\$0`) }

// Summary returns a tick as Markdown, for the page of a workflow run. The
// report is nil if the tick failed outright.
func Summary(report *wake.TickReport, problems []string) string {
	var out strings.Builder
	out.WriteString("## gh-wake\n\n")
	for _, problem := range problems {
		fmt.Fprintf(&out, "> [!CAUTION]\n> %s\n\n", literal(problem))
	}
	if report == nil {
		return out.String()
	}
	fmt.Fprintf(&out, "Backlog: %s.\n\n", literal(Backlog(report.Release, report.Census)))
	if report.WhyNobody != "" {
		fmt.Fprintf(&out, "Nobody was woken: %s.\n", literal(report.WhyNobody))
		return out.String()
	}
	out.WriteString("| Agent | Verdict | Why |\n|---|---|---|\n")
	for _, v := range report.Agents {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", literal(string(v.Name)), Verdict(v), literal(v.Reason))
	}
	return out.String()
}
