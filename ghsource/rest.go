package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/google/go-github/v62/github"
)

// endpoint is an address of the REST API, with the token that is meant for it.
type endpoint struct {
	api     *api
	address string
}

// at returns an endpoint of a repository. The path may end in a query.
func (c *Client) at(repo model.Repo, path string, args ...any) endpoint {
	return endpoint{c.apiFor(repo), "repos/" + string(repo) + fmt.Sprintf(path, args...)}
}

// with adds parameters to the query.
func (e endpoint) with(parameters string) endpoint {
	if strings.Contains(e.address, "?") {
		return endpoint{e.api, e.address + "&" + parameters}
	}
	return endpoint{e.api, e.address + "?" + parameters}
}

func (e endpoint) get(ctx context.Context, into any) (*github.Response, error) {
	return e.do(ctx, http.MethodGet, nil, into)
}

// post tries once, since a request whose answer was lost may have had its effect.
func (e endpoint) post(ctx context.Context, body, into any) error {
	return errOf(e.do(once(ctx), http.MethodPost, body, into))
}

func (e endpoint) do(ctx context.Context, method string, body, into any) (*github.Response, error) {
	req, err := e.api.rest.NewRequest(method, e.address, body)
	if err != nil {
		return nil, err
	}
	return e.api.rest.Do(ctx, req, into)
}

var fullPage = github.ListOptions{PerPage: maxPage}

// eachPage hands the pages of a list to read, until that wants no more.
func eachPage[P any](ctx context.Context, from endpoint, read func(page P, last bool) (more bool)) error {
	for next := ""; ; {
		var page P
		resp, err := from.with("per_page=100"+next).get(ctx, &page)
		if err != nil {
			return err
		}
		switch last := resp.NextPage == 0 && resp.After == ""; {
		case !read(page, last) || last:
			return nil
		case resp.NextPage > 0:
			next = fmt.Sprint("&page=", resp.NextPage)
		default:
			next = "&after=" + url.QueryEscape(resp.After)
		}
	}
}

// wrap puts what was being done before an error, which it makes plain. Nil stays nil.
func wrap(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(doing, args...), plain(err))
}

func errOf(_ any, err error) error { return err }

// unless drops an error that has one of some HTTP statuses.
func unless(err error, codes ...int) error {
	if hasStatus(err, codes...) {
		return nil
	}
	return err
}

// plain takes the URL and the library's wording off an error.
func plain(err error) error {
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return transport.Err
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		kind := fault.Failed
		if refusal.Response.StatusCode == http.StatusForbidden {
			kind = fault.Denied
		}
		// The message of a 422 is only "Validation Failed".
		words := []string{refusal.Message}
		for _, detail := range refusal.Errors {
			words = append(words, cmp.Or(detail.Message, detail.Field+" is "+detail.Code))
		}
		return kind.Errorf("%s (HTTP %d)", prose.OneLine(strings.Join(words, ": ")), refusal.Response.StatusCode)
	}
	// githubv4 has no type for this.
	if err != nil && strings.HasPrefix(err.Error(), "non-200 OK status code: 403") {
		return fault.Denied.Errorf("%s", prose.OneLine(err.Error()))
	}
	return err
}

func hasStatus(err error, codes ...int) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && slices.Contains(codes, refusal.Response.StatusCode)
}

// says reports whether an error, with GitHub's reasons for a refusal, holds any of some phrases.
func says(err error, phrases ...string) bool {
	return err != nil && slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(plain(err).Error(), phrase)
	})
}

func loginOf(user *github.User) model.Login {
	login, bot := user.GetLogin(), user.GetType() == "Bot"
	// REST calls both Copilot's coding agent and its reviewer Copilot. Only their pages differ.
	if _, app, found := strings.Cut(user.GetHTMLURL(), "/apps/"); found && bot && login == "Copilot" {
		login = app
	}
	return model.LoginOf(login, bot)
}
