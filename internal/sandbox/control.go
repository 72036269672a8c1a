package sandbox

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"
)

// serveControl answers the routes that GitHub does not have.
func (s *Server) serveControl(req *request, name string) *reply {
	var err error
	switch req.Method + " " + name {
	case "POST advance":
		err = s.advanceAsAsked(req.body)
	case "POST fault":
		err = s.faults.add(req.body)
	case "POST log":
		err = s.setJobLog(req.body)
	case "POST token":
		return s.mintToken(req.body)
	default:
		err = notFound(
			"The sandbox's own routes are POST /_sandbox/advance, /_sandbox/fault, /_sandbox/log and /_sandbox/token.")
	}
	if err != nil {
		return errorReply(err)
	}
	return jsonReply(http.StatusOK, struct {
		Now time.Time `json:"now"`
	}{s.clock.now()})
}

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) advanceAsAsked(body []byte) error {
	var asked struct {
		By string `json:"by"`
	}
	err := decodeStrictly(body, &asked)
	by, parseErr := time.ParseDuration(asked.By)
	if err != nil || parseErr != nil || by < 0 {
		return refusal(http.StatusBadRequest, `Send a duration that is not negative, in h, m or s: {"by":"3h"}.`)
	}
	s.Advance(by)
	return nil
}
