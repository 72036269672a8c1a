package sandbox

import (
	"cmp"
	"net/http"
	"regexp"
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

func (s *Server) addFault(body []byte) error {
	var f fault
	if err := decodeStrictly(body, &f); err != nil {
		return badRequest(`%v; send {"match":"REGEXP","status":502,"count":3}, or {} to clear.`, err)
	}
	if f == (fault{}) {
		s.faults = nil
		return nil
	}
	var err error
	if f.pattern, err = regexp.Compile(f.Match); err != nil {
		return badRequest("match is no regular expression: %v.", err)
	}
	f.Status, f.Count = cmp.Or(f.Status, http.StatusBadGateway), cmp.Or(f.Count, 1)
	if f.Status < 200 || f.Status > 599 || f.Count < 0 || f.RetryAfter < 0 {
		return badRequest("status must be from 200 to 599, and count and retryAfter not negative.")
	}
	add(&s.faults, &f)
	return nil
}

// takeFault spends one use of the first fault that matches, if any does.
func (s *Server) takeFault(req *request) *fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := find(s.faults, func(f *fault) bool {
		return f.pattern.MatchString(req.URL.Path) || req.graphQL != nil && f.pattern.MatchString(req.graphQL.Query)
	})
	if f != nil {
		if f.Count--; f.Count == 0 {
			remove(&s.faults, f)
		}
	}
	return f
}

func (f *fault) reply() *reply {
	message := http.StatusText(f.Status)
	var details []errorDetail
	switch {
	case f.Status == http.StatusOK:
		details = []errorDetail{
			{Code: "custom", Message: cmp.Or(f.Message, "Something went wrong while executing your query.")},
		}
	case f.Status == http.StatusUnauthorized:
		message = "Bad credentials"
	case f.Status == http.StatusTooManyRequests || f.Status == http.StatusForbidden && f.RetryAfter > 0:
		message = secondaryLimitMessage
	}
	answer := errorJSON(f.Status, cmp.Or(f.Message, message), details...)
	if f.RetryAfter > 0 {
		answer.with("Retry-After", f.RetryAfter)
	}
	return answer
}
