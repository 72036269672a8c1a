package chaos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A lagging read is at most this old, by GitHub's clock.
const maxLag = 30 * time.Second

type answer struct {
	status int
	header http.Header
	body   []byte
	at     time.Time
}

// network stands between the machines and the sandbox, and does harm when it is armed.
type network struct {
	*run
	attempts, landed atomic.Int64 // of pushes
	pushing          sync.RWMutex // the owner holds it to keep the others' pushes waiting
	boarded          atomic.Bool  // a train was pushed
	oldestPull       atomic.Int64

	mu      sync.Mutex
	armed   map[string]int    // how many more requests each fault is to hit
	answers map[string]answer // the last to each read
}

func (n *network) arm(fault string, requests int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.armed[fault] = requests
}

// fires spends one use of a fault, if it is armed.
func (n *network) fires(fault string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.armed[fault] == 0 {
		return false
	}
	n.armed[fault]--
	n.fired.add(fault)
	return true
}

func (n *network) handlerFor(m *machine) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return // its sender was killed
		}
		a := n.answer(m, req, body)
		if a.status == 0 {
			panic(http.ErrAbortHandler) // which cuts the connection
		}
		maps.Copy(w.Header(), a.header)
		w.Header().Del("Content-Length")
		w.Header().Set("Date", n.now().Format(http.TimeFormat))
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body)
	}
}

func refusal(status int, message string, header http.Header) answer {
	header.Set("Content-Type", "application/json")
	return answer{status: status, header: header, body: []byte(`{"message":"` + message + `"}`)}
}

func (n *network) answer(m *machine, req *http.Request, body []byte) answer {
	_, token, isGit := req.BasicAuth()
	if !isGit {
		_, token, _ = strings.Cut(req.Header.Get("Authorization"), " ")
	}
	isQuery := req.URL.Path == "/graphql" && !bytes.Contains(body, []byte(`"mutation`))
	switch {
	case token != *m.token.Load():
		n.fired.add(expiredToken)
		return refusal(http.StatusUnauthorized, "Bad credentials", http.Header{"Www-Authenticate": {`Basic realm="GitHub"`}})
	case n.fires(serverError):
		return refusal(http.StatusBadGateway, "Bad Gateway", http.Header{})
	case !isGit && n.fires(secondaryLimit):
		return refusal(http.StatusForbidden, "You have exceeded a secondary rate limit.", http.Header{"Retry-After": {"1"}})
	}
	if strings.HasSuffix(req.URL.Path, "/git-receive-pack") && m.name != ownerName {
		n.pushing.RLock()
		defer n.pushing.RUnlock()
	}
	a := n.forward(m, req, body)
	n.witness(req, a)
	if strings.HasSuffix(req.URL.Path, "/info/refs") && strings.HasSuffix(req.URL.RawQuery, "receive-pack") {
		n.attempts.Add(1)
		m.triedAt.Store(time.Now().UnixNano())
	}
	switch {
	case strings.HasSuffix(req.URL.Path, "/git-receive-pack") && bytes.Contains(a.body, []byte("ok "+stateRef)):
		m.pushes.Add(1)
		m.triedAt.Store(0)
		n.landed.Add(1)
		n.lastPush.Store(new(time.Now()))
		if n.fires(lostAnswer) {
			return answer{}
		}
		m.answered.Add(1)
	case strings.HasSuffix(req.URL.Path, "/git-receive-pack") && bytes.Contains(a.body, []byte("ok refs/")),
		strings.HasSuffix(req.URL.Path, "/pulls") && a.status == http.StatusCreated,
		strings.HasSuffix(req.URL.Path, "/merge") && a.status == http.StatusOK:
		if n.fires(lostWork) {
			return answer{}
		}
	case a.status != http.StatusOK || isGit:
	case isQuery && n.fires(partialData):
		a.body = withAHole(a.body, n.intn)
	case isQuery || req.Method == http.MethodGet:
		return n.lag(req.URL.String()+string(body), a)
	}
	return a
}

// witness notes what GitHub has done on the way to the base.
func (n *network) witness(req *http.Request, a answer) {
	var made pull
	if _, err := fmt.Sscanf(req.URL.Path, "/repos/"+repo+"/pulls/%d/merge", &made.Number); err == nil && a.status == http.StatusOK {
		n.base.merged(made.Number)
	} else if strings.HasSuffix(req.URL.Path, "/pulls") && a.status == http.StatusCreated && json.Unmarshal(a.body, &made) == nil {
		n.oldestPull.CompareAndSwap(0, int64(made.Number))
	} else if bytes.Contains(a.body, []byte("ok refs/wake/train")) {
		n.boarded.Store(true)
	}
}

func (n *network) forward(m *machine, req *http.Request, body []byte) answer {
	out, _ := http.NewRequest(req.Method, n.github.URL()+req.URL.RequestURI(), bytes.NewReader(body)) // it was valid on arrival
	out.Header = req.Header.Clone()
	out.Header.Set("Authorization", "Bearer "+m.login)
	resp, err := n.client.Do(out)
	if err != nil {
		return answer{}
	}
	defer func() { _ = resp.Body.Close() }()
	a := answer{status: resp.StatusCode, header: resp.Header, at: n.now()}
	if a.body, err = io.ReadAll(resp.Body); err != nil {
		return answer{}
	}
	if link := a.header.Get("Link"); link != "" {
		a.header.Set("Link", strings.ReplaceAll(link, n.github.URL(), "http://"+req.Host))
	}
	return a
}

// lag may give an earlier answer to the same read, where that differs.
func (n *network) lag(read string, fresh answer) answer {
	n.mu.Lock()
	old, known := n.answers[read]
	if n.answers[read] = fresh; len(n.answers) > 500 {
		clear(n.answers)
	}
	n.mu.Unlock()
	if known && fresh.at.Sub(old.at) < maxLag && !bytes.Equal(old.body, fresh.body) && n.fires(laggingRead) {
		return old
	}
	return fresh
}

// withAHole makes one part of a GraphQL answer null and names it in an error, as GitHub does.
func withAHole(body []byte, intn func(int) int) []byte {
	var reply struct {
		Data   json.RawMessage `json:"data"`
		Errors []any           `json:"errors"`
	}
	_ = json.Unmarshal(body, &reply) // the sandbox wrote it
	var path []any
	var dig func(value json.RawMessage, depth int) json.RawMessage
	dig = func(value json.RawMessage, depth int) (holed json.RawMessage) {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		switch {
		case depth == 0:
		case json.Unmarshal(value, &object) == nil && len(object) > 0:
			key := slices.Sorted(maps.Keys(object))[intn(len(object))]
			path = append(path, key)
			object[key] = dig(object[key], depth-1)
			holed, _ = json.Marshal(object)
		case json.Unmarshal(value, &list) == nil && len(list) > 0:
			i := intn(len(list))
			path = append(path, i)
			list[i] = dig(list[i], depth-1)
			holed, _ = json.Marshal(list)
		}
		return holed
	}
	reply.Data = dig(reply.Data, 2+intn(4))
	reply.Errors = append(reply.Errors, struct {
		Type    string `json:"type"`
		Path    []any  `json:"path"`
		Message string `json:"message"`
	}{"SERVICE_UNAVAILABLE", path, "A part of the query could not be answered."})
	body, _ = json.Marshal(reply)
	return body
}
