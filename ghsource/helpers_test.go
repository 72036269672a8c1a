package ghsource

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const app model.Repo = "acme/app"

const team = `"users": [{"login":"owner","role":"admin"}, {"login":"ada-bot","role":"write"}, {"login":"keeper","role":"maintain"},
	{"login":"triager","role":"triage"}, {"login":"github-actions","role":"write","bot":true,"noProjects":true},
	{"login":"narrow","role":"write","bot":true,"noActions":true}, {"login":"fine","role":"write","noChecks":true},
	{"login":"waker","role":"write","bot":true}, {"login":"copilot-swe-agent","role":"write","bot":true}]`

func ref(number int) model.Ref { return model.Ref{Repo: app, Number: number} }

// request is a line of the sandbox's log.
type request struct {
	Path, Query, Login string
	Status, Points     int
	Variables          map[string]any
}

// hub is a sandbox behind a front that can give the answers that it lacks.
type hub struct {
	*sandbox.Server
	t     *testing.T
	front string

	mu        sync.Mutex
	requests  []request
	overrides map[string]http.HandlerFunc // by a part of the path or body
	waits     []time.Duration
	notices   []string
}

// serve starts a world, given as the JSON keys that follow the team's.
func serve(t *testing.T, world string) *hub { return serveChecked(t, world, "") }

func serveChecked(t *testing.T, keys, schema string) *hub {
	t.Helper()
	t.Parallel()
	world, err := sandbox.ParseWorld([]byte("{" + strings.TrimSuffix(team+","+keys, ",") + "}"))
	check(t, err)
	h := &hub{t: t, overrides: map[string]http.HandlerFunc{}}
	h.Server, err = sandbox.Start(sandbox.Options{World: world, Log: h, Schema: schema})
	check(t, err)
	target, err := url.Parse(h.URL())
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		h.handlerFor(r.URL.Path+string(body), proxy).ServeHTTP(w, r)
	}))
	h.front = front.URL
	t.Cleanup(func() {
		front.Close()
		check(t, h.Close())
	})
	return h
}

func (h *hub) handlerFor(text string, fallback http.Handler) http.Handler {
	h.mu.Lock()
	defer h.mu.Unlock()
	for part, handler := range h.overrides {
		if strings.Contains(text, part) {
			return handler
		}
	}
	return fallback
}

func (h *hub) Write(line []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var logged request
	err := json.Unmarshal(line, &logged)
	h.requests = append(h.requests, logged)
	return len(line), err
}

// sent returns the requests whose path or query holds part, and empties the log.
func (h *hub) sent(part string) (matching []request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.requests {
		if strings.Contains(r.Path+r.Query, part) {
			matching = append(matching, r)
		}
	}
	h.requests = nil
	return matching
}

func (h *hub) override(part string, handler http.HandlerFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.overrides[part] = handler
}

// answer gives a fixed 200, with headers as names and values, to requests that hold part.
func (h *hub) answer(part, body string, headers ...string) {
	h.override(part, func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		_, _ = io.WriteString(w, body)
	})
}

// client acts as a login. Where it would sleep, the sandbox's clock moves.
func (h *hub) client(login string) *Client { return h.clientWith(Options{Token: StaticToken(login)}) }

func (h *hub) clientWith(opts Options) *Client {
	opts.Site, opts.StateBranch = Site{Repo: cmp.Or(opts.Site.Repo, app), Host: opts.Site.Host, Server: h.URL(), REST: h.front, GraphQL: h.front + "/graphql"}, "wake-state"
	opts.Notify = func(message string) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.notices = append(h.notices, message)
	}
	c, err := New(opts)
	check(h.t, err)
	c.sleep = func(_ context.Context, span time.Duration) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.waits = append(h.waits, span)
		h.Advance(span)
		return nil
	}
	return c
}

// do sends a person's request straight to the sandbox, and decodes its answer.
func (h *hub) do(login, route, body string) (answer map[string]any) {
	h.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(h.t.Context(), method, h.URL()+strings.Replace(path, "R/", "/repos/acme/app/", 1), strings.NewReader(body))
	check(h.t, err)
	req.Header.Set("Authorization", "token "+login)
	resp, err := http.DefaultClient.Do(req)
	check(h.t, err)
	check(h.t, json.NewDecoder(resp.Body).Decode(&answer))
	check(h.t, resp.Body.Close())
	if resp.StatusCode >= 300 || answer["errors"] != nil {
		h.t.Fatalf("%s: %d %v", route, resp.StatusCode, answer)
	}
	return answer
}

func (h *hub) fault(spec string) { h.do("owner", "POST /_sandbox/fault", spec) }

func (h *hub) backlog(c *Client, config model.BacklogConfig) (model.Backlog, error) {
	home, err := c.Home(h.t.Context())
	check(h.t, err)
	return c.Backlog(h.t.Context(), home, config)
}

func (h *hub) board(c *Client) model.Backlog {
	h.t.Helper()
	backlog, err := h.backlog(c, model.DefaultConfig().Backlog)
	check(h.t, err)
	return backlog
}

func fill(t *testing.T, c *Client, needs model.Needs) *model.Snapshot {
	snapshot := model.NewSnapshot(model.Home{Repo: app})
	c.Fill(t.Context(), snapshot, needs, model.DefaultConfig())
	return snapshot
}

func known[T any](t *testing.T, fact model.Fact[T]) T {
	t.Helper()
	value, ok := fact.Get()
	if !ok {
		t.Fatalf("the fact is unknown: %+v", fact)
	}
	return value
}

func isKnown[T any](fact model.Fact[T]) bool { _, ok := fact.Get(); return ok }

func numbers(cards []model.Card) (list []int) {
	for _, card := range cards {
		list = append(list, card.Item.Number)
	}
	return list
}

// repeated fills a JSON template with the numbers from 1 to n.
func repeated(n int, template string) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = fmt.Sprintf(template, i+1)
	}
	return strings.Join(entries, ",")
}

func boardOf(n int) string {
	return `"issues": [` + repeated(n, `{"number":%d}`) + `], "projects": [{"title":"v1", "items": [` + repeated(n, `{"number":%d}`) + `]}]`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func fails(t *testing.T, err error, kind fault.Kind, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", words)
	}
	equal(t, "the fault of "+err.Error(), fault.Of(err), kind)
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}
