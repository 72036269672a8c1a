package confine

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const bypassCure = "join with --permissions bypass, which runs the agent unconfined with all your rights"

// wanted is the mechanism that the user's variable picks, or "".
func (m machine) wanted() (Mechanism, error) {
	wanted := Mechanism(strings.ToLower(strings.TrimSpace(m.variable(Variable))))
	if !slices.Contains([]Mechanism{"", Bubblewrap, Landlock, SandboxExec}, wanted) {
		return "", Unavailable{fmt.Sprintf("%s is %.40q, which is no mechanism", Variable, wanted),
			"set it to bubblewrap or landlock, or unset it"}
	}
	return wanted, nil
}

func (m machine) searchPath() []string { return absoluteFolders(m.variable("PATH")) }

// absoluteFolders leaves out the entries of a PATH that mean something else in each folder.
func absoluteFolders(path string) []string {
	return slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool { return !filepath.IsAbs(folder) })
}

type trial struct {
	failure string
	at      time.Time
}

var trials sync.Map // by program

// tryProgram runs a mechanism's program on nothing, and returns why that failed, or "".
func tryProgram(ctx context.Context, argv ...string) (failure string, err error) {
	if last, tried := trials.Load(argv[0]); tried && time.Since(last.(trial).at) < knowledgeLasts {
		return last.(trial).failure, nil
	}
	bounded, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(bounded, argv[0], argv[1:]...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = []string{}, "/", time.Second
	if output, err := cmd.CombinedOutput(); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
		failure = fmt.Sprintf("%.200s", cmp.Or(first, err.Error()))
	}
	trials.Store(argv[0], trial{failure, time.Now()})
	return failure, nil
}

// namespaceLimits is what may keep bubblewrap from making namespaces.
type namespaceLimits struct{ container, appArmor, forbidden, wsl1 bool }

const (
	installCure  = "install the package bubblewrap, for example with: sudo apt install bubblewrap"
	appArmorCure = "allow that once with: sudo apt install bubblewrap apparmor-profiles && " +
		"sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && " +
		"sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
	containerCure = "run gh-wake outside the container, or install bubblewrap in it and start it with " +
		"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
)

// obstacle explains why bubblewrap is of no use. With no failure, it is missing.
func (s namespaceLimits) obstacle(failure string) Unavailable {
	cause := "bubblewrap (bwrap) is not on PATH"
	if failure != "" {
		cause = "bubblewrap does not start (" + failure + ")"
	}
	switch {
	case s.wsl1:
		return Unavailable{"WSL 1 has no namespaces", "convert the distribution with: wsl --set-version NAME 2"}
	case s.container:
		return Unavailable{cause + ", and a container usually refuses namespaces", containerCure}
	case s.appArmor:
		return Unavailable{cause + ", and AppArmor limits who may make namespaces", appArmorCure}
	case failure == "":
		return Unavailable{cause, installCure}
	case s.forbidden:
		return Unavailable{cause + ", as this kernel is set to refuse user namespaces",
			"set user.max_user_namespaces above 0 with sysctl, and kernel.unprivileged_userns_clone to 1 if it exists"}
	}
	return Unavailable{
		cause, "install your distribution's package bubblewrap, and start gh-wake outside any other sandbox",
	}
}

func withoutLandlock(obstacle Unavailable) Unavailable {
	return Unavailable{obstacle.Cause + ", and this kernel has no Landlock",
		obstacle.Cure + "; or use Linux 5.13 or later with landlock in its lsm= list; or " + bypassCure}
}

func unsupported(system string) Unavailable {
	if system == "windows" {
		return Unavailable{"gh-wake cannot confine an agent on Windows", "run gh-wake inside WSL 2, or " + bypassCure}
	}
	return Unavailable{"gh-wake cannot confine an agent on " + system, "use Linux or macOS, or " + bypassCure}
}
