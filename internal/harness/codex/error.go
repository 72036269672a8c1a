package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
)

// turnError is why a turn of Codex failed. The app-server spells its keys in camel case.
type turnError struct {
	Message string    `json:"message"`
	Info    errorInfo `json:"codex_error_info"`
}

// errorInfo is a name, or an object whose only key is one.
type errorInfo struct {
	name   string // in lower case and without underscores, as rollouts and the app-server differ in those
	status int
}

func (i *errorInfo) UnmarshalJSON(data []byte) error {
	var detailed map[string]struct {
		Camel int `json:"httpStatusCode"`
		Snake int `json:"http_status_code"`
	}
	if json.Unmarshal(data, &i.name) != nil && json.Unmarshal(data, &detailed) == nil {
		for _, name := range slices.Sorted(maps.Keys(detailed)) { // a replay must read it alike
			i.name, i.status = name, cmp.Or(detailed[name].Camel, detailed[name].Snake)
		}
	}
	i.name = strings.ToLower(strings.ReplaceAll(i.name, "_", ""))
	return nil
}

func (e turnError) explain(report *harness.Report, reset time.Time, login string) {
	switch name := e.Info.name; {
	// The prose is all there is where the rollout cannot be found.
	case name == "usagelimitexceeded" || name == "" &&
		(strings.Contains(e.Message, "hit your usage limit") || strings.HasPrefix(e.Message, "Quota exceeded")):
		report.Limit(e.Message, reset)
	case name == "contextwindowexceeded":
		report.Overflowed()
	case name == "unauthorized":
		report.LoggedOut(login)
	case strings.HasSuffix(name, "spendlimitexceeded") || name == "modelnotfound" || name == "badrequest" ||
		name == "sandboxerror" || name == "toomanydenials":
		report.VendorError(http.StatusBadRequest, e.Message, login)
	case strings.HasPrefix(e.Message, "Missing environment variable"):
		report.LoggedOut(e.Message)
	default:
		report.VendorError(cmp.Or(e.Info.status, harness.StatusIn(e.Message)), e.Message, login)
	}
}

// usageWindow is one of an account's usage windows.
type usageWindow struct {
	UsedPercent float64 `json:"used_percent"`
	ResetsAt    int64   `json:"resets_at"`
}

// lastReset returns when the last of the spent windows resets. Codex also tells
// of quotas that have no windows, and those leave what was known.
func lastReset(known time.Time, windows ...usageWindow) time.Time {
	if !slices.ContainsFunc(windows, func(window usageWindow) bool { return window != usageWindow{} }) {
		return known
	}
	var latest int64
	for _, window := range windows {
		if window.UsedPercent >= 100 {
			latest = max(latest, window.ResetsAt)
		}
	}
	return harness.UnixTime(latest)
}
