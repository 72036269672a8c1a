package confine

import (
	"context"
	"fmt"
)

func choose(ctx context.Context, m machine) (mechanism, error) {
	if wanted, err := m.wanted(); err != nil {
		return nil, err
	} else if wanted != "" && wanted != SandboxExec {
		return nil, Unavailable{fmt.Sprintf("macOS has no %s", wanted), "unset " + Variable}
	}
	failure, err := tryProgram(ctx, sandboxExecPath, "-p", "(version 1)(allow default)", "/usr/bin/true")
	if err != nil {
		return nil, err
	} else if failure != "" {
		return nil, Unavailable{"sandbox-exec does not work here (" + failure + ")",
			"start gh-wake outside any other sandbox, as those of macOS do not nest, or " + bypassCure}
	}
	return sandboxExec{}, nil
}
