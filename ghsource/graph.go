package ghsource

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"example.com/gh-wake/wake"
	"github.com/google/go-github/v62/github"
	"github.com/shurcooL/githubv4"
)

const (
	maxPage = 100
	minPage = 25

	shortAnswer = 1 << 10 // bytes
)

// variables are a query's, in the form that githubv4 takes.
type variables = map[string]any

func repoVariables(repo wake.Repo) variables {
	return variables{"owner": githubv4.String(repo.Owner()), "name": githubv4.String(repo.Name())}
}

// graphError is an entry of an answer's errors. githubv4 drops its type and
// path, so the transport takes them out first.
type graphError struct {
	Type    string            `json:"type"`
	Path    []json.RawMessage `json:"path"`
	Message string            `json:"message"`
}

type graphErrors []graphError

const (
	notFound           = "NOT_FOUND"
	forbidden          = "FORBIDDEN"
	insufficientScopes = "INSUFFICIENT_SCOPES"
)

func (e graphError) Error() string { return wake.OneLine(e.Message) }

func (e graphError) under(field string) bool {
	return slices.ContainsFunc(e.Path, func(step json.RawMessage) bool { return string(step) == `"`+field+`"` })
}

// hidden reports whether the error only says that one node cannot be seen.
func (e graphError) hidden() bool { return e.Type == notFound || e.Type == forbidden }

func (list graphErrors) rateLimited() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || strings.Contains(e.Message, "secondary rate limit")
	})
}

func (list graphErrors) timedOut() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return e.Type == "RESOURCE_LIMITS_EXCEEDED" || strings.HasPrefix(e.Message, "Something went wrong while executing your query")
	})
}

// takeGraphErrors removes the errors from a GraphQL answer and returns them.
func takeGraphErrors(req *http.Request, resp *http.Response) graphErrors {
	body := bodyOf(resp)
	// A long answer that names no errors is not worth parsing twice.
	if !isGraphQL(req) || resp.StatusCode != http.StatusOK || len(body) > shortAnswer && !bytes.Contains(body, []byte(`"errors"`)) {
		return nil
	}
	var answer struct {
		Data   json.RawMessage `json:"data,omitempty"`
		Errors graphErrors     `json:"errors,omitempty"`
	}
	if json.Unmarshal(body, &answer) != nil {
		return nil // githubv4 reports it
	}
	found := answer.Errors
	if len(found) == 0 && (answer.Data == nil || string(answer.Data) == "null") {
		found = graphErrors{{Message: "GitHub's answer holds no data; try again later"}}
	}
	answer.Errors = nil
	if rest, err := json.Marshal(answer); err == nil {
		hold(resp, rest)
	}
	return found
}

// query runs a query. Errors for which tolerated is true leave their part null.
func (a *api) query(ctx context.Context, into any, vars variables, tolerated func(graphError) bool) error {
	return a.graphCall(ctx, tolerated, func(ctx context.Context) error { return a.graph.Query(ctx, into, vars) })
}

func (a *api) graphCall(ctx context.Context, tolerated func(graphError) bool, call func(context.Context) error) error {
	var found graphErrors
	if err := call(withOptions(ctx, func(o *callOptions) { o.errors = &found })); err != nil {
		if strings.HasPrefix(err.Error(), "non-200 OK status code: 403") {
			return wake.Denied.Errorf("%s", wake.OneLine(err.Error()))
		}
		return plain(err)
	}
	for _, e := range found {
		switch {
		case tolerated != nil && tolerated(e):
		case e.Type == forbidden || e.Type == insufficientScopes:
			return wake.Denied.Errorf("%w", e)
		default:
			return e
		}
	}
	return nil
}

// plain takes the URL and the library's wording off an error.
func plain(err error) error {
	if transport, ok := errors.AsType[*url.Error](err); ok {
		return transport.Err
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		fault := wake.Failed
		if refusal.Response.StatusCode == http.StatusForbidden {
			fault = wake.Denied
		}
		return fault.Errorf("%s (HTTP %d)", wake.OneLine(refusal.Message), refusal.Response.StatusCode)
	}
	return err
}

func hasStatus(err error, codes ...int) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && slices.Contains(codes, refusal.Response.StatusCode)
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   githubv4.String
}

// eachPage calls read with $size and $after set, until the last page. A page
// that times out is asked for again at half the size.
func eachPage(ctx context.Context, size int, vars variables, read func(context.Context) (pageInfo, error)) error {
	ctx = withOptions(ctx, func(o *callOptions) { o.attempts = 2 })
	var after githubv4.String
	vars["after"] = (*githubv4.String)(nil)
	for {
		vars["size"] = githubv4.Int(size)
		page, err := read(ctx)
		switch {
		case errors.Is(err, errUnavailable) && size > minPage:
			size /= 2
		case err != nil || !page.HasNextPage:
			return err
		case page.EndCursor == after:
			return errors.New("GitHub gave the same page twice; try again later")
		default:
			after, vars["after"] = page.EndCursor, &page.EndCursor
		}
	}
}

// queryAliased selects several fields of one repository, each into a T.
func queryAliased[T any](ctx context.Context, a *api, vars variables, fields []string, tolerated func(graphError) bool) ([]T, error) {
	aliases := make([]reflect.StructField, len(fields))
	for i, field := range fields {
		aliases[i] = reflect.StructField{
			Name: fmt.Sprintf("F%d", i), Type: reflect.TypeFor[T](),
			Tag: reflect.StructTag(fmt.Sprintf("graphql:%q", fmt.Sprintf("f%d: %s", i, field))),
		}
	}
	query := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Repository", Type: reflect.StructOf(aliases), Tag: `graphql:"repository(owner: $owner, name: $name)"`},
	}))
	if err := a.query(ctx, query.Interface(), vars, tolerated); err != nil {
		return nil, err
	}
	values := make([]T, len(fields))
	for i := range values {
		values[i], _ = reflect.TypeAssert[T](query.Elem().Field(0).Field(i))
	}
	return values, nil
}

// graphID is a plain string, since githubv4 names a variable's type after its Go type.
func graphID(id wake.NodeID) githubv4.ID { return string(id) }

func nodeIDs(ids []wake.NodeID) []githubv4.ID {
	list := make([]githubv4.ID, len(ids))
	for i, id := range ids {
		list[i] = graphID(id)
	}
	return list
}

// actor is null for a deleted account.
type actor struct {
	Typename string `graphql:"__typename"`
	Login    string
}

func (a actor) login() wake.Login { return wake.LoginOf(a.Login, a.Typename == "Bot") }

// someActor is a union that holds actors among other things, such as teams.
type someActor struct {
	Typename string                 `graphql:"__typename"`
	Actor    struct{ Login string } `graphql:"... on Actor"`
}

func (a someActor) login() wake.Login { return wake.LoginOf(a.Actor.Login, a.Typename == "Bot") }

type itemRef struct {
	Number     int
	Repository struct {
		NameWithOwner wake.Repo
		IsPrivate     bool
	}
}

func (r itemRef) ref() wake.Ref { return wake.Ref{Repo: r.Repository.NameWithOwner, Number: r.Number} }
