package ghsource

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const related = `"issues": [{"number":1, "assignees":["ada-bot"], "parent":3, "blockedBy":[2]}, {"number":2}, {"number":3, "blockedBy":[2]}],
	"projects": [{"title":"v1", "fields":{"Priority":["High","Low"]}, "items":[{"number":1, "fields":{"Priority":"Low"}}]}]`

func TestEachServerIsReadWithWhatItHas(t *testing.T) {
	for version, hasBlockers := range map[string]bool{"3.16": false, "3.18": false, "3.19": true, "3.21": true} {
		t.Run(version, func(t *testing.T) {
			h := serve(t, `"enterprise":"`+version+`",`+related)
			c := h.client("owner")
			board := h.board(c)
			item := itemOf(t, c, ref(1))
			equal(t, "priorities", append(board.Priorities, board.Cards[0].Priority), []string{"High", "Low", "Low"})
			equal(t, "assignees", item.Assignees, []model.Login{"ada-bot"})
			equal(t, "blockers, its own and its parent's", []bool{len(item.Blockers) > 0, item.BlockedParent == ref(3), item.HiddenBlockers}, []bool{hasBlockers, hasBlockers, false})
			for _, trial := range c.TryReads(t.Context(), model.Home{Repo: app, Viewer: "owner"}, board) {
				check(t, trial.Err)
			}
			equal(t, "what it was told", h.notices, c.Limitations())
			equal(t, "it was told of 3.19", strings.Contains(fmt.Sprint(h.notices), "3.19"), !hasBlockers)

			h.sent("")
			itemOf(t, c, ref(1))
			equal(t, "requests once the server is known", len(h.sent("")), 1)
			h.Advance(lackMaxAge + time.Minute)
			h.board(c)
			equal(t, "it looks for an upgrade", len(h.sent("issueField")) > 0, true)
		})
	}
}

func TestQueriesForAnOlderServerAreValid(t *testing.T) {
	h := serveChecked(t, `"enterprise":"3.16",`+related, schemaPath(t))
	c := h.client("owner")
	h.board(c)
	itemOf(t, c, ref(1))
}

func TestAServerThatIsTooOldNamesTheVersionNeeded(t *testing.T) {
	h := serve(t, `"enterprise":"3.14",`+related)
	c := h.client("owner")
	_, err := h.backlog(c, model.DefaultConfig().Backlog)
	fails(t, err, fault.Failed, "lacks sub-issues", "Enterprise Server 3.16 or later")
	_, err = c.items(t.Context(), []model.Ref{ref(1)})
	fails(t, err, fault.Failed, "3.16 or later")
	_, err = c.CopilotID(t.Context(), app)
	fails(t, err, fault.Denied, "does not offer Copilot")
}

func TestBlockersThatTheCloudRefusesAreUnknown(t *testing.T) {
	h := serve(t, `"enterprise":"3.18",`+related)
	for _, host := range []string{"github.com", "acme.ghe.com"} {
		_, err := h.clientWith(Options{Site: Site{Host: host}, Token: StaticToken("owner")}).items(t.Context(), []model.Ref{ref(1)})
		fails(t, err, fault.Failed, "issueDependenciesSummary", "gh extension upgrade wake")
	}
}
