package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

const (
	maxSearchPages = 30
	// What a write has made is looked for from this long before it was decided, as clocks differ.
	searchSlack = time.Minute
)

// postList is one of an item's lists of posts.
type postList struct{ format, prefix string }

var (
	commentList = postList{"repos/%s/issues/%d/comments", commentPrefix}
	inlineList  = postList{"repos/%s/pulls/%d/comments", inlinePrefix}
	reviewList  = postList{"repos/%s/pulls/%d/reviews", reviewPrefix}
)

func (l postList) address(item model.Ref) string {
	return fmt.Sprintf(l.format, item.Repo, item.Number)
}

// sentPost is the part that comments, reviews, issues and pull requests share.
type sentPost struct {
	restPost
	SubmittedAt time.Time `json:"submitted_at"`
	Review      int64     `json:"pull_request_review_id"`
}

func (l postList) receipt(p sentPost) wake.Sent {
	sent := wake.Sent{
		URL: p.HTMLURL, At: cmp.Or(p.CreatedAt, p.SubmittedAt),
		Remarks: []string{l.prefix + strconv.FormatInt(p.ID, 10)},
	}
	if p.Review != 0 {
		sent.Remarks = append(sent.Remarks, reviewPrefix+strconv.FormatInt(p.Review, 10))
	}
	return sent
}

// createOnce creates a post, unless an earlier attempt has left it in one of the lists.
func (c *Client) createOnce(
	ctx context.Context, w model.Write, doing string, lists []postList, create func(context.Context) (wake.Sent, error),
) (wake.Sent, error) {
	for _, list := range lists {
		if !w.Repeats() {
			break
		}
		address := list.address(w.Item) + "?"
		if list != reviewList {
			address += "since=" + w.At.Add(-searchSlack).UTC().Format(time.RFC3339) + "&"
		}
		post, found, err := c.searchKey(ctx, w, address, false)
		if err != nil {
			return wake.Sent{}, fmt.Errorf("looking for an earlier attempt in %s: %w", w.Item, refusal(err))
		} else if found {
			return list.receipt(post), nil
		}
	}
	sent, err := create(ctx)
	if err != nil {
		return sent, fmt.Errorf("%s %s: %w", doing, w.Item, refusal(err))
	}
	return sent, nil
}

func (c *Client) create(ctx context.Context, item model.Ref, list postList, body any) (wake.Sent, error) {
	var post sentPost
	err := c.apiFor(item.Repo).post(once(ctx), list.address(item), body, &post)
	return list.receipt(post), err
}

func (a *api) post(ctx context.Context, address string, body, into any) error {
	req, err := a.rest.NewRequest(http.MethodPost, address, body)
	if err == nil {
		_, err = a.rest.Do(ctx, req, into)
	}
	return err
}

// search pages through a list until a post is the one, or is past where that could be. The address ends in ? or &.
func (c *Client) search(
	ctx context.Context, repo model.Repo, address string, judge func(sentPost) (is, past bool),
) (sentPost, bool, error) {
	next := "per_page=100"
	for range maxSearchPages {
		var posts []sentPost
		resp, err := c.apiFor(repo).get(ctx, address+next, &posts)
		if err != nil {
			return sentPost{}, false, err
		}
		for _, post := range posts {
			if is, past := judge(post); is || past {
				return post, is, nil
			}
		}
		if resp.NextPage == 0 {
			return sentPost{}, false, nil
		}
		next = "per_page=100&page=" + strconv.Itoa(resp.NextPage)
	}
	return sentPost{}, false, fmt.Errorf("there are more than %d entries to search", maxSearchPages*maxPage)
}

// searchKey finds what a write has made. Anybody can copy a key, so only its senders' posts count.
func (c *Client) searchKey(
	ctx context.Context, w model.Write, address string, newestFirst bool,
) (sentPost, bool, error) {
	var unknown error
	post, found, err := c.search(ctx, w.Item.Repo, address, func(p sentPost) (is, past bool) {
		if markdown.HasKey(p.Body, w.Key) {
			is, unknown = c.isSender(ctx, w, p.User.login())
		}
		return is, unknown != nil || newestFirst && p.CreatedAt.Before(w.At.Add(-searchSlack))
	})
	return post, found, cmp.Or(err, unknown)
}

// isSender allows for the token of other repositories being somebody else's, whose login the state does not have.
func (c *Client) isSender(ctx context.Context, w model.Write, author model.Login) (bool, error) {
	if listed := slices.Contains(w.Logins(), author); listed || c.isHome(w.Item.Repo) {
		return listed, nil
	}
	if login, err := c.loginIn(ctx, w); err != nil || login == author {
		return err == nil, err
	}
	return c.isWriter(ctx, model.RepoLogin{Repo: w.Item.Repo, Login: author})
}

// loginIn returns the login under which this client sends a write.
func (c *Client) loginIn(ctx context.Context, w model.Write) (model.Login, error) {
	a := c.apiFor(w.Item.Repo)
	if a == c.home {
		return w.Sending.Login, nil
	}
	var q struct{ Viewer struct{ Login string } }
	if err := a.query(ctx, &q, nil, nil); err != nil {
		return "", fmt.Errorf("reading whose token writes to %s: %w", w.Item.Repo, err)
	}
	return model.LoginOf(q.Viewer.Login, false), nil
}

// refusal is plain for a write. It marks the answers that a quick repeat would only get again.
func refusal(err error) error {
	switch {
	case hasStatus(err, http.StatusGone):
		return fmt.Errorf("%w: %w", model.ErrPointless, plain(err))
	case hasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity) && !says(err, "too quickly"):
		return fault.Misused.Errorf("%w", plain(err))
	}
	return plain(err)
}

// says reports whether any of GitHub's reasons for a refusal holds some words.
func says(err error, words string) bool {
	_, refused := errors.AsType[*github.ErrorResponse](err)
	return refused && strings.Contains(plain(err).Error(), words)
}
