package ghsource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"example.com/gh-wake/wake/list"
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

// query runs a query, without what the server lacks.
func (a *api) query(ctx context.Context, into any, vars variables, tolerated tolerance) error {
	for omitted := a.server.lacks(); ; {
		var found graphErrors
		if err := a.graph.Query(withOptions(ctx, func(o *callOptions) { o.errors, o.omitted = &found, omitted }),
			into, vars); err != nil {
			return plain(err)
		}
		missing := a.server.learn(found) &^ omitted
		if missing == 0 {
			return a.judge(found, tolerated)
		}
		omitted |= missing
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

// nodes is a list of which one page is enough.
type nodes[T any] struct{ Nodes []T }

// connection is one page of a list.
type connection[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   githubv4.String
	}
	Nodes []T
}

// inRepo is a query for a T of the repository that [repoVariables] names.
type inRepo[T any] struct {
	Repository T `graphql:"repository(owner: $owner, name: $name)"`
}

// queryRepo reads a T of a repository. The variables are those beside the repository's name.
func queryRepo[T any](
	ctx context.Context, c *Client, repo model.Repo, vars variables, tolerated tolerance,
) (T, error) {
	var q inRepo[T]
	all := repoVariables(repo)
	maps.Copy(all, vars)
	err := c.apiFor(repo).query(ctx, &q, all, tolerated)
	return q.Repository, err
}

// allPages runs the query Q with $size and $after set until the last page, and joins the lists that pageOf
// finds in the answers. A page that times out is asked for again at half the size, down to a quarter.
func allPages[Q, T any](
	ctx context.Context, a *api, size int, vars variables, tolerated tolerance,
	pageOf func(Q) connection[T],
) (all []T, err error) {
	ctx = withOptions(ctx, func(o *callOptions) { o.attempts = 2 })
	var after *githubv4.String
	smallest := max(1, size*minPage/maxPage)
	for {
		vars["size"], vars["after"] = githubv4.Int(size), after
		var answer Q
		if err := a.query(ctx, &answer, vars, tolerated); errors.Is(err, errUnavailable) && size > smallest {
			size /= 2
			continue
		} else if err != nil {
			return all, err
		}
		page := pageOf(answer)
		if all = append(all, page.Nodes...); !page.PageInfo.HasNextPage {
			return all, nil
		} else if after != nil && *after == page.PageInfo.EndCursor {
			return all, errors.New("GitHub gave the same page twice; try again later")
		}
		after = &page.PageInfo.EndCursor
	}
}

// queryNodes reads a T for each id, in their order. A tolerated error leaves one zero, or all out.
func queryNodes[T any](
	ctx context.Context, a *api, ids []model.NodeID, vars variables, tolerated tolerance,
) ([]T, error) {
	var q struct {
		Nodes []T `graphql:"nodes(ids: $ids)"`
	}
	vars["ids"] = list.Map(ids, graphID)
	if err := a.query(ctx, &q, vars, tolerated); err != nil {
		return nil, err
	}
	return list.Head(q.Nodes, len(ids)), nil
}

// queryAliased selects several fields of one repository, each into a T.
func queryAliased[T any](
	ctx context.Context, a *api, vars variables, fields []string, tolerated tolerance,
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

// queryByNumber reads a T for each of some items of one repository.
func queryByNumber[T any](ctx context.Context, c *Client, refs []model.Ref, tolerated tolerance) ([]T, error) {
	repo, fields := refs[0].Repo, list.Map(refs, func(ref model.Ref) string {
		return fmt.Sprintf("issueOrPullRequest(number: %d)", ref.Number)
	})
	return queryAliased[T](ctx, c.apiFor(repo), repoVariables(repo), fields, tolerated)
}

// graphID is a plain string, since githubv4 names a variable's type after its Go type.
func graphID(id model.NodeID) githubv4.ID { return string(id) }

// actor is empty for a deleted account, and for what else a union holds beside actors, such as a team.
type actor struct {
	Typename string                 `graphql:"__typename"`
	Actor    struct{ Login string } `graphql:"... on Actor"`
}

func (a actor) login() model.Login { return model.LoginOf(a.Actor.Login, a.Typename == "Bot") }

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

// visibleRefs leaves out the items that the token cannot see.
func visibleRefs(items []itemRef) []model.Ref {
	return list.Map(list.Only(items, func(r itemRef) bool { return r.Number > 0 }), itemRef.ref)
}
