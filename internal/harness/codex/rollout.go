package codex

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/hostile"
)

// rollout is what Codex's own record of a thread says of its last turn. The
// context's size and a limit's reset time are nowhere else.
type rollout struct {
	progress
	turn          string
	over, aborted bool
}

type rolloutEvent struct {
	Type    string `json:"type"`
	Turn    string `json:"turn_id"`
	Message string `json:"last_agent_message"`
	Info    *struct {
		Total  tokenUsage `json:"total_token_usage"`
		Last   tokenUsage `json:"last_token_usage"`
		Window int64      `json:"model_context_window"`
	} `json:"info"`
	Limits struct{ Primary, Secondary usageWindow } `json:"rate_limits"`
	Error  turnError                                `json:"error"`
}

// A turn can fill its own folder, so the search for a rollout ends after this many names.
const maxNames = 100_000

// rolloutOf returns the end of a thread's rollout. A confined turn can have put anything in its folder.
func rolloutOf(env []string, thread harness.SessionID) []byte {
	home := cmp.Or(harness.Lookup(env, "HOME"), harness.Lookup(env, "USERPROFILE"))
	dir := cmp.Or(harness.Lookup(env, folderVariable), filepath.Join(home, ".codex"))
	if thread == "" || !filepath.IsAbs(dir) {
		return nil
	}
	// The user's own folder may keep its sessions behind a link. A private one is never left.
	start := "sessions"
	if harness.Lookup(env, harness.FolderVariable) == "" {
		dir, start = filepath.Join(dir, start), "."
	}
	folder, err := hostile.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	search := search{folder: folder, suffix: "-" + string(thread) + ".jsonl", left: maxNames}
	return search.below(start, 3)
}

type search struct {
	folder hostile.Folder
	suffix string
	left   int
}

// below goes through the folders of years, months and days, the newest first.
func (s *search) below(dir string, depth int) []byte {
	if s.left <= 0 {
		return nil
	}
	names := s.folder.Names(dir, s.left)
	s.left -= len(names)
	for _, name := range slices.Backward(slices.Sorted(slices.Values(names))) {
		if depth > 0 {
			if found := s.below(path.Join(dir, name), depth-1); found != nil {
				return found
			}
		} else if strings.HasPrefix(name, "rollout-") && strings.HasSuffix(name, s.suffix) {
			return s.folder.Tail(path.Join(dir, name), harness.KeptBytes)
		}
	}
	return nil
}

func parseRollout(text []byte) (r rollout) {
	for line := range harness.Objects(text) {
		var entry struct {
			Payload rolloutEvent `json:"payload"`
		}
		_ = json.Unmarshal(line, &entry) // other entries give some of these names other shapes
		switch event := entry.Payload; event.Type {
		case "task_started":
			r.turn, r.over, r.aborted, r.failure, r.reset = event.Turn, false, false, turnError{}, time.Time{}
		case "token_count":
			if info := event.Info; info != nil {
				r.usage, r.context, r.window = info.Total, info.Last.Total, info.Window
			}
			r.reset = lastReset(r.reset, event.Limits.Primary, event.Limits.Secondary)
		case "task_complete", "turn_aborted":
			r.turn, r.over, r.aborted, r.message = cmp.Or(event.Turn, r.turn), true, event.Type == "turn_aborted",
				event.Message
			r.failure = event.Error
		}
	}
	return r
}

// Turn reports a turn of an open session from its rollout, if it has ended.
// Codex runs no hook for one that fails.
func Turn(path, turn string) (report harness.Report, ended bool) {
	r := parseRollout(harness.LastBytes(path, harness.KeptBytes))
	if !r.over || r.turn != turn {
		return harness.Report{}, false
	}
	report.Spend.Context, report.Spend.Window = r.context, r.window
	switch {
	case r.aborted:
		report = harness.Interrupted()
	case r.failure != turnError{}:
		r.failure.explain(&report, r.reset, false, ownLogin)
	default:
		report.Finish(r.message)
	}
	return report, true
}
