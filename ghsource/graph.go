package ghsource

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"example.com/gh-wake/wake/model"
	"github.com/shurcooL/githubv4"
)

const (
	maxPage = 100
	minPage = 25
)

// variables are a query's, in the form that githubv4 takes.
type variables = map[string]any

func repoVariables(repo model.Repo) variables {
	return variables{"owner": githubv4.String(repo.Owner()), "name": githubv4.String(repo.Name())}
}

// query runs a query, without what the server lacks. Errors for which tolerated is true leave their part null.
func (a *api) query(ctx context.Context, into any, vars variables, tolerated func(graphError) bool) error {
	for omitted := a.server.lacks(); ; {
		var found graphErrors
		if err := a.graph.Query(withOptions(ctx, func(o *callOptions) { o.errors, o.omitted = &found, omitted }),
			into, vars); err != nil {
			return plain(err)
		}
		missing := a.server.learn(found, omitted)
		if missing == nil {
			return a.judge(found, tolerated)
		}
		omitted = append(omitted, missing...)
	}
}

func (a *api) mutate(ctx context.Context, into any, input githubv4.Input) error {
	var found graphErrors
	if err := a.graph.Mutate(withOptions(ctx, func(o *callOptions) { o.errors = &found }), into, input,
		nil); err != nil {
		return plain(err)
	}
	return a.judge(found, nil)
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   githubv4.String
}

// connection is one page of a list.
type connection[T any] struct {
	PageInfo pageInfo
	Nodes    []T
}

// inRepo is a query for a T of the repository that [repoVariables] names.
type inRepo[T any] struct {
	Repository T `graphql:"repository(owner: $owner, name: $name)"`
}

// eachPage runs the query Q with $size and $after set, and hands each answer to read, until the last page.
// A page that times out is asked for again at half the size.
func eachPage[Q any](
	ctx context.Context, a *api, size int, vars variables, tolerated func(graphError) bool, read func(Q) pageInfo,
) error {
	ctx = withOptions(ctx, func(o *callOptions) { o.attempts = 2 })
	var after githubv4.String
	vars["after"] = (*githubv4.String)(nil)
	for {
		vars["size"] = githubv4.Int(size)
		var answer Q
		var page pageInfo
		err := a.query(ctx, &answer, vars, tolerated)
		if err == nil {
			page = read(answer)
		}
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
func queryAliased[T any](
	ctx context.Context, a *api, vars variables, fields []string, tolerated func(graphError) bool,
) ([]T, error) {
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
func graphID(id model.NodeID) githubv4.ID { return string(id) }

func nodeIDs(ids []model.NodeID) []githubv4.ID {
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

func (a actor) login() model.Login { return model.LoginOf(a.Login, a.Typename == "Bot") }

// someActor is a union that holds actors among other things, such as teams.
type someActor struct {
	Typename string                 `graphql:"__typename"`
	Actor    struct{ Login string } `graphql:"... on Actor"`
}

func (a someActor) login() model.Login { return model.LoginOf(a.Actor.Login, a.Typename == "Bot") }

type repoRef struct {
	NameWithOwner model.Repo
	IsPrivate     bool
}

type itemRef struct {
	Number     int
	Repository repoRef
}

func (r itemRef) ref() model.Ref {
	return model.Ref{Repo: r.Repository.NameWithOwner, Number: r.Number}
}

func timeOf(t *githubv4.DateTime) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.Time
}
