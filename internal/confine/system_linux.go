package confine

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
)

func choose(ctx context.Context, m machine) (mechanism, error) {
	wanted, err := m.wanted()
	if err != nil {
		return nil, err
	} else if wanted == SandboxExec {
		return nil, Unavailable{"Linux has no sandbox-exec", "unset " + Variable}
	} else if !helper.Filterable() {
		return nil, Unavailable{"gh-wake cannot confine on " + runtime.GOARCH, "use amd64 or arm64, or " + bypassCure}
	}
	obstacle := Unavailable{Variable + " asks for Landlock", "unset " + Variable}
	if wanted != Landlock {
		program, failure := planner{search: m.searchPath()}.findProgram("bwrap"), ""
		if program != "" {
			failure, err = tryProgram(ctx, slices.Concat([]string{program}, namespaces,
				[]string{"--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "/bin/sh", "-c", ":"})...)
			if err != nil {
				return nil, err
			} else if failure == "" {
				return bubblewrap{program}, nil
			}
		}
		obstacle = readNamespaceLimits().obstacle(failure)
	}
	if wanted == Bubblewrap {
		return nil, obstacle
	} else if m.kernel.ABI == 0 {
		return nil, withoutLandlock(obstacle)
	}
	return landlock{m.kernel, obstacle}, nil
}

func readNamespaceLimits() namespaceLimits {
	read := func(name string) string {
		text, _ := os.ReadFile("/proc/sys/" + name) // not every kernel has it
		return strings.TrimSpace(string(text))
	}
	return namespaceLimits{
		container: has("/", ".dockerenv") || has("/run", ".containerenv") || os.Getenv("KUBERNETES_SERVICE_HOST") != "",
		appArmor:  read("kernel/apparmor_restrict_unprivileged_userns") == "1",
		forbidden: read("kernel/unprivileged_userns_clone") == "0" || read("user/max_user_namespaces") == "0",
		wsl1:      strings.HasSuffix(read("kernel/osrelease"), "-Microsoft"),
	}
}
