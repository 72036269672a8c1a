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

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"golang.org/x/sync/errgroup"
)

const maxFeedPages = 10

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
}

type restUser struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (u restUser) login() model.Login { return model.LoginOf(u.Login, u.Type == "Bot") }

// restPost is the part that comments, inline comments and issues share.
type restPost struct {
	ID        int64     `json:"id"`
	Number    int       `json:"number"`
	IssueURL  string    `json:"issue_url"`
	PullURL   string    `json:"pull_request_url"`
	HTMLURL   string    `json:"html_url"`
	User      restUser  `json:"user"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (p restPost) remark(repo model.Repo, prefix string, kind model.RemarkKind) model.Remark {
	number := p.Number
	if number == 0 {
		number, _ = strconv.Atoi(path.Base(p.IssueURL + p.PullURL)) // only one is set
	}
	var outline string
	if kind == model.Opening && !strings.HasPrefix(p.Body, model.ReplyMark) {
		_, outline = chain.Draft(p.Body, repo)
	}
	return model.Remark{
		Outline: outline, ID: prefix + strconv.FormatInt(p.ID, 10), Kind: kind,
		Item: model.Ref{Repo: repo, Number: number}, URL: p.HTMLURL,
		Author: p.User.login(), At: p.CreatedAt, Edited: p.UpdatedAt.After(p.CreatedAt),
		Speech: markdown.ParseSpeech(p.Body),
	}
}

type restPush struct {
	Actor     restUser  `json:"actor"`
	Ref       string    `json:"ref"`
	After     string    `json:"after"`
	Timestamp time.Time `json:"timestamp"`
}

func (p restPush) push() model.Push {
	return model.Push{
		Actor: p.Actor.login(), Branch: strings.TrimPrefix(p.Ref, "refs/heads/"), Commit: p.After, At: p.Timestamp,
	}
}

// activity reads what happened since a time, and whatever older entries share
// a page with it. Each list serves all agents at once.
func (c *Client) activity(ctx context.Context, repo model.Repo, since time.Time) (model.Activity, error) {
	c.mu.Lock()
	var known feeds
	if old := c.feeds[repo]; old != nil {
		known = *old
	}
	c.mu.Unlock()

	a, base := c.apiFor(repo), "repos/"+string(repo)
	var group errgroup.Group
	remarks := func(list *[]model.Remark, address, prefix string, kind model.RemarkKind) {
		group.Go(func() (err error) {
			convert := func(p restPost) model.Remark { return p.remark(repo, prefix, kind) }
			*list, err = readFeed(ctx, a, base+address, since, *list, convert,
				func(r model.Remark) time.Time { return r.At })
			return err
		})
	}
	// No address holds a time, which would defeat its ETag.
	remarks(&known.comments, "/issues/comments?sort=created&direction=desc&per_page=100", commentPrefix, model.Comment)
	remarks(&known.inline, "/pulls/comments?sort=created&direction=desc&per_page=100", inlinePrefix, model.Comment)
	remarks(&known.openings, "/issues?state=all&sort=created&direction=desc&per_page=100", openingPrefix, model.Opening)
	group.Go(func() (err error) {
		known.pushes, err = readFeed(ctx, a, base+"/activity?per_page=100", since, known.pushes, restPush.push,
			func(p model.Push) time.Time { return p.At })
		return err
	})
	if err := group.Wait(); hasStatus(err, http.StatusNotFound) && !c.isHome(repo) {
		return model.Activity{}, nil // it shows only what the token can see
	} else if err != nil {
		return model.Activity{}, fmt.Errorf("reading the activity of %s: %w", repo, plain(err))
	}
	c.mu.Lock()
	c.feeds[repo] = &known
	c.mu.Unlock()

	activity := model.Activity{Remarks: slices.Concat(known.inline, known.comments, known.openings)}
	slices.Reverse(activity.Remarks)
	slices.SortStableFunc(activity.Remarks, func(x, y model.Remark) int { return x.At.Compare(y.At) })
	for _, push := range slices.Backward(known.pushes) {
		if push.Branch != c.StateBranch || !c.isHome(repo) {
			activity.Pushes = append(activity.Pushes, push)
		}
	}
	return activity, nil
}

// readFeed pages through a list, newest first, until it passes since or meets
// what is known from the last read.
func readFeed[Wire, T any](
	ctx context.Context, a *api, address string, since time.Time, known []T, convert func(Wire) T, at func(T) time.Time,
) ([]T, error) {
	horizon := since
	if len(known) > 0 && at(known[0]).After(since) {
		horizon = at(known[0])
	}
	var fresh []T
	for page, next := 0, address; page < maxFeedPages; page++ {
		var entries []Wire
		resp, err := a.get(ctx, next, &entries)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			fresh = append(fresh, convert(entry))
		}
		switch {
		case len(entries) == 0 || resp.NextPage == 0 && resp.After == "":
			return fresh, nil
		case at(fresh[len(fresh)-1]).Before(horizon):
			return joinFeeds(fresh, known, since, at), nil
		case resp.NextPage > 0:
			next = address + "&page=" + strconv.Itoa(resp.NextPage)
		default:
			next = address + "&after=" + url.QueryEscape(resp.After)
		}
	}
	return fresh, nil
}

// joinFeeds continues fresh entries with known ones. The last second of fresh
// may be cut off by the page's end, so it is taken from known.
func joinFeeds[T any](fresh, known []T, since time.Time, at func(T) time.Time) []T {
	seam := at(fresh[len(fresh)-1])
	if seam.Before(since) {
		return fresh
	}
	joined := slices.DeleteFunc(fresh, func(entry T) bool { return !at(entry).After(seam) })
	for _, entry := range known {
		if !at(entry).After(seam) && !at(entry).Before(since) {
			joined = append(joined, entry)
		}
	}
	return joined
}
