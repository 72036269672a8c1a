package ghsource

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

// attempt returns the nth attempt of a login at ada's write with the key k1.
func attempt(c *Client, login model.Login, item model.Ref, n int) model.Write {
	return model.Write{Key: "k1", Item: item, Agent: "ada", At: c.Now(), Attempts: n, Senders: []model.Sender{{Login: login}}, Sending: &model.Sending{Login: login}}
}

// comment posts a text once.
func comment(t *testing.T, c *Client, item model.Ref, text string) error {
	_, err := c.Post(t.Context(), attempt(c, "", item, 1), text)
	return err
}

var keyed = markdown.RelayMark(model.Write{Key: "k1", Agent: "ada"}, "", "") + "\n\nHello"

func (h *hub) list(address string) (posts []restPost) {
	_, err := h.client("owner").at(app, "/%s", address).get(h.t.Context(), &posts)
	check(h.t, err)
	return posts
}

func TestARepeatFindsWhatALostAnswerMade(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}]`)
	c := h.client("owner")
	h.do("stranger", "POST R/issues/1/comments", fmt.Sprintf(`{"body":%q}`, keyed))
	h.fault(`{"match":"/comments$", "status":502, "count":1, "after":true}`)
	_, err := c.Post(t.Context(), attempt(c, "owner", ref(1), 1), keyed)
	fails(t, err, fault.Failed, "commenting in acme/app#1")

	sent, err := c.Post(t.Context(), attempt(c, "owner", ref(1), 2), keyed)
	check(t, err)
	posts := h.list("issues/1/comments")
	equal(t, "comments", len(posts), 2)
	equal(t, "the receipt", sent.URL, posts[1].HTMLURL)
}

func TestAStrangersCopyOfAKeyStopsNoWrite(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}]`)
	c := h.client("owner")
	h.do("stranger", "POST R/issues/1/comments", fmt.Sprintf(`{"body":%q}`, keyed))
	h.do("stranger", "POST R/issues", fmt.Sprintf(`{"title":"Mine","body":%q}`, keyed))
	_, err := c.Post(t.Context(), attempt(c, "owner", ref(1), 2), keyed)
	check(t, err)
	equal(t, "comments", len(h.list("issues/1/comments")), 2)
	sent, err := c.FileIssue(t.Context(), attempt(c, "owner", ref(1), 2), model.NewIssue{Title: "Ours"}, keyed)
	check(t, err)
	equal(t, "the issue", sent.Made, ref(3))
}

func TestAKeyIsFoundUnderTheLoginOfTheTokenForOtherRepositories(t *testing.T) {
	h := serve(t, `"others": [{"repo":"acme/lib", "issues":[{"number":1}]}]`)
	c := h.clientWith(Options{Token: StaticToken("github-actions[bot]"), ProjectToken: StaticToken("owner")})
	var urls []string
	for n := range 2 {
		sent, err := c.Post(t.Context(), attempt(c, "github-actions[bot]", model.Ref{Repo: "acme/lib", Number: 1}, n+1), keyed)
		check(t, err)
		urls = append(urls, sent.URL)
	}
	equal(t, "the repeat's comment", urls[1], urls[0])
}

func TestOnlyAnAgentsOwnLoginSendsARealReview(t *testing.T) {
	for login, want := range map[model.Login][2]int{"ada-bot": {1, 0}, "keeper": {0, 1}} {
		t.Run(string(login), func(t *testing.T) {
			h := serve(t, `"pulls": [{"number":1}]`)
			c := h.client(string(login))
			review := model.AgentReview{Verdict: model.Approve, Head: known(t, pullsOf(t, c, app))[0].Commit, As: "ada-bot"}
			for n := range 2 {
				_, err := c.PostReview(t.Context(), attempt(c, login, ref(1), n+1), review, keyed)
				check(t, err)
			}
			equal(t, "reviews and comments", [2]int{len(h.list("pulls/1/reviews")), len(h.list("issues/1/comments"))}, want)
		})
	}
}

