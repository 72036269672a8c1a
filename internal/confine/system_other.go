//go:build !linux && !darwin

package confine

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"
)

func choose(context.Context, machine) (mechanism, error) { return nil, unsupported(runtime.GOOS) }

// No box opens here, so there is never a lifeline to a helper.
type lifeline struct{ inner *os.File }

func openLifeline(func(context.Context, byte, net.Listener)) (*lifeline, error) {
	return nil, errors.ErrUnsupported
}

func (*lifeline) close() error { return nil }

func canRead(string) bool  { return false }
func canWrite(string) bool { return false }
