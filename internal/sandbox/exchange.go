package sandbox

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"sync"
)

// request is an HTTP request that has been read in full.
type request struct {
	*http.Request
	body    []byte
	sender  *account        // nil when anonymous
	graphQL *graphQLRequest // nil unless it is one
	points  int             // GraphQL points charged
}

func (r *request) read() error {
	var source io.Reader = r.Body
	var err error
	if r.Header.Get("Content-Encoding") == "gzip" {
		source, err = gzip.NewReader(source)
	}
	if err == nil {
		r.body, err = io.ReadAll(source)
	}
	if err != nil {
		return badRequest("The request's body is unreadable: %v", err)
	}
	if r.URL.Path == "/graphql" && r.Method == http.MethodPost {
		r.graphQL = &graphQLRequest{}
		return r.decode(r.graphQL)
	}
	return nil
}

// decode reads the body as JSON. An empty body leaves into as it is.
func (r *request) decode(into any) error {
	if len(bytes.TrimSpace(r.body)) == 0 {
		return nil
	}
	if !json.Valid(r.body) {
		return badRequest("Problems parsing JSON")
	}
	if err := json.Unmarshal(r.body, into); err != nil {
		return unprocessable("Invalid request: %v", err)
	}
	return nil
}

// reply is an answer that has not been sent, so that a fault can replace it.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func newReply(status int, contentType string, body []byte) *reply {
	return (&reply{status, http.Header{}, body}).with("Content-Type", contentType)
}

// with sets a header, unless its value is empty.
func (r *reply) with(header string, value any) *reply {
	if value != "" {
		r.header.Set(header, fmt.Sprint(value))
	}
	return r
}

func jsonReply(status int, value any) *reply {
	body, err := json.Marshal(value)
	if err != nil {
		return errorReply(err)
	}
	return newReply(status, "application/json; charset=utf-8", body)
}

func textReply(status int, text string) *reply {
	return newReply(status, "text/plain; charset=utf-8", []byte(text))
}

func noContent() *reply          { return newReply(http.StatusNoContent, "", nil) }
func redirect(url string) *reply { return newReply(http.StatusFound, "", nil).with("Location", url) }

// fields are the members of an object, in REST's JSON and in GraphQL. They are not the client's structs,
// so that a name which it misspells is not misspelt here too.
type fields map[string]any

func (f fields) with(more fields) fields {
	maps.Copy(f, more)
	return f
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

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

func (l *requestLog) write(req *request, answer *reply) {
	if l.out == nil {
		return
	}
	line := logLine{
		Method: req.Method, Path: req.URL.Path, Status: answer.status, Points: req.points, Params: req.URL.RawQuery,
		Variables: map[string]any{},
	}
	if req.sender != nil {
		line.Login = req.sender.restLogin()
	}
	if req.graphQL != nil {
		line.Query = req.graphQL.Query
		maps.Copy(line.Variables, req.graphQL.Variables)
	} else if json.Valid(req.body) {
		line.Body = req.body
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