func TestAFiledIssueGetsItsLinksAfterAFailure(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}, {"number":2}]`)
	c := h.client("owner")
	issue := model.NewIssue{Title: "More", Parent: ref(1), BlockedBy: []model.Ref{ref(2)}}
	h.fault(`{"match":"blocked_by", "status":502, "count":4}`)
	sent, err := c.FileIssue(t.Context(), attempt(c, "owner", ref(1), 1), issue, keyed)
	fails(t, err, fault.Failed, "linking acme/app#3")
	equal(t, "the issue of the failed attempt", sent.Made, ref(3))

	_, err = c.FileIssue(t.Context(), attempt(c, "owner", ref(1), 2), issue, keyed)
	check(t, err)
	equal(t, "issues", len(h.list("issues")), 3)
	equal(t, "sub-issues", h.list("issues/1/sub_issues")[0].Number, 3)
	equal(t, "blockers", h.list("issues/3/dependencies/blocked_by")[0].Number, 2)
}

// plainText marks a pull request, and replaces all of it.
type plainText struct{}

func (plainText) Pull(model.Write, model.PullRequest) string { return keyed }
func (plainText) UpdatePull(_ model.Write, pull model.PullRequest, _, _ string) (title, body string) {
	return pull.Title, keyed + pull.Body
}

func publish(t *testing.T, c *Client, login model.Login, n int, pull model.PullRequest) (wake.Sent, error) {
	pull.Title, pull.Body, pull.Branch = "New", " again", "work"
	return c.Publish(t.Context(), attempt(c, login, ref(1), n), pull, plainText{})
}

// The branch work has a commit, and its earlier pull request was closed.
const closedWork = `"issues": [{"number":1}], "pulls": [{"number":2, "head":"work", "state":"CLOSED"}]`

func TestAPullRequestIsOpenedOnce(t *testing.T) {
	h := serve(t, closedWork)
	c := h.client("owner")
	h.override("/pulls{", func(w http.ResponseWriter, _ *http.Request) { // its first answer is lost
		h.mu.Lock()
		clear(h.overrides)
		h.mu.Unlock()
		h.do("owner", "POST R/pulls", fmt.Sprintf(`{"title":"New","head":"work","base":"main","body":%q}`, keyed))
		w.WriteHeader(http.StatusBadGateway)
	})
	sent, err := publish(t, c, "owner", 1, model.PullRequest{})
	check(t, err)
	equal(t, "after GitHub said that it exists", fmt.Sprint(sent.Made, sent.Opened), "acme/app#3 true")

	h.do("owner", "PATCH R/pulls/3", `{"state":"closed"}`)
	sent, err = publish(t, c, "owner", 2, model.PullRequest{})
	check(t, err)
	equal(t, "after a person closed it", sent.Made, ref(3))
	equal(t, "open pull requests", len(h.list("pulls")), 0)
}

func TestOnlyOurPullRequestIsRewritten(t *testing.T) {
	for _, test := range []struct {
		name, author, body string
		want               string
	}{
		{"ours", "keeper", keyed, "New false"},
		{"the agent's own", "ada-bot", "Mine", "Old false"},
		{"a person's", "keeper", "Mine", "Old true"},
		{"a stranger's with our mark", "stranger", keyed, "Old true"},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := serve(t, fmt.Sprintf(`"issues": [{"number":1}], "pulls": [{"number":2, "head":"work", "draft":true, "title":"Old", "author":%q, "body":%q}]`, test.author, test.body))
			_, err := publish(t, h.client("owner"), "owner", 1, model.PullRequest{Readies: []model.Login{"ada-bot"}})
			check(t, err)
			pull := h.do("owner", "GET R/pulls/2", "")
			equal(t, "its title, and whether it is a draft", fmt.Sprint(pull["title"], " ", pull["draft"]), test.want)
		})
	}
}

func TestARefusedPullRequestSaysWhatToDo(t *testing.T) {
	h := serve(t, closedWork+`, "actions": {"defaultPermissions":"write", "noPulls":true}`)
	_, err := publish(t, h.client("github-actions[bot]"), "github-actions[bot]", 1, model.PullRequest{})
	fails(t, err, fault.Denied, "Allow GitHub Actions to create and approve pull requests", "gh wake tick")

	_, err = publish(t, h.client("owner"), "owner", 1, model.PullRequest{Submission: model.Submission{Base: "work"}})
	if !errors.Is(err, model.ErrPointless) || !strings.Contains(err.Error(), "no commit that its base lacks") {
		t.Errorf("with nothing to merge: %v", err)
	}
}

func TestACommentOnADeletedIssueIsGivenUp(t *testing.T) {
	h := serve(t, `"issues": [{"number":1}]`)
	h.fault(`{"match":"/comments$", "status":410, "count":1}`)
	err := comment(t, h.client("owner"), ref(1), "Hello")
	fails(t, err, fault.Failed, "commenting in acme/app#1", "HTTP 410")
	equal(t, "it is given up", errors.Is(err, model.ErrPointless), true)
}
