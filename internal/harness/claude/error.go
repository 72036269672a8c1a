package claude

import (
	"net/http"
	"slices"
	"time"

	"example.com/gh-wake/internal/harness"
)

// Error is Claude Code's name for a failed model call.
type Error string

// Only a person can mend these.
var lastingErrors = []Error{
	"billing_error", "model_not_found", "oauth_org_not_allowed", "account_on_hold", "verification_required",
}

// Report returns the report of a turn that ended with the error. The reset is
// zero unless a usage limit named one.
func (e Error) Report(text string, reset time.Time) (report harness.Report) {
	e.explain(&report, 0, text, reset, ownLoginCure)
	return report
}

func (e Error) explain(report *harness.Report, status int, text string, reset time.Time, login string) {
	switch {
	case e == "rate_limit" && !reset.IsZero():
		report.Limit(text, reset)
		return
	case e == "authentication_failed":
		status = http.StatusUnauthorized
	case slices.Contains(lastingErrors, e), e == "invalid_request" && status == 0: // a hook is told no status
		status = http.StatusBadRequest
	}
	report.VendorError(status, text, login)
}
