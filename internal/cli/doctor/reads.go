package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/gh-wake/wake/fault"
)

// reads sends each query once, so that a wrong belief about GitHub shows here
// and not in the middle of a night.
func (x *exam) reads(ctx context.Context) {
	var answered int
	var unsent []string
	for _, trial := range x.source.TryReads(ctx, x.home, x.backlog) {
		needed := trial.Source == "" || !x.noConfig && trial.Source == x.settings.Backlog.Source
		switch {
		case trial.Lacks != "":
			unsent = append(unsent, fmt.Sprintf("%s (no %s)", trial.Read, trial.Lacks))
		case trial.Err == nil:
			answered++
		case needed:
			x.fail(fmt.Errorf("%s: %w", trial.Read, trial.Err))
		case fault.Of(trial.Err) == fault.Denied:
			unsent = append(unsent, trial.Read+" (no access, and not needed)")
		default:
			x.noteError(Warning, fmt.Errorf("%s, which this config does not need: %w", trial.Read, trial.Err))
		}
	}
	for _, limitation := range x.source.Limitations() {
		x.noteError(Warning, errors.New(limitation))
	}
	if answered > 0 {
		x.pass("GitHub answered %d kinds of read", answered)
	}
	if unsent != nil {
		x.note(Skipped, "", "not tried: %s", strings.Join(unsent, ", "))
	}
}
