package ghsource

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const twoReleases = `"issues": [{"number":1}, {"number":2}], "others": [{"repo":"acme/lib", "issues":[{"number":1}]}],
	"projects": [{"number":1, "title":"v1", "items":[%s]}, {"number":2, "title":"v2", "items":[{"number":2}]}]`

func TestABoardThatComesBackEmptyIsNotBelieved(t *testing.T) {
	const ours, foreign = `{"number":1}`, `{"repo":"acme/lib", "number":1}`
	for _, c := range []struct {
		name, cards string
		seenBefore  bool
		faults      int
		want        string // the release, or none for an error
	}{
		{"once", foreign, false, 1, "v1"},
		{"for long, to a new process", ours, false, 99, ""},
		{"for long, with cards of another repository", foreign, true, 99, ""},
		{"unless it is empty", ``, false, 0, "v2"},
		{"or all is archived", `{"number":1, "archived":true}`, false, 0, "v2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := serve(t, fmt.Sprintf(twoReleases, c.cards))
			client := h.client("owner")
			if c.seenBefore {
				h.board(client)
			}
			if c.faults > 0 {
				h.fault(fmt.Sprintf(`{"match":"items\\(", "empty":"items", "count":%d}`, c.faults))
			}
			backlog, err := h.backlog(client, model.DefaultConfig().Backlog)
			if equal(t, "the release", backlog.Release.Title, c.want); c.want == "" {
				fails(t, err, fault.Failed, "Project 1", "try again later")
			}
		})
	}
}

func TestABoardThatAPersonEmptiedIsBelievedAtOnce(t *testing.T) {
	h := serve(t, fmt.Sprintf(twoReleases, `{"number":1}`))
	c := h.client("owner")
	board := h.board(c)
	h.do("owner", "POST /graphql", fmt.Sprintf(
		`{"query":"mutation{deleteProjectV2Item(input:{projectId:\"%s\", itemId:\"%s\"}){deletedItemId}}"}`, board.Project, board.Cards[0].ID))
	equal(t, "the release", h.board(c).Release.Title, "v2")
}

func TestTimelinesThatALargeBatchLostAreReadAgain(t *testing.T) {
	h := serve(t, `"issues": [`+repeated(60, `{"number":%d, "labels":["agent-ok"]}`)+`]`)
	h.fault(`{"match":"timelineItems", "empty":"timelineItems", "spare":25, "count":99}`)
	var refs []model.Ref
	for number := range 60 {
		refs = append(refs, ref(number+1))
	}
	items := fill(t, h.client("owner"), model.Needs{Items: refs}).Items
	equal(t, "the changes of the last", len(known(t, items[ref(60)]).Changes), 1)
}

func TestASubIssueCountsBeforeTheSummaryDoes(t *testing.T) {
	h := serve(t, `"lag": 60, "issues": [{"number":1}, {"number":2, "parent":1}, {"number":3, "parent":1}]`)
	h.do("owner", "PATCH R/issues/2", `{"state":"closed"}`)
	equal(t, "open sub-issues", itemOf(t, h.client("owner"), ref(1)).OpenSubIssues, 1)
	child := h.do("owner", "POST R/issues", `{"title":"New"}`)
	h.do("owner", "POST R/issues/3/sub_issues", fmt.Sprintf(`{"sub_issue_id":%.0f}`, child["id"]))
	equal(t, "a new one", itemOf(t, h.client("owner"), ref(3)).OpenSubIssues, 1)
}

func TestARepositoryWithoutPullRequestsHasItsComments(t *testing.T) {
	h := serve(t, `"pullsOff": true, "issues": [{"number":1, "comments":[{"body":"/wake stop"}]}]`)
	activity := known(t, fill(t, h.client("owner"), model.Needs{Activity: []model.Repo{app}}).Activity[app])
	equal(t, "the opening and the comment", len(activity.Remarks), 2)
}

func TestOnlyCopilotsOwnRequestEndsItsDraft(t *testing.T) {
	const draft = `"draft":true, "author":"copilot-swe-agent"`
	h := serve(t, `"pulls": [{"number":1, `+draft+`, "reviewRequests":[{"login":"owner"}]}, {"number":2, `+draft+`},
		{"number":3, `+draft+`, "reviewRequests":[{"login":"copilot-pull-request-reviewer[bot]"}]}]`)
	h.do("owner", "POST R/pulls/2/requested_reviewers", `{"reviewers":["keeper"]}`)
	pulls := known(t, pullsOf(t, h.client("owner"), app))
	equal(t, "drafts", []bool{pulls[0].Draft, pulls[1].Draft, pulls[2].Draft}, []bool{false, true, true})
}

func TestCopilotsReviewerIsNotItsCodingAgent(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1, "author":"copilot-swe-agent", "comments":[{"author":"copilot-pull-request-reviewer[bot]"}]}]`)
	remarks := known(t, fill(t, h.client("owner"), model.Needs{Activity: []model.Repo{app}}).Activity[app]).Remarks
	equal(t, "authors", []model.Login{remarks[0].Author, remarks[1].Author}, []model.Login{model.Copilot, "copilot-pull-request-reviewer[bot]"})
}

func TestSubmittedTooQuicklyIsARateLimit(t *testing.T) {
	h := serve(t, "")
	c := h.client("owner")
	order := h.order(c, 0)
	order.Issues[0].Labels = []string{"bug"}
	h.fault(`{"match":"createIssue", "status":200, "message":"was submitted too quickly"}`)
	h.fault(`{"match":"/labels", "status":422, "message":"Validation Failed: was submitted too quickly"}`)
	_, err := build(t, c, order)
	check(t, err)
	equal(t, "waits of a minute", len(list.Only(h.waits, func(wait time.Duration) bool { return wait == time.Minute })), 2)
}
