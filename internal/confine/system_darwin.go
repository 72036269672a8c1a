package confine

import (
	"context"
	"fmt"

	"golang.org/x/sys/unix"

	"example.com/gh-wake/internal/confine/helper"
)

func thisKernel() helper.Kernel { return helper.Kernel{} }

func choose(ctx context.Context, m machine) (mechanism, error) {
	if wanted, err := m.wanted(); err != nil {
		return nil, err
	} else if wanted != "" && wanted != SandboxExec {
		return nil, Unavailable{fmt.Sprintf("macOS has no %s", wanted), "unset " + Variable}
	}
	if failure, err := try(ctx, sandboxExecPath, "-p", "(version 1)(allow default)", "/usr/bin/true"); err != nil {
		return nil, err
	} else if failure != "" {
		return nil, Unavailable{"sandbox-exec does not work here (" + failure + ")",
			"start gh-wake outside any other sandbox, as those of macOS do not nest, or " + bypassCure}
	}
	return sandboxExec{}, nil
}

func environmentOf(pid int) ([]byte, error) { return unix.SysctlRaw("kern.procargs2", pid) }
