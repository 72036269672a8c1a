package antigravity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

type result struct {
	Status   string `json:"status"`
	Response string `json:"response"`
	Error    string `json:"error"`
	Usage    struct {
		Input  int64 `json:"input_tokens"`
		Cached int64 `json:"cache_read_tokens"` // beside the input
		Output int64 `json:"output_tokens"`     // with its thinking
	} `json:"usage"`
	Denied []struct {
		Action string `json:"action"`
	} `json:"denied_actions"`
}

type transcript struct {
	id     harness.SessionID
	result result
}

func (t *transcript) Read(line []byte) bool {
	var event struct {
		Event        string            `json:"event"`
		Conversation harness.SessionID `json:"conversation_id"`
		Result       result            `json:"result"`
		Step         struct {
			Type string `json:"step_type"`
		} `json:"step_update"`
	}
	_ = json.Unmarshal(line, &event) // what has another shape stays empty
	switch event.Event {
	case "init":
		*t = transcript{id: event.Conversation}
	case "result":
		t.result = event.Result
	}
	return event.Event != "" && event.Step.Type != "error_message" // a retry
}

func (t *transcript) Progress() (harness.SessionID, bool) { return t.id, t.result.Status != "" }

// failure returns why a turn failed, if it says so. The HTTP status may be on stderr only.
func (r result) failure(stderr []byte) (text string, status int) {
	var fields struct {
		Text   string `json:"short_error"`
		Status int    `json:"error_code"`
	}
	var said []byte
	if lines := errorLine.FindAllSubmatch(stderr, -1); lines != nil && r.Status != "SUCCESS" {
		said = bytes.TrimSpace(lines[len(lines)-1][1])
		_ = json.Unmarshal(said, &fields) // else it is prose
	}
	text = cmp.Or(r.Error, fields.Text, string(said))
	return text, cmp.Or(fields.Status, harness.StatusIn(text))
}

var (
	errorLine = regexp.MustCompile(`AGY_ERROR: (.*)`)
	resetsIn  = regexp.MustCompile(`Resets in ((?:[\d.]+[hms]+)+)`)
)

func (t *transcript) Report(job harness.Job) harness.Report {
	result := t.result
	total := model.Spend{Input: result.Usage.Input + result.Usage.Cached, Output: result.Usage.Output}
	report := harness.Report{Spend: total}
	report.SetSession(t.id, total, job.Resume)
	for _, denied := range result.Denied {
		report.Deny(cmp.Or(denied.Action, "tool"))
	}
	failure, status := result.failure(harness.Tail(job.Files.Stderr))
	if failure != "" {
		report.Session = harness.Session{} // resumed, it would end every later turn with this same error
	}
	switch match := resetsIn.FindStringSubmatch(failure); {
	case match != nil:
		wait, _ := time.ParseDuration(match[1])
		report.Limit(failure, time.Now().Add(wait).Truncate(time.Second).Add(time.Second))
	case strings.Contains(failure, "quota reached"):
		report.Limit(failure, time.Time{})
	case harness.SaysLoggedOut(failure):
		report.LoggedOut(job.LoginCure(ownLoginCure))
	case failure != "":
		report.VendorError(status, failure, job.LoginCure(ownLoginCure))
	case result.Status == "SUCCESS":
		report.Finish(result.Response)
	case result.Status == "WAITING":
		report.BlameMachine("its harness waits for a person's answer; allow more in its settings")
	case result.Status != "":
		report.GaveUp(result.Status)
	}
	return report
}
