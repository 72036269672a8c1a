package ghsource

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

const (
	maxFeedPages = 10
	newestIssues = "/issues?state=all&sort=created&direction=desc"
)

// Remarks of different kinds are numbered apart.
const (
	commentPrefix = "c"
	inlinePrefix  = "i"
	openingPrefix = "o"
	reviewPrefix  = "r"
)

// feeds is what is remembered of one repository's lists, each newest first.
type feeds struct {
	comments, inline, openings []model.Remark
	pushes                     []model.Push
	pushesFrom                 time.Time // as in [model.Activity]
}

// restPost is a comment, an inline comment, a review or an issue.
type restPost struct {
	ID        int64        `json:"id"`
	Number    int          `json:"number"`
	IssueURL  string       `json:"issue_url"`
	PullURL   string       `json:"pull_request_url"`
	HTMLURL   string       `json:"html_url"`
	User      *github.User `json:"user"`
	Body      string       `json:"body"`
	CreatedAt time.Time    `json:"created_at"`
	UpdatedAt time.Time    `json:"updated_at"`

	SubmittedAt time.Time `json:"submitted_at"`           // of a review
	Review      int64     `json:"pull_request_review_id"` // of an inline comment
	ReplyTo     int64     `json:"in_reply_to_id"`
}

func (p restPost) remark(repo model.Repo, prefix string) model.Remark {
	number := p.Number
	if number == 0 {
		number, _ = strconv.Atoi(path.Base(p.IssueURL + p.PullURL)) // only one is set
	}
	kind, outline := model.Comment, ""
	if prefix == openingPrefix {
		if kind = model.Opening; !strings.HasPrefix(p.Body, model.ReplyMark) {
			_, outline = chain.Draft(p.Body, repo)
		}
	}
	return model.Remark{
		Outline: outline, ID: fmt.Sprint(prefix, p.ID), Kind: kind,
		Item: model.Ref{Repo: repo, Number: number}, URL: p.HTMLURL,
		Author: loginOf(p.User), At: p.CreatedAt, Edited: p.UpdatedAt.After(p.CreatedAt),
		Speech: markdown.ParseSpeech(p.Body), Finds: prefix == inlinePrefix && p.ReplyTo == 0,
	}
}

type restPush struct {
	Actor      *github.User
	Ref, After string
	Timestamp  time.Time
}

func (p restPush) push() model.Push {
	return model.Push{
		Actor: loginOf(p.Actor), Branch: strings.TrimPrefix(p.Ref, "refs/heads/"), Commit: p.After, At: p.Timestamp,
	}
}

// activity reads what happened since a time, and whatever older entries share
// a page with it. Each list serves all agents at once.
func (c *Client) activity(ctx context.Context, repo model.Repo, since time.Time) (model.Activity, error) {
	known := c.feeds.get(repo)
	var group errgroup.Group
	remarks := func(feed *[]model.Remark, path, prefix string) {
		group.Go(func() (err error) {
			convert := func(p restPost) model.Remark { return p.remark(repo, prefix) }
			*feed, _, err = readFeed(ctx, c.at(repo, "%s", path), since, *feed, convert,
				func(r model.Remark) time.Time { return r.At })
			if prefix == inlinePrefix {
				return unless(err, http.StatusNotFound) // pull requests are switched off
			}
			return err
		})
	}
	// No address holds a time, which would defeat its ETag.
	remarks(&known.comments, "/issues/comments?sort=created&direction=desc", commentPrefix)
	remarks(&known.inline, "/pulls/comments?sort=created&direction=desc", inlinePrefix)
	remarks(&known.openings, newestIssues, openingPrefix)
	group.Go(func() (err error) {
		var cut bool
		known.pushes, cut, err = readFeed(ctx, c.at(repo, "/activity"), since, known.pushes, restPush.push,
			func(p model.Push) time.Time { return p.At })
		if cut {
			known.pushesFrom = known.pushes[len(known.pushes)-1].At.Add(time.Second)
		}
		return err
	})
	if err := group.Wait(); hasStatus(err, http.StatusNotFound) && !c.isHome(repo) {
		return model.Activity{}, nil // it shows only what the token can see
	} else if err != nil {
		return model.Activity{}, wrap(err, "reading the activity of %s", repo)
	}
	ofState := func(push model.Push) bool { return push.Branch == c.StateBranch && c.isHome(repo) }
	if len(known.pushes) > 0 { // the newest tells the next read where to stop
		known.pushes = slices.Concat(known.pushes[:1], list.Without(known.pushes[1:], ofState))
	}
	c.feeds.set(repo, known)

	activity := model.Activity{Remarks: slices.Concat(known.inline, known.comments, known.openings)}
	slices.Reverse(activity.Remarks)
	slices.SortStableFunc(activity.Remarks, func(x, y model.Remark) int { return x.At.Compare(y.At) })
	activity.Pushes = list.Without(known.pushes, ofState)
	if slices.Reverse(activity.Pushes); known.pushesFrom.After(since) {
		activity.PushesFrom = known.pushesFrom
	}
	return activity, nil
}

func (c *Client) pushesTo(ctx context.Context, repo model.Repo, branch string) ([]model.Push, error) {
	var newest []restPush
	_, err := c.at(repo, "/activity?ref=%s", url.QueryEscape("refs/heads/"+branch)).get(ctx, &newest)
	slices.Reverse(newest)
	return list.Map(newest, restPush.push), wrap(err, "reading the pushes to %s of %s", branch, repo)
}

// readFeed pages through a list, newest first, until it passes since or meets
// what is known from the last read. It is cut if there were too many pages for that.
func readFeed[Wire, T any](
	ctx context.Context, from endpoint, since time.Time, known []T, convert func(Wire) T, at func(T) time.Time,
) (feed []T, cut bool, err error) {
	horizon := since
	if len(known) > 0 {
		horizon = times.Latest(since, at(known[0]))
	}
	pages := 0
	err = eachPage(ctx, from, func(entries []Wire, last bool) bool {
		if feed = append(feed, list.Map(entries, convert)...); last || len(entries) == 0 {
			return false
		} else if at(feed[len(feed)-1]).Before(horizon) {
			feed = joinFeeds(feed, known, since, at)
			return false
		}
		pages++
		return pages < maxFeedPages
	})
	return feed, pages == maxFeedPages, err
}

// joinFeeds continues fresh entries with known ones. The last second of fresh
// may be cut off by the page's end, so it is taken from known.
func joinFeeds[T any](fresh, known []T, since time.Time, at func(T) time.Time) []T {
	seam := at(fresh[len(fresh)-1])
	if seam.Before(since) {
		return fresh
	}
	newer := func(entry T) bool { return at(entry).After(seam) }
	return append(list.Only(fresh, newer),
		list.Without(known, func(entry T) bool { return newer(entry) || at(entry).Before(since) })...)
}
