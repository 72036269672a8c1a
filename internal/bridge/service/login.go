package service

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/wake/list"
	"github.com/cli/go-gh/v2/pkg/auth"
)

// gh prefers these to its stored login.
var tokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

// keyWarnings names the keys that a bridge would use in this shell, and that the service does not get.
func keyWarnings(dirs config.Dirs, machine config.Machine, carried []Variable) (warnings []string) {
	names := []string{"WAKE_PROJECT_TOKEN"}
	for _, sub := range machine.Subscriptions {
		switch {
		case sub.Confined():
			plain, secret := home.Of(dirs, sub).Variables()
			names = slices.Concat(names, plain, secret)
		case sub.HasWorkspaces():
			names = slices.Concat(names, sub.BillingEnv, catalog.Of(sub).Login.Variables)
		}
	}
	for _, name := range notCarried(names, carried) {
		warnings = append(warnings, name+
			" is not written to disk, so the service runs without it; use a stored login instead"+inMemoryCure(name))
	}
	return warnings
}

// inMemoryCure says how the system's service manager can hold a variable in memory.
func inMemoryCure(name string) string {
	switch runtime.GOOS {
	case "linux":
		return ", or before the service starts, run: systemctl --user import-environment " + name
	case "darwin":
		return fmt.Sprintf(`, or before the service starts, run: launchctl setenv %s "$%[1]s"`, name)
	}
	return ""
}

// LoginWarnings names the hosts for which a service would find no GitHub login.
func LoginWarnings(ctx context.Context, machine config.Machine) (warnings []string) {
	hosts := list.Map(machine.Subscriptions, func(sub config.Subscription) string { return sub.Host })
	for _, host := range list.SortedSet(hosts) {
		switch token, source := auth.TokenForHost(host); {
		case token == "":
			warnings = append(warnings,
				fmt.Sprintf("the service has no login to %s; run: gh auth login --hostname %[1]s", host))
		case slices.Contains(tokenVariables, source) && !hasStoredLogin(ctx, host):
			warnings = append(warnings, fmt.Sprintf("your only login to %s is %s, which is not written to disk, "+
				"so the service has none; unset it and run: gh auth login --hostname %[1]s", host, source))
		}
	}
	return warnings
}

// hasStoredLogin asks gh, as only it can read its keyring.
func hasStoredLogin(ctx context.Context, host string) bool {
	cmd := exec.CommandContext(ctx, gh(), "auth", "token", "--hostname", host)
	cmd.Env = os.Environ()
	for _, name := range tokenVariables {
		cmd.Env = append(cmd.Env, name+"=")
	}
	return cmd.Run() == nil
}
