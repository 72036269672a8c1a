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
	"example.com/gh-wake/internal/proc"
)

// rollout is what Codex's own record of a thread says of its last turn. The
// context's size and a limit's reset time are nowhere else.
type rollout struct {
	progress
	turn string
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
	home := cmp.Or(proc.Lookup(env, "HOME"), proc.Lookup(env, "USERPROFILE"))
	dir := cmp.Or(proc.Lookup(env, folderVariable), filepath.Join(home, ".codex"))
	if thread == "" || !filepath.IsAbs(dir) {
		return nil
	}
	// The user's own folder may keep its sessions behind a link. A private one is never left.
	start := "sessions"
	if proc.Lookup(env, harness.FolderVariable) == "" {
		dir, start = filepath.Join(dir, start), "."
	}
	folder, err := hostile.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	left := maxNames
	// search goes through the folders of years, months and days, the newest first.
	var search func(dir string, depth int) []byte
	search = func(dir string, depth int) (found []byte) {
		names := folder.Names(dir, left)
		left -= len(names)
		slices.Sort(names)
		for _, name := range slices.Backward(names) {
			if depth > 0 && left > 0 {
				found = search(path.Join(dir, name), depth-1)
			} else if depth == 0 && strings.HasPrefix(name, "rollout-") &&
				strings.HasSuffix(name, "-"+string(thread)+".jsonl") {
				return folder.Tail(path.Join(dir, name), harness.KeptBytes)
			}
			if found != nil {
				break
			}
		}
		return found
	}
	return search(start, 3)
}

func parseRollout(text []byte) (r rollout) {
	for line := range harness.Objects(text) {
		var entry struct{ Payload rolloutEvent }
		_ = json.Unmarshal(line, &entry) // other entries give some of these names other shapes
		switch event := entry.Payload; event.Type {
		case "task_started":
			r.turn, r.status, r.failure, r.reset = event.Turn, "", turnError{}, time.Time{}
		case "token_count":
			if info := event.Info; info != nil {
				r.usage, r.context, r.window = info.Total, info.Last.Total, info.Window
			}
			r.reset = lastReset(r.reset, event.Limits.Primary, event.Limits.Secondary)
		case "task_complete", "turn_aborted":
			r.turn, r.status, r.message, r.failure = cmp.Or(event.Turn, r.turn), event.Type, event.Message, event.Error
		}
	}
	return r
}

// SessionTurn reports a turn of an open session from its rollout, if it has ended.
// Codex runs no hook for one that fails.
func SessionTurn(path, turn string) (report harness.Report, ended bool) {
	r := parseRollout(harness.LastBytes(path, harness.KeptBytes))
	report.Spend.Context, report.Spend.Window = r.context, r.window
	switch {
	case r.status == "" || r.turn != turn:
		return harness.Report{}, false
	case r.status == "turn_aborted":
		report = harness.Interrupted()
	case r.failure != turnError{}:
		r.failure.explain(&report, r.reset, ownLoginCure)
	default:
		report.Finish(r.message)
	}
	return report, true
}
