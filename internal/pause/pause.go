// Package pause is the one sleep that a context can cut short. The standard library has none.
package pause

import (
	"context"
	"time"
)

// For waits for a span of time. If the context ends first, it returns that one's error.
func For(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(span):
		return nil
	}
}
