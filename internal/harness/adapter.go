package harness

import (
	"context"
	"slices"
)

// Adapter delivers a prompt to an agent and waits for the turn's end. When the
// context ends, so does the turn.
type Adapter interface {
	Deliver(ctx context.Context, job Job) Report
}

// With adds an adapter's own arguments to the user's.
func With(command []string, arguments ...string) []string { return slices.Concat(command, arguments) }
