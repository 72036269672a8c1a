package cli

import (
	"context"
	"errors"
	"testing"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
)

// meteredEngine counts the calls that cost quota.
type meteredEngine struct {
	watchedEngine
	now  time.Time
	head string
	err  error
	feedCosts
}

type feedCosts struct{ probes, forgets, reads int }

func (e *meteredEngine) Now() time.Time                       { return e.now }
func (e *meteredEngine) Head(context.Context) (string, error) { return e.head, nil }
func (e *meteredEngine) Forget()                              { e.forgets++ }

func (e *meteredEngine) Probe(context.Context) (ghsource.Fingerprint, error) {
	e.probes++
	return ghsource.Fingerprint{}, nil
}

func (e *meteredEngine) Preview(context.Context, ...wake.Command) (engine.Result, error) {
	e.reads++
	return engine.Result{Head: e.head, Plan: wake.Plan{Reports: []wake.Report{&explain.OverviewReport{}}}}, e.err
}

func TestWatchFeedSparesTheQuota(t *testing.T) {
	for _, test := range []struct {
		name   string
		head   string
		err    error
		afresh bool
		polls  int // 5s apart
		want   feedCosts
	}{
		{name: "a quiet minute costs one probe", polls: 12, want: feedCosts{probes: 1}},
		{name: "ten quiet minutes cost two reads", polls: 120, want: feedCosts{probes: 10, reads: 2}},
		{name: "a commit is read once", head: "moved", polls: 5, want: feedCosts{reads: 1}},
		{name: "a key reads everything", afresh: true, polls: 1, want: feedCosts{forgets: 1, reads: 1}},
		{name: "a failed read rests, and stays an error", head: "moved", err: errors.New("down"), polls: 11, want: feedCosts{reads: 2}},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := &meteredEngine{now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
			feed := &watchFeed{engine: e}
			if frame, err := feed.Poll(t.Context(), false); frame == nil {
				t.Fatalf("the first poll has no frame: %v", err)
			}
			e.feedCosts, e.head, e.err = feedCosts{}, test.head, test.err
			for range test.polls {
				e.now = e.now.Add(5 * time.Second)
				if _, err := feed.Poll(t.Context(), test.afresh); !errors.Is(err, test.err) {
					t.Fatalf("got the error %v, want %v", err, test.err)
				}
			}
			if e.feedCosts != test.want {
				t.Errorf("it cost %+v, want %+v", e.feedCosts, test.want)
			}
		})
	}
}
