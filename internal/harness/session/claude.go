package session

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"example.com/gh-wake/internal/harness"
)

// Claude Code's own files may lag this long behind its hooks.
const statusLag = 5 * time.Second

// claudeIsIdle reports whether Claude Code's list of sessions has this one as
// idle, although no hook has ended its turn.
func claudeIsIdle(s state) bool {
	folder := filepath.Join(s.Transcript, "..", "..", "..", "sessions")
	entries, _ := os.ReadDir(folder) // without the list, only a hook ends a turn
	for _, entry := range entries {
		var listed struct {
			Session harness.SessionID `json:"sessionId"`
			Status  string            `json:"status"`
		}
		info, err := entry.Info()
		if err == nil && filepath.Ext(entry.Name()) == ".json" &&
			harness.ReadJSON(&listed, folder, entry.Name()) == nil &&
			listed.Session == s.Session && listed.Status == "idle" {
			return time.Since(info.ModTime()) > statusLag && time.Since(s.Turn.Since) > statusLag
		}
	}
	return false
}

var quotaReset = regexp.MustCompile(`"quotaLimits":\{[^{}]*"resetsAt":(\d+)`)

// awaitClaudeReset finds the reset of a usage limit, which no hook is told. The transcript may be
// written after the hook has run, so a reset that has passed belongs to an earlier limit.
func awaitClaudeReset(transcript string) time.Time {
	for deadline := time.Now().Add(statusLag); time.Now().Before(deadline); time.Sleep(lookEvery) {
		if found := quotaReset.FindAllSubmatch(harness.Tail(transcript), -1); found != nil {
			seconds, _ := strconv.ParseInt(string(found[len(found)-1][1]), 10, 64)
			if reset := harness.UnixTime(seconds); reset.After(time.Now()) {
				return reset
			}
		}
	}
	return time.Time{}
}
