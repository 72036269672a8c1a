package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
)

// apiError is a refusal, which REST and GraphQL each put in their own shape.
type apiError struct {
	status  int
	kind    string // GraphQL's error type
	message string
	about   subject // of a validation's failure
}

// subject is what REST says that a validation's failure is about.
type subject struct{ resource, code, field string }

var aboutPull = subject{resource: "PullRequest"}

func (s subject) invalid(format string, args ...any) error {
	return &apiError{http.StatusUnprocessableEntity, "UNPROCESSABLE", fmt.Sprintf(format, args...), s}
}

func (e *apiError) Error() string { return e.message }

func notFound(format string, args ...any) error {
	return &apiError{status: http.StatusNotFound, kind: "NOT_FOUND", message: fmt.Sprintf(format, args...)}
}

func forbidden(format string, args ...any) error {
	return &apiError{status: http.StatusForbidden, kind: "FORBIDDEN", message: fmt.Sprintf(format, args...)}
}

func unprocessable(format string, args ...any) error {
	return refusal(http.StatusUnprocessableEntity, format, args...)
}

func refusal(status int, format string, args ...any) error {
	return &apiError{status: status, kind: "UNPROCESSABLE", message: fmt.Sprintf(format, args...)}
}

func notImplemented(format string, args ...any) error {
	return &apiError{
		status:  http.StatusNotImplemented,
		message: "The sandbox does not implement " + fmt.Sprintf(format, args...) + ".",
	}
}

var (
	errNotFound  = notFound("Not Found")
	errAnonymous = refusal(http.StatusUnauthorized, "Requires authentication")
	errBadJSON   = refusal(http.StatusBadRequest, "Problems parsing JSON")
)

func asAPIError(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	return &apiError{status: http.StatusInternalServerError, message: "The sandbox failed: " + err.Error()}
}

type errorJSON struct {
	Message          string            `json:"message"`
	Errors           []errorDetailJSON `json:"errors,omitempty"`
	DocumentationURL string            `json:"documentation_url"`
	Status           string            `json:"status"`
}

type errorDetailJSON struct {
	Resource string `json:"resource,omitempty"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
}

const restDocs = "https://docs.github.com/rest"

func errorReply(err error) *reply {
	e := asAPIError(err)
	body := errorJSON{Message: e.message, DocumentationURL: restDocs, Status: fmt.Sprint(e.status)}
	if e.status == http.StatusUnprocessableEntity {
		detail := errorDetailJSON{e.about.resource, cmp.Or(e.about.code, "custom"), e.about.field, e.message}
		body.Message, body.Errors = "Validation Failed", []errorDetailJSON{detail}
	}
	return jsonReply(e.status, body)
}
