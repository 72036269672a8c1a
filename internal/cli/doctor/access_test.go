package doctor

import (
	"strings"
	"testing"

	"example.com/gh-wake/wake"
)

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		name, scopes string
		source       wake.BacklogSource
		want         Status
		cure         string
	}{
		{"gh's own login cannot read a board", "repo read:org gist", wake.SourceProject, Broken, "gh auth refresh -s project"},
		{"gh's own login does for issues", "repo read:org gist", wake.SourceIssues, OK, ""},
		{"read:project moves no card", "repo read:project", wake.SourceProject, Warning, "gh auth refresh -s project"},
		{"public_repo does not reach a private repository", "public_repo project", wake.SourceProject, Broken, "gh auth refresh -s repo"},
		{"repo and project are all it takes", "repo project", wake.SourceProject, OK, ""},
	} {
		x := &exam{home: wake.Home{Private: true}}
		x.settings.Backlog.Source = c.source
		x.judgeScopes(strings.Fields(c.scopes), strings.Fields(c.scopes))
		last := x.report.Findings[len(x.report.Findings)-1]
		if last.Status != c.want || !strings.HasPrefix(last.Cure, c.cure) || (x.report.Fault == wake.Denied) != (c.want == Broken) {
			t.Errorf("%s: got %+v", c.name, x.report)
		}
	}
}
