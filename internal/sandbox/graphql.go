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
	if req.actor == nil {
		return errorReply(errAnonymous)
	}
	op, err := parseOperation(req.graphQL, s.schema)
	if err == nil && s.hub.version != 0 {
		if problems := s.hub.version.unknownIn(op, op.SelectionSet, ""); problems != nil {
			err = problems
		}
	}
	if err == nil {
		err = op.requireScopes(req.actor, op.SelectionSet)
	}
	var price cost
	if err == nil {
		price, err = op.cost()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	quota := s.limits.primary(req.actor, resourceGraphQL)
	if err != nil {
		return s.limits.stamp(rejectQuery(err), quota)
	}
	if quota.remaining() == 0 {
		return s.limits.stamp(rejectQuery(&apiError{
			kind: "RATE_LIMITED", message: primaryLimitMessage(req.actor),
		}), quota)
	}
	if refused := s.limits.throttle(req.actor, demand{
		resourceGraphQL, op.isMutation(), op.createsContent(),
	}); refused != nil {
		return s.limits.stamp(refused, quota)
	}
	req.points = price.points()
	quota.used += req.points
	g := &graph{hub: s.hub, actor: req.actor, features: req.Header.Get("GraphQL-Features")}
	root := g.queryRoot(price, quota)
	if op.isMutation() {
		root = g.mutationRoot()
	}
	response, err := op.execute(root)
	if err != nil {
		return s.limits.stamp(errorReply(err), quota)
	}
	return s.limits.stamp(jsonReply(http.StatusOK, response), quota)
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
