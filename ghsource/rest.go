package ghsource

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"github.com/google/go-github/v62/github"
)

func (a *api) get(ctx context.Context, address string, into any) (*github.Response, error) {
	req, err := a.rest.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return a.rest.Do(ctx, req, into)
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
	return model.LoginOf(user.GetLogin(), user.GetType() == "Bot")
}
