//go:build !linux && !darwin

package confine

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"

	"example.com/gh-wake/internal/confine/helper"
)

func thisKernel() helper.Kernel { return helper.Kernel{} }

func choose(context.Context, machine) (mechanism, error) { return nil, unsupported(runtime.GOOS) }

// No box opens here, so there is never a line to a helper.
type line struct{ inner *os.File }

func openLine(func(context.Context, byte, net.Listener)) (*line, error) {
	return nil, errors.ErrUnsupported
}

func (*line) close() error { return nil }

func canRead(string) bool  { return false }
func canWrite(string) bool { return false }

func environmentOf(int) ([]byte, error) { return nil, errors.ErrUnsupported }
