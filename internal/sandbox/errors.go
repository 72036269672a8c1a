package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// apiError is a refusal, which REST and GraphQL each put in their own shape.
type apiError struct {
	errorDetail
	status int
	kind   string // GraphQL's error type
}

// errorDetail is how REST describes a validation's failure.
type errorDetail struct {
	Resource string `json:"resource,omitempty"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func (d errorDetail) refuse(status int, kind, format string, args ...any) error {
	d.Code, d.Message = cmp.Or(d.Code, "custom"), fmt.Sprintf(format, args...)
	return &apiError{d, status, kind}
}

func (d errorDetail) invalid(format string, args ...any) error {
	return d.refuse(http.StatusUnprocessableEntity, "UNPROCESSABLE", format, args...)
}

func refusal(status int, format string, args ...any) error {
	kinds := map[int]string{http.StatusNotFound: "NOT_FOUND", http.StatusForbidden: "FORBIDDEN"}
	return errorDetail{}.refuse(status, cmp.Or(kinds[status], "UNPROCESSABLE"), format, args...)
}

// queryRefusal is one that only GraphQL gives.
func queryRefusal(kind, format string, args ...any) error {
	return errorDetail{}.refuse(http.StatusOK, kind, format, args...)
}

func badRequest(format string, args ...any) error {
	return refusal(http.StatusBadRequest, format, args...)
}
func forbidden(format string, args ...any) error {
	return refusal(http.StatusForbidden, format, args...)
}
func notFound(format string, args ...any) error { return refusal(http.StatusNotFound, format, args...) }

func unprocessable(format string, args ...any) error { return errorDetail{}.invalid(format, args...) }

func notImplemented(format string, args ...any) error {
	return refusal(http.StatusNotImplemented, "The sandbox does not implement "+format+".", args...)
}

var (
	errNotFound   = notFound("Not Found")
	errNotForApps = forbidden("Resource not accessible by integration")
	errAnonymous  = refusal(http.StatusUnauthorized, "Requires authentication")
)

// errorOr is for handlers and resolvers, which answer with either.
func errorOr(err error, value any) any {
	if err != nil {
		return err
	}
	return value
}

func asAPIError(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	return asAPIError(refusal(http.StatusInternalServerError, "The sandbox failed: %v", err))
}

func errorReply(err error) *reply {
	e := asAPIError(err)
	if e.status == http.StatusUnprocessableEntity {
		return errorJSON(e.status, "Validation Failed", e.errorDetail)
	}
	return errorJSON(e.status, e.Message)
}

func errorJSON(status int, message string, details ...errorDetail) *reply {
	docs := "https://docs.github.com/rest"
	if strings.Contains(message, "secondary rate limit") {
		docs += "/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"
	}
	body := fields{"message": message, "documentation_url": docs, "status": strconv.Itoa(status)}
	if details != nil {
		body["errors"] = details
	}
	return jsonReply(status, body)
}

// parameters keep the first mistake among those of a request, so that reading one needs no check.
// The request fails when its answer is ready, so they serve only where nothing is changed.
type parameters struct{ mistake error }

func (p *parameters) reject(err error) { p.mistake = cmp.Or(p.mistake, err) }

func (p *parameters) parseSince(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		p.reject(unprocessable("The since parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ"))
	}
	return t
}
