package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/times"
)

// scriptSpan is the least that a script is given, however lately a person has looked.
const scriptSpan = 12 * time.Hour

// reportSpan says where a report begins. Only a person's look at the default span is remembered, so that no script
// and no agent can make them miss something.
type reportSpan struct {
	since time.Duration // zero if it goes by the looks
	file  string
	looks night.Looks
	json  bool
	agent bool
}

func (a *app) reportSpan(since string) (span reportSpan, err error) {
	if a.given("since") {
		if span.since, err = times.ParseDuration(since); err != nil {
			return span, fmt.Errorf("--since: %w", err)
		}
	}
	as, err := a.declared()
	span.json, span.agent = a.format.wanted(), as != ""
	span.file = filepath.Join(a.Engine.Folder(a.Engine.Dirs.State, a.Engine.Site.Repo), "looks.json")
	if data, _ := os.ReadFile(span.file); json.Unmarshal(data, &span.looks) != nil {
		span.looks = night.Looks{} // as if they had never looked
	}
	return span, err
}

func (s reportSpan) from(now time.Time) time.Time {
	switch {
	case s.since > 0:
		return now.Add(-s.since)
	case s.json:
		return times.Earliest(s.looks.At(now).From, now.Add(-scriptSpan))
	}
	return s.looks.At(now).From
}

func (s reportSpan) remember(now time.Time) error {
	if s.since > 0 || s.json || s.agent {
		return nil
	}
	data, err := json.Marshal(s.looks.At(now))
	if err != nil {
		return err
	}
	return atomicfile.Write(s.file, data)
}
