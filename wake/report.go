package wake

import "slices"

const maxReportBytes = 8000

// ReportMark starts the one comment on an item that holds an agent's last report.
const ReportMark = ReplyMark + "\n<!-- gh-wake:report -->"

// Report is the [Message] with an agent's account of a turn.
type Report struct {
	Agent Name   `json:"agent"`
	Text  string `json:"text"`
	// Authors are the logins whose earlier report comment it may replace.
	Authors []Login `json:"authors"`
}

func (Report) kind() messageKind       { return "report" }
func (r Report) describe(Write) string { return "the report of " + string(r.Agent) }

func (Report) wanted(d *decision, w Write) (still, known bool) { return d.whileThere(w) }
func (r Report) replace(Message) (Message, bool)               { return r, true }

// PostsReports reports whether agents' reports are posted on the items of a repository.
func (c Config) PostsReports(private bool) bool {
	if c.Reports == nil {
		return private
	}
	return *c.Reports
}

func (d *decision) postReport(name Name, item Item, text string) {
	text = cut(mask(text), maxReportBytes)
	if text == "" || item.State == "" || item.State == Missing || d.tooPrivate(item.Private) || !d.Config.PostsReports(item.Private) {
		return
	}
	authors := slices.Compact([]Login{d.Snapshot.Home.Viewer, actionsBot})
	for _, lock := range locksOf(item.Ref) {
		for _, span := range d.state.Work[lock].Spans {
			if !slices.Contains(authors, span.Login) {
				authors = append(authors, span.Login)
			}
		}
	}
	d.enqueue(item.Ref, "", Report{name, text, authors})
}
