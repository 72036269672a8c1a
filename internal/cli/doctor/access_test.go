package doctor

import (
	"strings"
	"testing"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		name, scopes string
		source       model.BacklogSource
		want         Status
		cure         string
	}{
		{"gh's own login cannot read a board", "repo read:org gist", model.SourceProject, Broken, "gh auth refresh -s project"},
		{"gh's own login does for issues", "repo read:org gist", model.SourceIssues, OK, ""},
		{"read:project moves no card", "repo read:project", model.SourceProject, Warning, "gh auth refresh -s project"},
		{"public_repo does not reach a private repository", "public_repo project", model.SourceProject, Broken, "gh auth refresh -s repo"},
		{"repo and project are all it takes", "repo project", model.SourceProject, OK, ""},
	} {
		x := &exam{home: model.Home{Private: true}}
		x.settings.Backlog.Source = c.source
		x.judgeScopes(strings.Fields(c.scopes), strings.Fields(c.scopes))
		last := x.report.Findings[len(x.report.Findings)-1]
		if last.Status != c.want || !strings.HasPrefix(last.Cure, c.cure) || (x.report.Fault == fault.Denied) != (c.want == Broken) {
			t.Errorf("%s: got %+v", c.name, x.report)
		}
	}
}
