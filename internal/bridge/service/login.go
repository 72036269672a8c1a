package service

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/catalog"
	"github.com/cli/go-gh/v2/pkg/auth"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
)

var tokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}

// withheld warns of the keys that the bridge would use in this shell.
func withheld(machine config.Machine) (warnings []string) {
	names := []string{"WAKE_PROJECT_TOKEN"}
	for _, sub := range machine.Subscriptions {
		names = append(names, sub.BillingEnv...)
		if sub.HasWorktrees() {
			names = append(names, catalog.Of(sub).Login.Variables...)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if os.Getenv(name) != "" {
			warnings = append(warnings, name+" is not written to disk, so the service runs without it; use a stored login instead")
		}
	}
	return warnings
}

// LoginWarnings names the hosts for which a service would find no GitHub login.
func LoginWarnings(ctx context.Context, machine config.Machine) (warnings []string) {
	var hosts []string
	for _, sub := range machine.Subscriptions {
		hosts = append(hosts, sub.Host)
	}
	for _, host := range slices.Compact(slices.Sorted(slices.Values(hosts))) {
		switch token, source := auth.TokenForHost(host); {
		case token == "":
			warnings = append(warnings, fmt.Sprintf("the service has no login to %s; run: gh auth login --hostname %[1]s", host))
		case slices.Contains(tokenVariables, source) && !hasStoredLogin(ctx, host):
			warnings = append(warnings, fmt.Sprintf("your only login to %s is %s, which is not written to disk, so the service has none; unset it and run: gh auth login --hostname %[1]s", host, source))
		}
	}
	return warnings
}

func hasStoredLogin(ctx context.Context, host string) bool {
	if settings, err := ghconfig.Read(nil); err == nil {
		if token, _ := settings.Get([]string{"hosts", host, "oauth_token"}); token != "" {
			return true
		}
	}
	// Only gh can read its keyring.
	cmd := exec.CommandContext(ctx, gh(), "auth", "token", "--hostname", host)
	cmd.Env = os.Environ()
	for _, name := range tokenVariables {
		cmd.Env = append(cmd.Env, name+"=")
	}
	return cmd.Run() == nil
}
