package sandbox

import (
	"encoding/json"
	"io"
	"maps"
	"sync"

	"example.com/gh-wake/internal/sandbox/wire"
)

type logLine struct {
	Method    string          `json:"method"`
	Path      string          `json:"path"`
	Status    int             `json:"status"`
	Query     string          `json:"query"`
	Variables map[string]any  `json:"variables"`
	Points    int             `json:"points"`
	Login     string          `json:"login,omitempty"`
	Params    string          `json:"params,omitempty"`
	Body      json.RawMessage `json:"body,omitempty"`
}

type requestLog struct {
	mu  sync.Mutex
	out io.Writer
	err error
}

func (l *requestLog) write(req *wire.Request, answer *wire.Reply) {
	if l.out == nil {
		return
	}
	line := logLine{
		Method: req.Method, Path: req.URL.Path, Status: answer.Status, Points: req.Points, Params: req.URL.RawQuery,
		Variables: map[string]any{},
	}
	if req.Actor != nil {
		line.Login = req.Actor.RESTLogin()
	}
	if req.GraphQL != nil {
		line.Query = req.GraphQL.Query
		maps.Copy(line.Variables, req.GraphQL.Variables)
	} else if json.Valid(req.Payload) {
		line.Body = req.Payload
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.err = json.NewEncoder(l.out).Encode(line)
	}
}

func (l *requestLog) failure() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}
