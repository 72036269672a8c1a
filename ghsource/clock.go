package ghsource

import (
	"net/http"
	"sync"
	"time"
)

// clock follows GitHub's Date header, so that a laptop's wrong time harms nobody.
type clock struct {
	mu     sync.Mutex
	offset time.Duration
	synced bool
	last   time.Time
}

// now never runs backwards once GitHub has answered.
func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	// UTC drops the monotonic reading, which stands still while a laptop sleeps.
	now := time.Now().UTC().Add(c.offset).Truncate(time.Millisecond)
	if c.synced {
		if now.Before(c.last) && c.last.Sub(now) < time.Minute {
			now = c.last
		}
		c.last = now
	}
	return now
}

// observe moves the offset as little as makes it agree with an answer. The
// header has whole seconds, and was written between sent and received.
func (c *clock) observe(header http.Header, sent, received time.Time) {
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.synced = true
	c.offset = min(max(c.offset, date.Sub(received)), date.Add(time.Second).Sub(sent))
}
