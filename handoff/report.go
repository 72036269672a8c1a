package handoff

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// Report returns the comment with an agent's report. Nothing in it notifies
// anybody or starts a line, so no bot takes it for a command.
func (p Page) Report(report model.TurnReport, at time.Time) string {
	lines := strings.Split(report.Text, "\n")
	for i, line := range lines {
		marker := bullet.FindString(line)
		lines[i] = Literal(strings.ReplaceAll(line[len(marker):], "`", ""))
		if marker != "" {
			lines[i] = "- " + lines[i]
		}
	}
	return document(model.ReportMark, fmt.Sprintf("**Report of %s**, %s", Literal(report.Agent), clock(at)),
		Quote(strings.Join(lines, "\n")))
}
