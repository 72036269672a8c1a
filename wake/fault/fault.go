package fault

import (
	"errors"
	"fmt"
)

// Kind classifies an error by what its reader can do about it.
type Kind int

// The faults. Their values are the command's exit codes.
const (
	Failed  Kind = 1 // something did not work
	Misused Kind = 2 // bad usage or configuration
	Taken   Kind = 3 // another agent has the claim
	Denied  Kind = 4 // not authenticated or not permitted
)

type marked struct {
	fault Kind
	error
}

func (e marked) Unwrap() error { return e.error }

// Errorf formats an error that carries this fault.
func (f Kind) Errorf(format string, args ...any) error {
	return marked{f, fmt.Errorf(format, args...)}
}

// Of returns the fault that err carries, the gravest if it joins several,
// and [Failed] if it carries none.
func Of(err error) Kind {
	for ; err != nil; err = errors.Unwrap(err) {
		switch e := err.(type) { //nolint:errorlint // this loop does the unwrapping
		case marked:
			return e.fault
		case interface{ Unwrap() []error }:
			gravest := Failed
			for _, part := range e.Unwrap() {
				gravest = max(gravest, Of(part))
			}
			return gravest
		}
	}
	return Failed
}
