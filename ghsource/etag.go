package ghsource

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	maxAnswerBytes = 64 << 20
	maxCacheBytes  = 8 << 20
)

// etagCache makes every GET conditional, since a 304 costs no quota. It also
// reads each answer whole, so that a broken connection counts as a failed attempt.
type etagCache struct {
	clock *clock

	mu      sync.Mutex
	answers map[string]cachedAnswer
	size    int
}

type cachedAnswer struct {
	etag, link string
	body       []byte
}

// fetch returns an answer and, apart from it, its body. It adds a header to the request.
func (c *etagCache) fetch(req *http.Request) (*http.Response, []byte, error) {
	key := req.URL.String()
	c.mu.Lock()
	cached, known := c.answers[key]
	c.mu.Unlock()
	if known = known && req.Method == http.MethodGet; known {
		req.Header.Set("If-None-Match", cached.etag)
	}
	sent := time.Now()
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	c.clock.observe(resp.Header, sent, time.Now())
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes+1))
	_ = resp.Body.Close()
	switch {
	case err != nil:
	case len(body) > maxAnswerBytes:
		err = fmt.Errorf("the answer is larger than %d MB", maxAnswerBytes>>20)
	case known && resp.StatusCode == http.StatusNotModified:
		resp.StatusCode, body = http.StatusOK, cached.body
		resp.Header.Set("Link", cached.link)
	case req.Method == http.MethodGet && resp.StatusCode == http.StatusOK && resp.Header.Get("ETag") != "":
		c.store(key, cachedAnswer{resp.Header.Get("ETag"), strings.Join(resp.Header.Values("Link"), ", "), body})
	}
	return resp, body, err
}

func (c *etagCache) store(key string, answer cachedAnswer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size += len(answer.body) - len(c.answers[key].body)
	if c.size > maxCacheBytes {
		clear(c.answers) // what is polled comes back at once
		c.size = len(answer.body)
	}
	c.answers[key] = answer
}
