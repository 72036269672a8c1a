package ghsource

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/prose"
)

const shortAnswer = 1 << 10 // bytes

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

func (e graphError) Error() string { return prose.OneLine(e.Message) }

func (e graphError) under(field string) bool {
	return slices.ContainsFunc(e.Path, func(step json.RawMessage) bool { return string(step) == `"`+field+`"` })
}

func (e graphError) missing() bool { return e.Type == notFound }

// hidden reports whether the error only says that one node cannot be seen.
func (e graphError) hidden() bool { return e.Type == notFound || e.Type == forbidden }

func (list graphErrors) rateLimited() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || strings.Contains(e.Message, "secondary rate limit")
	})
}

func (list graphErrors) timedOut() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return e.Type == "RESOURCE_LIMITS_EXCEEDED" ||
			strings.HasPrefix(e.Message, "Something went wrong while executing your query")
	})
}

// takeGraphErrors removes the errors from a GraphQL answer and returns them.
func takeGraphErrors(req *http.Request, resp *http.Response) graphErrors {
	body := bodyOf(resp)
	// A long answer that names no errors is not worth parsing twice.
	if !isGraphQL(req) || resp.StatusCode != http.StatusOK ||
		len(body) > shortAnswer && !bytes.Contains(body, []byte(`"errors"`)) {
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

// judge returns the first error that is not tolerated.
func (a *api) judge(found graphErrors, tolerated func(graphError) bool) error {
	for _, e := range found {
		switch {
		case tolerated != nil && tolerated(e):
		case e.Type == forbidden || e.Type == insufficientScopes:
			return fault.Denied.Errorf("%w", e)
		case e.unknown() != "":
			return a.server.tooOld(e)
		default:
			return e
		}
	}
	return nil
}
