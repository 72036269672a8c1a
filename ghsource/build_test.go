package ghsource

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// order asks for a chain's own issue, and for sub-issues of it.
func (h *hub) order(c *Client, children int) model.BuildOrder {
	_, err := c.Home(h.t.Context()) // sets its clock
	check(h.t, err)
	order := model.BuildOrder{Chain: "ship", Repos: []model.Repo{app}, Authors: []model.Login{"owner"}, Since: c.Now().Add(-time.Minute), Until: c.Now().Add(time.Hour)}
	for i := range children + 1 {
		mark := fmt.Sprintf("<!-- mark %d -->", i)
		order.Issues = append(order.Issues, model.Blueprint{Key: strings.TrimPrefix(fmt.Sprint(i), "0"), Repo: app, Title: "Part", Mark: mark, Body: mark})
	}
	return order
}

func build(t *testing.T, c *Client, order model.BuildOrder) (map[string]model.Ref, error) {
	return c.Build(t.Context(), model.Home{Repo: app}, order, func() {})
}

func TestBuildStaysUnderTheLimitOnNewContent(t *testing.T) {
	h := serve(t, "")
	c := h.client("owner")
	built, err := build(t, c, h.order(c, 100))
	check(t, err)
	equal(t, "issues", len(built), 101)
	for _, r := range h.sent("") {
		equal(t, "status", r.Status, 200)
	}
	equal(t, "sub-issues", len(known(t, fill(t, c, model.Needs{SubIssues: []model.Ref{ref(1)}}).SubIssues[ref(1)])), 100)
}

func TestBuildFindsTheIssueWhoseAnswerWasLost(t *testing.T) {
	h := serve(t, "")
	c := h.client("owner")
	order := h.order(c, 2)
	h.do("mallory", "POST R/issues", `{"title":"Mine","body":"<!-- mark 1 -->"}`)
	h.fault(`{"match":"createIssue","after":true}`)
	built, err := build(t, c, order)
	fails(t, err, fault.Failed, "making the issue for ship")
	equal(t, "receipts", len(built), 0)
	for range 2 {
		built, err = build(t, h.client("owner"), order)
		check(t, err)
		equal(t, "issues", built, map[string]model.Ref{"": ref(2), "1": ref(3), "2": ref(4)})
	}
}

func TestBuildMakesNothingThatItCouldNotFinish(t *testing.T) {
	h := serve(t, `"others": [{"repo":"acme/secret","private":true}]`)
	c := h.client("owner")
	for repo, words := range map[model.Repo]string{"acme/gone": "does not exist", "acme/secret": "is private"} {
		order := h.order(c, 1)
		order.Repos = append(order.Repos, repo)
		_, err := build(t, c, order)
		fails(t, err, fault.Misused, words)
	}
	late := h.order(c, 1)
	late.Until = c.Now().Add(-time.Second)
	_, err := build(t, c, late)
	fails(t, err, fault.Failed, "another machine")
	equal(t, "mutations", len(h.sent("mutation")), 0)
}

func TestBuildFindsWhatAnAppMadeInAnotherRepository(t *testing.T) {
	h := serve(t, `"others": [{"repo":"acme/lib"}]`)
	for range 2 {
		c := h.clientWith(Options{Token: StaticToken("owner"), ProjectToken: StaticToken("waker")})
		order := h.order(c, 0)
		order.Repos[0], order.Issues[0].Repo = "acme/lib", "acme/lib"
		built, err := build(t, c, order)
		check(t, err)
		equal(t, "the issue", built[""], model.Ref{Repo: "acme/lib", Number: 1})
	}
}
