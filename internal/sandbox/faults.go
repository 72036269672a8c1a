package sandbox

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

type fault struct {
	Match      string `json:"match"`
	Status     int    `json:"status"`
	Count      int    `json:"count"`
	After      bool   `json:"after"`
	RetryAfter int    `json:"retryAfter"` // seconds
	Message    string `json:"message"`

	pattern *regexp.Regexp
}

type faultList struct {
	mu     sync.Mutex
	faults []*fault
}

func (l *faultList) add(body []byte) error {
	var f fault
	if err := decodeStrictly(body, &f); err != nil {
		return refusal(http.StatusBadRequest,
			`%v; send {"match":"REGEXP","status":502,"count":3}, or {} to clear.`, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if f == (fault{}) {
		l.faults = nil
		return nil
	}
	var err error
	if f.pattern, err = regexp.Compile(f.Match); err != nil {
		return refusal(http.StatusBadRequest, "match is no regular expression: %v.", err)
	}
	f.Status, f.Count = cmp.Or(f.Status, http.StatusBadGateway), cmp.Or(f.Count, 1)
	if f.Status < 200 || f.Status > 599 || f.Count < 0 || f.RetryAfter < 0 {
		return refusal(http.StatusBadRequest, "status must be from 200 to 599, and count and retryAfter not negative.")
	}
	l.faults = append(l.faults, &f)
	return nil
}

// take spends one use of the first fault that matches, if any does.
func (l *faultList) take(req *request) *fault {
	l.mu.Lock()
	defer l.mu.Unlock()
	f := find(l.faults, func(f *fault) bool {
		return f.pattern.MatchString(req.URL.Path) || req.graphQL != nil && f.pattern.MatchString(req.graphQL.Query)
	})
	if f != nil {
		if f.Count--; f.Count == 0 {
			l.faults = without(l.faults, f)
		}
	}
	return f
}

func (f *fault) reply() *reply {
	body := errorJSON{Message: http.StatusText(f.Status), DocumentationURL: restDocs, Status: strconv.Itoa(f.Status)}
	switch {
	case f.Message != "":
		body.Message = f.Message
	case f.Status == http.StatusUnauthorized:
		body.Message = "Bad credentials"
	case f.Status == http.StatusTooManyRequests || f.Status == http.StatusForbidden && f.RetryAfter > 0:
		body.Message = secondaryLimitMessage
	}
	if strings.Contains(body.Message, "secondary rate limit") {
		body.DocumentationURL = secondaryLimitDocs
	}
	if f.Status == http.StatusOK {
		body.Errors = []errorDetailJSON{{
			Code: "custom", Message: cmp.Or(f.Message, "Something went wrong while executing your query."),
		}}
	}
	answer := jsonReply(f.Status, body)
	if f.RetryAfter > 0 {
		answer.header.Set("Retry-After", strconv.Itoa(f.RetryAfter))
	}
	return answer
}
