package ghsource

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestHome(t *testing.T) {
	h := serve(t, `"private":true, "fork":true`)
	for token, viewer := range map[string]model.Login{"Owner": "owner", "github-actions": "github-actions[bot]"} {
		home, err := h.client(token).Home(t.Context())
		check(t, err)
		id := h.do(token, "GET /users/"+string(viewer), "")["id"].(float64)
		equal(t, "its address", home.ViewerEmail("host"), fmt.Sprintf("%.0f+%s@users.noreply.host", id, viewer))
		equal(t, "it has an id", home.ID != "", true)
		equal(t, token, home, model.Home{Repo: app, ID: home.ID, Private: true, Fork: true, DefaultBranch: "main", Viewer: viewer, ViewerID: int64(id), OnlyAppToken: viewer.IsBot()})
	}
	_, err := h.client("stranger").Home(t.Context())
	fails(t, err, fault.Denied, "acme/app", "gh auth status")
}

func TestFileAndHead(t *testing.T) {
	h := serve(t, `"files": {".github/wake.yml": "recall: off\n"}`)
	c := h.client("owner")
	for path, want := range map[string][]byte{".github/wake.yml": []byte("recall: off\n"), "missing.yml": nil} {
		data, err := c.File(t.Context(), path)
		check(t, err)
		equal(t, path, data, want)
	}
	_, err := c.File(t.Context(), ".github")
	fails(t, err, fault.Misused, "is a folder")

	for branch, length := range map[string]int{"main": 40, "wake-state": 0} {
		for range 2 {
			head, err := c.Head(t.Context(), branch)
			check(t, err)
			equal(t, "the length of the head of "+branch, len(head), length)
		}
	}
	equal(t, "the second poll", h.sent("heads/main")[1].Status, http.StatusNotModified)
}

func TestOnlyThosePermittedToPushAreWriters(t *testing.T) {
	h := serve(t, "")
	for login, want := range map[model.Login]bool{"owner": true, "keeper": true, "ada-bot": true, "triager": false, "stranger": false} {
		member := model.RepoLogin{Repo: app, Login: login}
		equal(t, string(login), known(t, fill(t, h.client("github-actions"), model.Needs{Writers: []model.RepoLogin{member}}).Writers[member]), want)
	}
	_, err := h.client("triager").isWriter(t.Context(), model.RepoLogin{Repo: app, Login: "owner"})
	fails(t, err, fault.Denied, "push access")
}

func TestProbeSeesChangesForOnePoint(t *testing.T) {
	h := serve(t, mixedBoard)
	c := h.client("owner")
	board := h.board(c)
	probe := func() Fingerprint {
		h.sent("")
		found, err := c.Probe(t.Context(), board.Project)
		check(t, err)
		requests := h.sent("")
		equal(t, "requests and points", []int{len(requests), requests[0].Points}, []int{1, 1})
		return found
	}
	for name, change := range map[string]func(){
		"a new issue":           func() { h.do("owner", "POST R/issues", `{"title":"New"}`) },
		"an edited pull":        func() { h.do("owner", "PATCH R/pulls/5", `{"title":"Other"}`) },
		"a card in a new place": func() { check(t, c.Move(t.Context(), moveOf(board, 1))) },
	} {
		before := probe()
		h.Advance(time.Minute)
		equal(t, "at rest", probe(), before)
		equal(t, "settled at rest", before.Settled(c.Now()), true)
		changedAt := c.Now()
		change()
		after := probe()
		equal(t, name+" shows", after != before, true)
		equal(t, name+" is settled at once", after.Settled(changedAt), false)
	}
}

func TestProbeSeesAFinishedCheck(t *testing.T) {
	h := serve(t, `"pulls": [{"number":1}]`)
	c := h.client("owner")
	commit := known(t, pullsOf(t, c, app))[0].Commit
	probeAfter := func(state string) Fingerprint {
		h.do("owner", "POST R/statuses/"+commit, `{"state":"`+state+`", "context":"lint"}`)
		found, err := c.Probe(t.Context(), "")
		check(t, err)
		return found
	}
	running := probeAfter("pending")
	equal(t, "while it runs", probeAfter("pending"), running)
	equal(t, "its end shows", probeAfter("success") != running, true)

	h.answer("checked", `{"data":{"repository":{"checked":{"nodes":[{"statusCheckRollup":null}]}}},
		"errors":[{"type":"FORBIDDEN","path":["repository","checked","nodes",0,"statusCheckRollup"]}]}`)
	equal(t, "without the right to read checks", probeAfter("failure").checks, probeAfter("success").checks)
}

func TestAFileOverAMegabyteIsNoEmptyOne(t *testing.T) {
	h := serve(t, `"files": {"big.yml": "`+strings.Repeat("#", 1<<20+1)+`"}`)
	_, err := h.client("owner").File(t.Context(), "big.yml")
	fails(t, err, fault.Misused, "too large to read")
}
