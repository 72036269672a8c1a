package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
)

// Refusal is an error with which GitHub answers, and which REST and GraphQL each put in their own shape.
type Refusal struct {
	Detail
	Status int
	Kind   string // GraphQL's error type
}

// Detail is how REST describes a validation's failure.
type Detail struct {
	Resource string `json:"resource,omitempty"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
}

func (e *Refusal) Error() string { return e.Message }

func (d Detail) Refuse(status int, kind, format string, args ...any) error {
	d.Code, d.Message = cmp.Or(d.Code, "custom"), fmt.Sprintf(format, args...)
	return &Refusal{d, status, kind}
}

func (d Detail) Invalid(format string, args ...any) error {
	return d.Refuse(http.StatusUnprocessableEntity, "UNPROCESSABLE", format, args...)
}

func Refuse(status int, format string, args ...any) error {
	kinds := map[int]string{http.StatusNotFound: "NOT_FOUND", http.StatusForbidden: "FORBIDDEN"}
	return Detail{}.Refuse(status, cmp.Or(kinds[status], "UNPROCESSABLE"), format, args...)
}

func BadRequest(format string, args ...any) error {
	return Refuse(http.StatusBadRequest, format, args...)
}

func Forbidden(format string, args ...any) error {
	return Refuse(http.StatusForbidden, format, args...)
}

func NotFound(format string, args ...any) error { return Refuse(http.StatusNotFound, format, args...) }

func Unprocessable(format string, args ...any) error { return Detail{}.Invalid(format, args...) }

func NotImplemented(format string, args ...any) error {
	return Refuse(http.StatusNotImplemented, "The sandbox does not implement "+format+".", args...)
}

var (
	ErrNotFound          = NotFound("Not Found")
	ErrNotForApps        = Forbidden("Resource not accessible by integration")
	ErrNotForFineGrained = Forbidden("Resource not accessible by personal access token")
	ErrAnonymous         = Refuse(http.StatusUnauthorized, "Requires authentication")
)

func AsRefusal(err error) *Refusal {
	if known, ok := errors.AsType[*Refusal](err); ok {
		return known
	}
	return AsRefusal(Refuse(http.StatusInternalServerError, "The sandbox failed: %v", err))
}
