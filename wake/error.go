package wake

import (
	"errors"
	"fmt"
)

// Fault classifies an error by what its reader can do about it.
type Fault int

// The faults. Their values are the command's exit codes.
const (
	Failed  Fault = 1 // something did not work
	Misused Fault = 2 // bad usage or configuration
	Taken   Fault = 3 // another agent has the claim
	Denied  Fault = 4 // not authenticated or not permitted
)

type faultError struct {
	fault Fault
	error
}

func (e faultError) Unwrap() error { return e.error }

// Errorf formats an error that carries this fault.
func (f Fault) Errorf(format string, args ...any) error {
	return faultError{f, fmt.Errorf(format, args...)}
}

// FaultOf returns the fault that err carries, the gravest if it joins several,
// and [Failed] if it carries none.
func FaultOf(err error) Fault {
	for ; err != nil; err = errors.Unwrap(err) {
		switch e := err.(type) { //nolint:errorlint // this loop does the unwrapping
		case faultError:
			return e.fault
		case interface{ Unwrap() []error }:
			gravest := Failed
			for _, part := range e.Unwrap() {
				gravest = max(gravest, FaultOf(part))
			}
			return gravest
		}
	}
	return Failed
}
