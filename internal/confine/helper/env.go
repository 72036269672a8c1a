package helper

import (
	"fmt"
	"net/netip"
	"os/exec"
	"slices"
	"strings"

	"example.com/gh-wake/internal/proc"
)

// PathVariable holds a copy of PATH, from which a login shell's profile restores it.
const PathVariable = "WAKE_PATH"

// FinishEnv adds the variables that no other may override, and leaves one value for each name.
func (s Spec) FinishEnv(proxy netip.AddrPort) []string {
	const direct = "localhost,127.0.0.1,::1,0.0.0.0"
	url := "http://" + proxy.String()
	java := fmt.Sprintf(
		"%s -Dhttp.proxyHost=%[2]s -Dhttp.proxyPort=%[3]d -Dhttps.proxyHost=%[2]s -Dhttps.proxyPort=%[3]d",
		proc.Lookup(s.Env, "JAVA_TOOL_OPTIONS"), proxy.Addr(), proxy.Port())
	env := slices.Concat(s.Env, []string{
		"HTTP_PROXY=" + url, "HTTPS_PROXY=" + url, "NO_PROXY=" + direct,
		"http_proxy=" + url, "https_proxy=" + url, "no_proxy=" + direct,
		"NODE_USE_ENV_PROXY=1", "JAVA_TOOL_OPTIONS=" + strings.TrimSpace(java),
		"PWD=" + s.Dir, PathVariable + "=" + proc.Lookup(s.Env, "PATH"),
	})
	// A command's environment has only the last value of each name.
	return slices.Sorted(slices.Values((&exec.Cmd{Env: env}).Environ()))
}
