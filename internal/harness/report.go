package harness

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// No turn uses so much, and sums of such figures cannot overflow.
const maxTokens, maxCost = 1e12, 1e6

// Report is how a turn ended.
type Report struct {
	Outcome     model.Outcome
	Detail      string
	Envelope    *model.Envelope
	Setup       bool // the machine is at fault, and the item is not
	Stopped     bool // one of our limits ended it, through nobody's fault
	Outage      bool // a vendor or the network is at fault
	Interrupted bool // by a person
	GoesOn      bool // the turn may still be running, out of our reach
	Full        bool // its context has overflowed
	// Denied names what the harness refused to do, such as "Bash(make)". Empty for nothing.
	Denied  string
	Session Session
	Spend   model.Spend // of this turn alone
	Message string      // the agent's last
	NoLogin bool        // its login is missing, or was refused

	resumed bool
}

// MachineFault returns the report of a turn that failed through the machine's fault.
func MachineFault(format string, args ...any) Report {
	return Report{Outcome: model.TurnFailed, Detail: fmt.Sprintf(format, args...), Setup: true}
}

// Fail reports a turn that failed. Unless more is set, the fault is the turn's own.
func (r *Report) Fail(detail string) { r.Outcome, r.Detail = model.TurnFailed, detail }

// BlameMachine reports a failure that only a person at this machine can mend.
func (r *Report) BlameMachine(detail string) {
	r.Fail(detail)
	r.Setup = true
}

// BlameVendor reports an outage.
func (r *Report) BlameVendor(detail string) {
	r.Fail(detail)
	r.Outage = true
}

// GaveUp reports a turn that its harness ended for a reason of its own.
func (r *Report) GaveUp(reason string) { r.Fail("its harness gave up: " + reason) }

// LoggedOut reports a missing or refused login.
func (r *Report) LoggedOut(cure string) {
	r.BlameMachine("its harness is not logged in, or its key was refused; " + cure)
	r.NoLogin = true
}

// Limit reports a usage limit. Its reset is zero where the vendor names none.
func (r *Report) Limit(reason string, reset time.Time) {
	r.Outcome, r.Detail = model.Limited, reason
	r.Envelope = &model.Envelope{UsageLimit: true, Reason: reason, ExpiresAt: reset}
}

// Finish reports a turn by the agent's last message, which may end in an envelope: a line of JSON that says
// whether the agent can take more work.
func (r *Report) Finish(message string) {
	last := lastLine([]byte(message))
	r.Outcome, r.Message, r.Envelope = model.Finished, message, model.ParseEnvelope(last)
	if e := r.Envelope; e != nil && !e.Ready && e.UsageLimit {
		r.Outcome, r.Detail = model.Limited, e.Reason
	} else {
		r.NoticeLimit(last)
	}
}

// VendorError reports an error of the model's service, which is never the item's fault. The status
// is HTTP's, or zero if it is unknown.
func (r *Report) VendorError(status int, text, loginCure string) {
	switch detail := "its model's service failed: " + text; {
	case status == http.StatusUnauthorized:
		r.LoggedOut(loginCure)
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests:
		r.BlameMachine(detail)
	default:
		r.BlameVendor(detail)
	}
}

// Overflowed reports a session that has outgrown its model, and drops it. It comes after [Report.SetSession].
func (r *Report) Overflowed() {
	r.Fail("its context is full, so the next turn starts afresh")
	r.Session, r.Full, r.Stopped = Session{}, true, r.resumed // a fresh one that overflows may well do so again
}

// Crashed reports a harness that ended without a word on its turn.
func (r *Report) Crashed(exit error, started bool, files Files) {
	status, exited := errors.AsType[*exec.ExitError](exit)
	how := "exit status 0"
	if exited {
		how = status.String()
	}
	output, errs := lastLine(Tail(files.Stdout)), Tail(files.Stderr)
	said := lastWords(errs)
	if said == "" && !strings.HasPrefix(output, "{") {
		said = output
	}
	switch {
	case r.NoticeLimit(output) || r.NoticeLimit(lastLine(errs)):
	case exit != nil && !exited:
		r.BlameMachine(fmt.Sprintf("its command did not start: %v", exit))
	case !started:
		r.BlameMachine(strings.TrimSuffix("its harness ended with "+how+" before its turn began: "+said, ": "))
	default:
		r.Fail("its harness ended with " + how + " in the middle of its turn")
	}
}

func head(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }

// Plausible drops figures that no turn can have, a session that could not be resumed, and the rest of a long reason.
func (r Report) Plausible() Report {
	if !r.Session.ID.Usable() {
		r.Session = Session{}
	}
	r.Detail = head(r.Detail, TailBytes)
	if r.Envelope != nil {
		r.Envelope.Reason = head(r.Envelope.Reason, TailBytes)
	}
	for _, spend := range []*model.Spend{&r.Spend, &r.Session.Total} {
		for _, tokens := range []*int64{&spend.Input, &spend.Output, &spend.Context, &spend.Window} {
			if *tokens < 0 || *tokens > maxTokens {
				*tokens = 0
			}
		}
		if spend.Cost < 0 || spend.Cost > maxCost {
			spend.Cost = 0
		}
	}
	return r
}

// Answered returns the report of a turn that ended with a message.
func Answered(message string) (report Report) {
	report.Finish(message)
	return report
}

// Interrupted returns the report of a turn that a person broke off.
func Interrupted() Report {
	return Report{Outcome: model.TurnFailed, Detail: "a person interrupted it", Stopped: true, Interrupted: true}
}

// UnixTime takes zero for no time, and also what is no count of seconds.
func UnixTime(seconds int64) time.Time {
	if seconds <= 0 || seconds > 1e10 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// Answer reports a turn whose whole output is its message.
func (f Files) Answer() Report { return Answered(string(LastBytes(f.Stdout, KeptBytes))) }
