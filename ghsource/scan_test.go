package ghsource

import (
	"fmt"
	"testing"

	"example.com/gh-wake/wake/model"
)

const mixedBoard = `"issues": [{"number":1}, {"number":2, "blockedBy":[1]}, {"number":3, "state":"CLOSED"}, {"number":4}], "pulls": [{"number":5, "checks":"FAILURE"}],
	"milestones": [{"title":"v1"}], "others": [{"repo":"acme/lib", "private":true, "issues":[{"number":1, "title":"In the library"}]}],
	"projects": [{"title":"v1", "fields": {"Status":["Todo","Doing"], "Priority":["P0","P1"]}, "items": [
		{"number":2, "fields":{"Status":"Doing"}}, {"number":1, "fields":{"Status":"Todo", "Priority":"P1"}}, {"number":3},
		{"number":4, "archived":true}, {"number":5}, {"draft":"An idea"}, {"redacted":true}, {"number":1, "repo":"acme/lib"}]}]`

func TestScanTellsEachKindOfCardInBoardOrder(t *testing.T) {
	h := serve(t, mixedBoard)
	backlog := h.board(h.client("owner"))
	var got []string
	for _, c := range backlog.Cards {
		got = append(got, fmt.Sprintf("%s|%s|open=%t|private=%t|%s|%s|unblocks=%d", c.Type, c.Item, c.Open, c.Private, c.Status.Name, c.Priority, c.Unblocks))
	}
	equal(t, "cards", got, []string{
		"ISSUE|acme/app#2|open=true|private=false|Doing||unblocks=0",
		"ISSUE|acme/app#1|open=true|private=false|Todo|P1|unblocks=1",
		"ISSUE|acme/app#3|open=false|private=false|||unblocks=0",
		"PULL_REQUEST||open=false|private=false|||unblocks=0",
		"DRAFT_ISSUE||open=false|private=false|||unblocks=0",
		"REDACTED||open=false|private=false|||unblocks=0",
		"ISSUE|acme/lib#1|open=true|private=true|||unblocks=0",
	})
	equal(t, "priorities", backlog.Priorities, []string{"P0", "P1"})
	equal(t, "statuses", backlog.Statuses, []model.Option{backlog.Cards[1].Status, backlog.Cards[0].Status})
}

func TestScanCostsOnePointPerHundredItems(t *testing.T) {
	h := serve(t, boardOf(250))
	c := h.client("owner")
	cards := h.board(c).Cards
	equal(t, "cards", len(cards), 250)
	equal(t, "the last card", cards[249].Item, ref(250))
	var points []int
	for _, r := range h.sent("ProjectV2") {
		points = append(points, r.Points)
	}
	equal(t, "points for finding the board and for its three pages", points, []int{1, 1, 1, 1})

	var refs []model.Ref
	for _, card := range cards {
		refs = append(refs, card.Item)
	}
	items := fill(t, c, model.Needs{Items: refs}).Items
	for _, item := range refs {
		equal(t, "item", known(t, items[item]).Ref, item)
	}
	equal(t, "requests for 250 items' details", len(h.sent("")), 3)

	backlog, err := h.backlog(c, model.BacklogConfig{Source: model.SourceIssues})
	check(t, err)
	equal(t, "open issues", len(backlog.Cards), 250)
}

func TestAPageThatTimesOutIsAskedForAtASmallerSize(t *testing.T) {
	h := serve(t, boardOf(120))
	h.fault(`{"match":"POSITION", "status":504, "count":2}`)
	equal(t, "cards", len(h.board(h.client("owner")).Cards), 120)
	var sizes []any
	for _, r := range h.sent("POSITION") {
		sizes = append(sizes, r.Variables["size"])
	}
	equal(t, "page sizes", sizes, []any{100.0, 100.0, 50.0, 50.0, 50.0})
}

func TestAScanThatCannotEndIsUnknown(t *testing.T) {
	h := serve(t, boardOf(101))
	for name, answer := range map[string]string{
		"no data":        `{}`,
		"null data":      `{"data":null}`,
		"no board":       `{"data":{"node":null}}`,
		"no JSON":        `<html>Please sign in to the network</html>`,
		"an endless one": `{"data":{"node":{"id":"P","items":{"pageInfo":{"hasNextPage":true,"endCursor":"x"},"nodes":[]}}}}`,
	} {
		h.answer("POSITION", answer)
		equal(t, name+" is known", isKnown(fill(t, h.client("owner"), model.Needs{Backlog: true}).Backlog), false)
	}
}

func TestIssueFieldsAndNullNodes(t *testing.T) {
	h := serve(t, "")
	h.answer("projectsV2", `{"data":{"repository":{"projectsV2":{"nodes":[{"id":"P","number":1,"title":"v1","fields":{"nodes":[null,
		{"__typename":"ProjectV2SingleSelectField","id":"F","name":"Priority","options":[],
		 "issueField":{"options":[{"name":"Low","priority":2},{"name":"Urgent","priority":1}]}}]}}]}}}}`)
	h.answer("POSITION", `{"data":{"node":{"id":"P","items":{"nodes":[null, {"id":"C1","type":"ISSUE","content":null},
		{"id":"C2","type":"ISSUE","priority":{"issueFieldValue":{"name":"Urgent"}},
		 "content":{"id":"I","number":7,"state":"OPEN","repository":{"nameWithOwner":"acme/app"}}}]}}},
		"errors":[{"type":"FORBIDDEN","path":["node","items","nodes",1,"content"],"message":"Resource not accessible"}]}`)
	backlog := h.board(h.client("owner"))
	equal(t, "priorities", backlog.Priorities, []string{"Urgent", "Low"})
	equal(t, "cards", backlog.Cards, []model.Card{
		{Type: model.CardRedacted}, {ID: "C1", Type: model.CardRedacted},
		{ID: "C2", Type: model.CardIssue, Item: ref(7), ItemID: "I", Open: true, Priority: "Urgent"},
	})
}

func TestCardsAreRereadUnderTheBoardsOwnSpellingOfStatus(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}], "projects": [{"fields": {"📌 status":["Todo"]}, "items": [{"number":1, "fields":{"📌 status":"Todo"}}]}]`)
	c := h.client("owner")
	card := h.board(c).Cards[0]
	cards := fill(t, c, model.Needs{Cards: []model.NodeID{card.ID, "gone"}}).Cards
	equal(t, "status", known(t, cards[card.ID]).Status.Name, "Todo")
	equal(t, "a card on the board is archived", known(t, cards[card.ID]).Archived, false)
	equal(t, "a removed card is archived", known(t, cards["gone"]).Archived, true)
}

func TestNoFieldIsAskedForThatTheBoardLacks(t *testing.T) {
	h := serve(t, boardOf(1))
	c := h.client("owner")
	card := h.board(c).Cards[0].ID
	known(t, fill(t, c, model.Needs{Cards: []model.NodeID{card}}).Cards[card])
	var asked []any
	for _, r := range h.sent("fieldValueByName(name: $status) @include(if: $hasStatus)") {
		asked = append(asked, r.Variables["hasStatus"])
	}
	equal(t, "Status in the scan and in the second look", asked, []any{false, false})
}
