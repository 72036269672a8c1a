package ghsource

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

const (
	maxSearchPages = 30
	// What a write has made is looked for from this long before it was decided, as clocks differ.
	searchSlack = time.Minute
)

// postList is one of an item's lists of posts.
type postList struct{ path, prefix string }

var (
	commentList = postList{"/issues/%d/comments", commentPrefix}
	inlineList  = postList{"/pulls/%d/comments", inlinePrefix}
	reviewList  = postList{"/pulls/%d/reviews", reviewPrefix}
)

func (c *Client) postsOf(item model.Ref, list postList) endpoint {
	return c.at(item.Repo, list.path, item.Number)
}

func (l postList) receipt(p restPost) wake.Sent {
	sent := wake.Sent{
		URL: p.HTMLURL, At: cmp.Or(p.CreatedAt, p.SubmittedAt),
		Remarks: []string{fmt.Sprint(l.prefix, p.ID)},
	}
	if p.Review != 0 {
		sent.Remarks = append(sent.Remarks, fmt.Sprint(reviewPrefix, p.Review))
	}
	return sent
}

// sentBefore looks in some lists for the post of an earlier attempt.
// Unless it is sure that there is none, this attempt is done.
func (c *Client) sentBefore(
	ctx context.Context, w model.Write, lists ...postList,
) (sent wake.Sent, done bool, err error) {
	if !w.Repeats() {
		return sent, false, nil
	}
	for _, posts := range lists {
		recent := c.postsOf(w.Item, posts)
		if posts != reviewList {
			recent = recent.with("since=" + w.At.Add(-searchSlack).UTC().Format(time.RFC3339))
		}
		if post, found, err := c.searchKey(ctx, w, recent, false); err != nil {
			return sent, true, wrap(refusal(err), "looking for an earlier attempt in %s", w.Item)
		} else if found {
			return posts.receipt(post), true, nil
		}
	}
	return sent, false, nil
}

func (c *Client) create(ctx context.Context, item model.Ref, list postList, body any) (wake.Sent, error) {
	var post restPost
	err := c.postsOf(item, list).post(ctx, body, &post)
	return list.receipt(post), err
}

// search pages through a list until a post is the one, or is past where that could be.
func search(
	ctx context.Context, from endpoint, judge func(restPost) (is, past bool),
) (stop restPost, found bool, err error) {
	pages := 0
	readErr := eachPage(ctx, from, func(posts []restPost, last bool) bool {
		for _, post := range posts {
			if is, past := judge(post); is || past {
				stop, found = post, is
				return false
			}
		}
		if pages++; pages == maxSearchPages && !last {
			err = fmt.Errorf("there are more than %d entries to search", maxSearchPages*maxPage)
		}
		return err == nil
	})
	return stop, found, cmp.Or(readErr, err)
}

// searchKey finds what a write has made. Anybody can copy a key, so only its senders' posts count.
func (c *Client) searchKey(
	ctx context.Context, w model.Write, from endpoint, newestFirst bool,
) (restPost, bool, error) {
	var unknown error
	post, found, err := search(ctx, from, func(p restPost) (is, past bool) {
		if markdown.HasKey(p.Body, w.Key) {
			is, unknown = c.isSender(ctx, w, loginOf(p.User))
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
		return "", wrap(err, "reading whose token writes to %s", w.Item.Repo)
	}
	return model.LoginOf(q.Viewer.Login, false), nil
}

// refusal makes the error of a write plain, and marks the answers that a quick repeat would only get again.
func refusal(err error) error {
	switch {
	case hasStatus(err, http.StatusGone):
		return fmt.Errorf("%w: %w", model.ErrPointless, plain(err))
	case hasStatus(err, http.StatusNotFound, http.StatusUnprocessableEntity) && !says(err, "too quickly"):
		return fault.Misused.Errorf("%w", plain(err))
	}
	return plain(err)
}
