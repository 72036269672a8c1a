package ghsource

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/prose"
)

const shortAnswer = 1 << 10 // bytes

// graphError is an entry of an answer's errors. githubv4 drops its type and
// path, so the transport takes them out first.
type graphError struct {
	Type    string
	Path    []any // names of fields, and indexes of lists
	Message string
}

type graphErrors []graphError

// tolerance reports whether an error only leaves its part of the answer null. A nil one tolerates none.
type tolerance func(graphError) bool

// hiddenIn tolerates nodes that cannot be seen in some fields.
func hiddenIn(fields ...string) tolerance {
	return func(e graphError) bool { return e.hiddenIn(fields...) }
}

// missingOrHiddenIn is [hiddenIn], and also tolerates any node that does not exist.
func missingOrHiddenIn(fields ...string) tolerance {
	return func(e graphError) bool { return e.missing() || e.hiddenIn(fields...) }
}

const (
	notFound           = "NOT_FOUND"
	forbidden          = "FORBIDDEN"
	insufficientScopes = "INSUFFICIENT_SCOPES"
)

func (e graphError) Error() string { return prose.OneLine(e.Message) }

func (e graphError) under(field string) bool { return slices.Contains(e.Path, any(field)) }

// at reports whether the error is of a field itself, and not of something in it.
func (e graphError) at(field string) bool { return len(e.Path) > 0 && e.Path[len(e.Path)-1] == field }

func (e graphError) missing() bool { return e.Type == notFound }

// hidden reports whether the error only says that one node cannot be seen.
func (e graphError) hidden() bool { return e.Type == notFound || e.Type == forbidden }

// hiddenIn reports whether it says that of a node in one of some fields.
func (e graphError) hiddenIn(fields ...string) bool {
	return e.hidden() && slices.ContainsFunc(fields, e.under)
}

// isUnprocessable reports whether GitHub has understood a mutation, and refused it.
func isUnprocessable(err error) bool {
	refused, ok := errors.AsType[graphError](err)
	return ok && refused.Type == "UNPROCESSABLE"
}

// tooQuickly is the secondary limit on new content, worded as a mistake in the request.
const tooQuickly = "was submitted too quickly"

func (list graphErrors) rateLimited() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || strings.Contains(e.Message, "secondary rate limit") ||
			strings.Contains(e.Message, tooQuickly)
	})
}

func (list graphErrors) timedOut() bool {
	return slices.ContainsFunc(list, func(e graphError) bool {
		return e.Type == "RESOURCE_LIMITS_EXCEEDED" ||
			strings.HasPrefix(e.Message, "Something went wrong while executing your query")
	})
}

// splitGraphErrors returns the errors of a GraphQL answer, and the answer without them.
func splitGraphErrors(body []byte) (found graphErrors, rest []byte) {
	var answer struct {
		Data   json.RawMessage
		Errors graphErrors
	}
	// A long answer that names no errors is not worth parsing twice, and githubv4 reports one that is no JSON.
	if len(body) > shortAnswer && !bytes.Contains(body, []byte(`"errors"`)) || json.Unmarshal(body, &answer) != nil {
		return nil, body
	}
	data := cmp.Or(string(answer.Data), "null")
	if len(answer.Errors) == 0 && data == "null" {
		answer.Errors = graphErrors{{Message: "GitHub's answer holds no data; try again later"}}
	}
	return answer.Errors, []byte(`{"data":` + data + "}")
}

// judge returns the first error that is not tolerated.
func (a *api) judge(found graphErrors, tolerated tolerance) error {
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
