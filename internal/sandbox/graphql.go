package sandbox

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/vektah/gqlparser/v2/gqlerror"
)

type graphQLRequest struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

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

func (s *Server) serveGraphQL(req *request) *reply {
	if req.sender == nil {
		return errorReply(errAnonymous)
	}
	op, err := parseOperation(req.graphQL, s.schema)
	if err == nil {
		err = op.admit(req.sender, s.version)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	quota := s.limits.primary(req.sender, resourceGraphQL)
	if err == nil && quota.remaining() == 0 {
		err = queryRefusal("RATE_LIMITED", "%s", primaryLimitMessage(req.sender))
	}
	if err != nil {
		return s.limits.stamp(rejectQuery(err), quota)
	}
	answer := s.limits.throttle(req.sender, resourceGraphQL, op.isMutation(), op.createsContent())
	if answer == nil {
		req.points = op.cost.points()
		quota.used += req.points
		g := &graph{s.by(req.sender), req.Header.Get("GraphQL-Features")}
		root := g.queryRoot(op.cost, quota)
		if op.isMutation() {
			root = g.mutationRoot()
		}
		answer = op.execute(root)
	}
	return s.limits.stamp(answer, quota)
}

// admit refuses what the version lacks, what the token may not ask and what is too large. It sets the cost.
func (op *operation) admit(sender *account, version serverVersion) (err error) {
	if problems := version.unknownIn(op, op.SelectionSet, ""); problems != nil {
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
func rejectQuery(err error) *reply {
	locate := func(e *gqlerror.Error) graphQLError { return graphQLError{Message: e.Message, Locations: e.Locations} }
	problems := []graphQLError{{Message: err.Error()}}
	if several, ok := errors.AsType[gqlerror.List](err); ok {
		problems = convert(several, locate)
	} else if one, ok := errors.AsType[*gqlerror.Error](err); ok {
		problems[0] = locate(one)
	} else if typed, ok := errors.AsType[*apiError](err); ok {
		problems[0].Type = typed.kind
	}
	return jsonReply(http.StatusOK, graphQLResponse{Errors: problems})
}
