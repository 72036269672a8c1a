package ghsource

import (
	"net/http"
	"testing"
	"time"
)

func TestTheClockIsGitHubs(t *testing.T) {
	h := serve(t, "")
	c := h.client("owner")
	h.Advance(72 * time.Hour)
	_, err := c.Home(t.Context())
	check(t, err)
	equal(t, "ahead of this machine by", time.Until(c.Now()).Round(time.Hour), 72*time.Hour)
}

func TestTheClockFollowsACorrectionButNoJitter(t *testing.T) {
	var c clock
	observe := func(skew time.Duration) time.Time {
		now := time.Now()
		c.observe(http.Header{"Date": {now.Add(skew).UTC().Format(http.TimeFormat)}}, now, now)
		return c.now()
	}
	first := observe(-5 * time.Hour)
	equal(t, "behind this machine by", time.Since(first).Round(time.Hour), 5*time.Hour)
	equal(t, "ran backwards for a slow server", observe(-5*time.Hour-10*time.Second).Before(first), false)
	c.observe(http.Header{}, time.Now(), time.Now())
	equal(t, "after an answer without a date", time.Since(c.now()).Round(time.Hour), 5*time.Hour)
	equal(t, "after a correction", time.Since(observe(-9*time.Hour)).Round(time.Hour), 9*time.Hour)
}

func TestCatchUpCoversRoundingOnly(t *testing.T) {
	c := &Client{clock: &clock{synced: true}}
	near, far := c.Now().Add(1900*time.Millisecond), c.Now().Add(time.Hour)
	c.CatchUp(near)
	c.CatchUp(far)
	if now := c.Now(); now.Before(near) || !now.Before(far) {
		t.Errorf("the clock shows %s, want it past %s and before %s", now, near, far)
	}
}
