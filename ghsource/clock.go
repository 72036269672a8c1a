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

// Two processes' copies of a clock that shows whole seconds differ by less than this.
const maxDisagreement = 2 * time.Second

// CatchUp moves the clock on to a time that another process has already seen,
// so that what is read from now on counts as later than what that one stored.
// A time that is too far ahead for rounding to explain is ignored.
func (c *Client) CatchUp(seen time.Time) {
	if behind := seen.Sub(c.Now()); behind > 0 && behind <= maxDisagreement {
		c.clock.mu.Lock()
		defer c.clock.mu.Unlock()
		c.clock.offset, c.clock.last = c.clock.offset+behind, seen
	}
}
