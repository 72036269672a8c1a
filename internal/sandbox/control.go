package sandbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"regexp"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// control answers the routes that GitHub does not have.
func (s *Server) control(req *wire.Request, name string) any {
	req.Begin()
	defer req.End()
	var err error
	switch req.Method + " " + name {
	case "POST advance":
		err = s.advanceAsAsked(req.Payload)
	case "POST fault":
		err = s.addFault(req.Payload)
	case "POST log":
		err = setJobLog(req)
	case "POST token":
		return s.mintToken(req)
	default:
		err = hub.NotFound(
			"The sandbox's own routes are POST /_sandbox/advance, /_sandbox/fault, /_sandbox/log and /_sandbox/token.")
	}
	return wire.ErrorOr(err, wire.Fields{"now": req.Now()})
}

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) advanceAsAsked(body []byte) error {
	var asked struct{ By string }
	err := decodeStrictly(body, &asked)
	by, parseErr := time.ParseDuration(asked.By)
	if err != nil || parseErr != nil || by < 0 {
		return hub.BadRequest(`Send a duration that is not negative, in h, m or s: {"by":"3h"}.`)
	}
	s.Advance(by)
	return nil
}

// setJobLog makes a check run a job of Actions.
func setJobLog(req *wire.Request) error {
	var asked struct {
		Job  int64
		Text string
	}
	err := decodeStrictly(req.Payload, &asked)
	for _, repo := range req.Repos {
		if job := repo.CheckRun(asked.Job); err == nil && job != nil {
			job.Log = &asked.Text
			return nil
		}
	}
	return hub.BadRequest(`Send the id of a check run and its log: {"job":123,"text":"…"}.`)
}

const (
	installationPrefix    = "ghs_"
	installationTokenLife = time.Hour
)

// installationToken is one that an App has asked for. Every other token is a login.
type installationToken struct {
	app     *hub.Account
	expires time.Time
}

// mintToken stands for GitHub's exchange of an App's key for a token.
func (s *Server) mintToken(req *wire.Request) any {
	var asked struct{ App string }
	err := decodeStrictly(req.Payload, &asked)
	app := req.Accounts[worldfile.AccountKey(asked.App)]
	if err != nil || app == nil || !app.Bot {
		return hub.BadRequest(`Name a bot among the world's users: {"app":"my-app"}.`)
	}
	token, expires := installationPrefix+rand.Text(), req.At.Add(installationTokenLife)
	s.tokens[token] = installationToken{app, expires}
	return wire.JSON(http.StatusCreated, wire.Fields{"token": token, "expires_at": expires})
}

type fault struct {
	Match      string `json:"match"`
	Status     int    `json:"status"`
	Count      int    `json:"count"`
	After      bool   `json:"after"`
	RetryAfter int    `json:"retryAfter"` // seconds
	Message    string `json:"message"`
	// Empty names a GraphQL connection that then has nothing, with no error, but for the first Spare of an answer.
	Empty string `json:"empty"`
	Spare int    `json:"spare"`

	pattern *regexp.Regexp
}

func (s *Server) addFault(body []byte) error {
	var f fault
	if err := decodeStrictly(body, &f); err != nil {
		return hub.BadRequest(`%v; send {"match":"REGEXP","status":502,"count":3}, or {} to clear.`, err)
	}
	if f == (fault{}) {
		s.faults = nil
		return nil
	}
	var err error
	if f.pattern, err = regexp.Compile(f.Match); err != nil {
		return hub.BadRequest("match is no regular expression: %v.", err)
	}
	f.Status, f.Count = cmp.Or(f.Status, http.StatusBadGateway), cmp.Or(f.Count, 1)
	if f.Status < 200 || f.Status > 599 || f.Count < 0 || f.RetryAfter < 0 {
		return hub.BadRequest("status must be from 200 to 599, and count and retryAfter not negative.")
	}
	lists.Add(&s.faults, &f)
	return nil
}

// takeFault spends one use of the first fault that matches, if any does.
func (s *Server) takeFault(req *wire.Request) *fault {
	req.Begin()
	defer req.End()
	f := lists.Find(s.faults, func(f *fault) bool {
		return f.pattern.MatchString(req.URL.Path) || req.GraphQL != nil && f.pattern.MatchString(req.GraphQL.Query)
	})
	if f != nil {
		if f.Count--; f.Count == 0 {
			lists.Remove(&s.faults, f)
		}
	}
	return f
}

func (f *fault) reply() *wire.Reply {
	message := http.StatusText(f.Status)
	var details []hub.Detail
	switch {
	case f.Status == http.StatusOK:
		details = []hub.Detail{
			{Code: "custom", Message: cmp.Or(f.Message, "Something went wrong while executing your query.")},
		}
	case f.Status == http.StatusUnauthorized:
		message = "Bad credentials"
	case f.Status == http.StatusTooManyRequests || f.Status == http.StatusForbidden && f.RetryAfter > 0:
		message = wire.SecondaryLimitMessage
	}
	answer := wire.Error(f.Status, cmp.Or(f.Message, message), details...)
	if f.RetryAfter > 0 {
		answer.With("Retry-After", f.RetryAfter)
	}
	return answer
}
