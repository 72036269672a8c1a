// Package graphql is the sandbox's GraphQL API. An object is a map of its fields, in the file of its subject.
package graphql

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

type graphQLResponse struct {
	Data   json.RawMessage `json:"data,omitempty"`
	Errors []graphQLError  `json:"errors,omitempty"`
}

type graphQLError struct {
	Type      string              `json:"type,omitempty"`
	Path      []any               `json:"path,omitempty"`
	Locations []gqlerror.Location `json:"locations,omitempty"`
	Message   string              `json:"message"`
}

// Serve answers a query or a mutation. Without a schema, it checks only what needs none.
func Serve(req *wire.Request, schema *ast.Schema) *wire.Reply {
	if req.Actor == nil {
		return wire.ToReply(hub.ErrAnonymous)
	}
	op, err := parseOperation(req.GraphQL, schema)
	if err == nil {
		err = op.admit(req.Actor, req.Version)
	}

	req.Begin()
	defer req.End()
	quota := req.Quota(wire.ResourceGraphQL)
	if err == nil && quota.Remaining() == 0 {
		err = queryRefusal("RATE_LIMITED", "%s", req.QuotaMessage())
	}
	if err != nil {
		return req.Stamp(rejectQuery(err), quota)
	}
	answer := req.Throttle(wire.ResourceGraphQL, op.isMutation(), op.createsContent())
	if answer == nil {
		req.Points = op.cost.points()
		quota.Used += req.Points
		g := &graph{req}
		root := g.queryRoot(op.cost, quota)
		if op.isMutation() {
			root = g.mutationRoot()
		}
		answer = g.execute(op, root)
	}
	return req.Stamp(answer, quota)
}

// admit refuses what the version lacks, what the token may not ask and what is too large. It sets the cost.
func (op *operation) admit(sender *hub.Account, version worldfile.Version) (err error) {
	if problems := op.unknownIn(version, op.SelectionSet, ""); problems != nil {
		return problems
	}
	if err := op.requireScopes(sender, op.SelectionSet); err != nil {
		return err
	}
	if op.cost, err = op.costOf(op.SelectionSet, 1); err == nil && op.cost.nodes > maxQueryNodes {
		return queryRefusal("MAX_NODE_LIMIT_EXCEEDED",
			"This query requests up to %d possible nodes which exceeds the maximum limit of 500,000.", op.cost.nodes)
	}
	return err
}

// rejectQuery answers with errors and no data, but with HTTP 200.
func rejectQuery(err error) *wire.Reply {
	locate := func(e *gqlerror.Error) graphQLError { return graphQLError{Message: e.Message, Locations: e.Locations} }
	problems := []graphQLError{{Message: err.Error()}}
	if several, ok := errors.AsType[gqlerror.List](err); ok {
		problems = lists.Map(several, locate)
	} else if one, ok := errors.AsType[*gqlerror.Error](err); ok {
		problems[0] = locate(one)
	} else if typed, ok := errors.AsType[*hub.Refusal](err); ok {
		problems[0].Type = typed.Kind
	}
	return wire.JSON(http.StatusOK, graphQLResponse{Errors: problems})
}

// queryRefusal is one that only GraphQL gives.
func queryRefusal(kind, format string, args ...any) error {
	return hub.Detail{}.Refuse(http.StatusOK, kind, format, args...)
}

var projectName = regexp.MustCompile(`(?i)projects?V2|^projectItems$`)

// requireScopes fails a whole operation that names Projects anywhere, unless the token has their scope.
func (op *operation) requireScopes(a *hub.Account, set ast.SelectionSet) (err error) {
	needed := "read:project"
	if op.isMutation() {
		needed = "project"
	}
	if a.Scopes == nil || slices.Contains(a.Scopes, needed) || slices.Contains(a.Scopes, "project") {
		return nil
	}
	check := func(name string) bool {
		if projectName.MatchString(name) {
			err = queryRefusal("INSUFFICIENT_SCOPES",
				"Your token has not been granted the required scopes to execute this query. The '%s' field requires "+
					"one of the following scopes: ['%s'], but your token has only been granted the: ['%s'] scopes.",
				name, needed, strings.Join(a.Scopes, "', '"))
		}
		return err == nil
	}
	op.walk(set, check, func(field *ast.Field) {
		if check(field.Name) {
			err = op.requireScopes(a, field.SelectionSet)
		}
	})
	return err
}
