package ghsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/google/go-github/v62/github"
)

func (a *api) get(ctx context.Context, address string, into any) (*github.Response, error) {
	return a.do(ctx, http.MethodGet, address, nil, into)
}

// eachPage hands the pages of a list to read, until that wants no more. The address ends in ? or &.
func eachPage[P any](ctx context.Context, a *api, address string, read func(page P, last bool) (more bool)) error {
	for next := ""; ; {
		var page P
		resp, err := a.get(ctx, address+"per_page=100"+next, &page)
		if err != nil {
			return err
		}
		switch last := resp.NextPage == 0 && resp.After == ""; {
		case !read(page, last) || last:
			return nil
		case resp.NextPage > 0:
			next = "&page=" + strconv.Itoa(resp.NextPage)
		default:
			next = "&after=" + url.QueryEscape(resp.After)
		}
	}
}

// post tries once, since a request whose answer was lost may have had its effect.
func (a *api) post(ctx context.Context, address string, body, into any) error {
	_, err := a.do(once(ctx), http.MethodPost, address, body, into)
	return err
}

func (a *api) do(ctx context.Context, method, address string, body, into any) (*github.Response, error) {
	req, err := a.rest.NewRequest(method, address, body)
	if err != nil {
		return nil, err
	}
	return a.rest.Do(ctx, req, into)
}

// wrap puts what was being done before an error, which it makes plain. Nil stays nil.
func wrap(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(doing, args...), plain(err))
}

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

func loginOf(user *github.User) model.Login {
	login, bot := user.GetLogin(), user.GetType() == "Bot"
	// REST calls both Copilot's coding agent and its reviewer Copilot. Only their pages differ.
	if _, app, found := strings.Cut(user.GetHTMLURL(), "/apps/"); found && bot && login == "Copilot" {
		login = app
	}
	return model.LoginOf(login, bot)
}
