package ghsource

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestTextHasThreadsLabelsAndTheBranch(t *testing.T) {
	h := serve(t, `"issues": [{"number":1, "title":"Se\u200ben\udb40\udc41", "parent":2, "comments":[`+repeated(103, `{"body":"%d"}`)+`]}, {"number":2}],
		"pulls": [{"number":3, "head":"work", "draft":true, "labels":["bug"], "closes":[1]}]`)
	c := h.client("owner")
	first := h.do("keeper", "POST R/pulls/3/comments", `{"body":"Why?","path":"a.go","line":7,"commit_id":"work"}`)["id"]
	h.do("owner", fmt.Sprintf("POST R/pulls/3/comments/%.0f/replies", first), `{"body":"Because"}`)
	h.sent("")
	for _, sent := range h.sent("/graphql") {
		equal(t, "points", sent.Points, 1)
	}
	pull := known(t, ask(t, c, model.TextOf{Item: ref(3)}))
	var inline []string
	for _, post := range pull.Posts {
		if post.Thread != "" {
			inline = append(inline, fmt.Sprint(post.Thread, " ", post.Path, ":", post.Line, " ", post.Body))
		}
	}
	equal(t, "the thread", inline, []string{fmt.Sprintf("i%.0f a.go:7 Why?", first), fmt.Sprintf("i%.0f a.go:7 Because", first)})
	equal(t, "the labels", pull.Labels, []string{"bug"})
	equal(t, "the branch", pull.Branch, model.Branch{Head: "work", Commit: pull.Posts[0].Commit, Base: "main", Draft: true, Closes: []model.Ref{ref(1)}})
	equal(t, "older comments", known(t, ask(t, c, model.TextOf{Item: ref(1)})).Older, 3)
	item := itemOf(t, c, ref(1))
	equal(t, "the title and parent", []any{item.Title, item.Parent}, []any{"Seen", ref(2)})
}

func TestChecksTellWhyTheyFailed(t *testing.T) {
	log := strings.Repeat(`noise\n`, logTail/2) + `##[group]Run make\nFAIL TestSum\n##[error]exit 1`
	h := serve(t, `"pulls": [{"number":1, "head":"work", "checks":"FAILURE", "checkLog":"`+log+`"}]`)
	h.do("owner", "POST R/statuses/"+known(t, pullsOf(t, h.client("owner"), app))[0].Commit, `{"state":"success","context":"de\u200bploy"}`)
	h.do("owner", "POST R/check-runs", `{"name":"lint","head_sha":"work","conclusion":"failure","output":{"title":"1 problem","summary":"Oh",
		"annotations":[{"path":"a.go","start_line":3,"annotation_level":"failure","message":"unused"},{"annotation_level":"notice"}]}}`)
	commit := model.Commit{Repo: app, SHA: "work"}
	read := func() model.Fact[[]model.CheckResult] {
		return ask(t, h.client("github-actions"), model.ChecksOf{Commit: commit})
	}
	equal(t, "the checks", known(t, read()), []model.CheckResult{
		{Name: "ci", State: model.ChecksFailed, Log: "##[group]Run make\nFAIL TestSum\n##[error]exit 1"},
		{
			Name: "lint", State: model.ChecksFailed, Says: "1 problem", Summary: "Oh", LogUnreadable: notOnGitHub,
			Annotations: []model.Annotation{{Path: "a.go", Line: 3, Message: "unused"}},
		},
		{Name: "deploy", State: model.ChecksPassed},
	})
	for fault, want := range map[string]string{
		`{"match":"/logs","status":403}`:     "the token may not read it; give it actions: read",
		`{"match":"/logs","status":410}`:     "GitHub does not have it; it may have expired",
		`{"match":"/_storage","status":503}`: "its host answered HTTP 503; try again",
	} {
		h.fault(fault)
		equal(t, fault, known(t, read())[0].LogUnreadable, want)
	}
	h.override("check-runs", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	equal(t, "known without the permission", isKnown(read()), false)
}

func TestWorkflowsCostOnePoint(t *testing.T) {
	h := serve(t, `"actions": {"defaultPermissions":"write"}, "others": [{"repo":"acme/lib"}],
		"files": {".github/workflows/a.yml":"on: push", ".github/workflows/b.yaml":"\u0000", ".github/workflows/notes.md":"", ".github/workflows/old/c.yml":""}`)
	files, branch, err := h.client("github-actions").WorkflowFiles(t.Context(), app)
	check(t, err)
	equal(t, "the files", files, []WorkflowFile{{".github/workflows/a.yml", "on: push", true}, {".github/workflows/b.yaml", "\x00", false}})
	equal(t, "the branch and points", []any{branch, h.sent("")[0].Points}, []any{"main", 1})
	files, _, err = h.client("owner").WorkflowFiles(t.Context(), "acme/lib")
	equal(t, "without the folder", []any{len(files), err}, []any{0, nil})
	_, _, err = h.client("owner").WorkflowFiles(t.Context(), "acme/gone")
	equal(t, "without the repository it fails", err != nil, true)
	for login, want := range map[string]model.DefaultToken{"owner": model.TokenWrites, "ada-bot": model.TokenUnknown, "github-actions": model.TokenUnknown} {
		settings, _, err := h.client(login).TokenSettings(t.Context(), app)
		equal(t, login, []any{settings.Default, err}, []any{want, nil})
	}
}

func ask[V any](t *testing.T, c *Client, query model.QueryFor[V]) model.Fact[V] {
	t.Helper()
	return model.FactOf(fill(t, c, model.Needs{Queries: []model.Query{query}}), query)
}
