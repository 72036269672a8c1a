package sandbox

import (
	"bytes"
	"encoding/json"
	"time"
)

// control answers the routes that GitHub does not have, as a handler does.
func (s *Server) control(req *request, name string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	switch req.Method + " " + name {
	case "POST advance":
		err = s.advanceAsAsked(req.body)
	case "POST fault":
		err = s.addFault(req.body)
	case "POST log":
		err = s.setJobLog(req.body)
	case "POST token":
		return s.mintToken(req.body)
	default:
		err = notFound(
			"The sandbox's own routes are POST /_sandbox/advance, /_sandbox/fault, /_sandbox/log and /_sandbox/token.")
	}
	return errorOr(err, fields{"now": s.now()})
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
		return badRequest(`Send a duration that is not negative, in h, m or s: {"by":"3h"}.`)
	}
	s.Advance(by)
	return nil
}

// setJobLog makes a check run a job of Actions.
func (s *Server) setJobLog(body []byte) error {
	var asked struct {
		Job  int64
		Text string
	}
	err := decodeStrictly(body, &asked)
	for _, repo := range s.repos {
		if job := repo.checkRun(asked.Job); err == nil && job != nil {
			job.log = &asked.Text
			return nil
		}
	}
	return badRequest(`Send the id of a check run and its log: {"job":123,"text":"…"}.`)
}
