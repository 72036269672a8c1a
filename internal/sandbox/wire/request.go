// Package wire is what the sandbox's APIs share of HTTP: a request, its reply, rate limits and signed addresses.
package wire

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
)

// MaxPageSize is the most that one page of a list holds, in both APIs.
const MaxPageSize = 100

// Site is what one request leaves for the next, besides its changes to the hub. The hub's lock guards it.
type Site struct {
	NoLimits  bool
	windows   map[windowKey]*Window
	addresses map[string]signedAddress // by path
}

func NewSite(noLimits bool) *Site {
	return &Site{noLimits, map[windowKey]*Window{}, map[string]signedAddress{}}
}

// Request is an HTTP request that has been read in full, as an act of its sender.
type Request struct {
	*http.Request
	*Site
	hub.Act

	Payload []byte
	GraphQL *GraphQLRequest // nil unless it is one
	Points  int             // GraphQL points charged
	Empty   string          // the connection that a fault empties
	Spare   int             // how often it is left alone first
}

func (r *Request) Read() error {
	var source io.Reader = r.Body
	var err error
	if r.Header.Get("Content-Encoding") == "gzip" {
		source, err = gzip.NewReader(source)
	}
	if err == nil {
		r.Payload, err = io.ReadAll(source)
	}
	if err != nil {
		return hub.BadRequest("The request's body is unreadable: %v", err)
	}
	if r.URL.Path == "/graphql" && r.Method == http.MethodPost {
		r.GraphQL = &GraphQLRequest{}
		return r.Decode(r.GraphQL)
	}
	return nil
}

// Decode reads the body as JSON. An empty body leaves into as it is.
func (r *Request) Decode(into any) error {
	if len(bytes.TrimSpace(r.Payload)) == 0 {
		return nil
	}
	if !json.Valid(r.Payload) {
		return hub.BadRequest("Problems parsing JSON")
	}
	if err := json.Unmarshal(r.Payload, into); err != nil {
		return hub.Unprocessable("Invalid request: %v", err)
	}
	return nil
}

type GraphQLRequest struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

// Parameters keep the first mistake among those of a request, so that reading one needs no check.
// The request fails when its answer is ready, so they serve only where nothing is changed.
type Parameters struct{ Mistake error }

func (p *Parameters) Reject(err error) { p.Mistake = cmp.Or(p.Mistake, err) }

func (p *Parameters) ParseSince(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		p.Reject(hub.Unprocessable("The since parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ"))
	}
	return t
}

// StoragePath stands for the other hosts to which GitHub sends a client for logs
// and large files. There the address is the permission.
const StoragePath = "/_storage/"

type signedAddress struct {
	method  string
	expires time.Time
	serve   func(*Request) *Reply
}

// Sign makes an address below StoragePath, which serves one method for a while.
func (r *Request) Sign(method string, life time.Duration, serve func(*Request) *Reply) (url string) {
	path := StoragePath + rand.Text()
	maps.DeleteFunc(r.addresses, func(_ string, old signedAddress) bool { return r.At.After(old.expires) })
	r.addresses[path] = signedAddress{method, r.At.Add(life), serve}
	return r.BaseURL + path
}

func ServeStorage(req *Request) *Reply {
	req.Begin()
	defer req.End()
	address, ok := req.addresses[req.URL.Path]
	if !ok || address.method != req.Method || req.At.After(address.expires) {
		return Text(http.StatusForbidden, "The signature is wrong or has expired.")
	}
	return address.serve(req)
}
