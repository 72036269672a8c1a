package ghsource

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/gh-wake/wake/fault"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"
)

// Token is a credential that is read again after GitHub has refused it.
type Token struct {
	read func() string
	host string // empty for a static one

	mu    sync.Mutex
	value string
}

// StaticToken returns a token that never changes.
func StaticToken(value string) *Token { return &Token{read: func() string { return value }} }

// HostToken returns the token that gh would use for a host.
func HostToken(host string) *Token {
	return &Token{host: host, read: func() string {
		value, source := auth.TokenForHost(host)
		if source == storedTokenKey {
			return cmp.Or(storedToken(host), value)
		}
		return value
	}}
}

const storedTokenKey = "oauth_token"

// storedToken reads gh's file anew. go-gh reads it once, and so would never see a later login.
func storedToken(host string) string {
	hosts, _ := os.ReadFile(filepath.Join(config.ConfigDir(), "hosts.yml")) // without it there is no token
	value, _ := config.ReadFromString(string(hosts)).Get([]string{auth.NormalizeHostname(host), storedTokenKey})
	return value
}

func loginAdvice(host string) string {
	switch {
	case host != "" && auth.IsEnterprise(host):
		return "run gh auth login --hostname " + host + ", or set GH_ENTERPRISE_TOKEN"
	case auth.IsTenancy(host):
		return "run gh auth login --hostname " + host + ", or set GH_TOKEN"
	}
	return "run gh auth login, or set GH_TOKEN"
}

func describeRefused(purpose, token string) string {
	if strings.HasPrefix(token, "ghs_") {
		return purpose + " (401), which is an App's or a workflow's, and so lasts an hour or one job"
	}
	return purpose + " (401)"
}

// Value returns the token's text.
func (t *Token) Value() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.value == "" {
		t.value = strings.TrimSpace(t.read())
	}
	if t.value == "" {
		return "", fault.Denied.Errorf("not logged in to GitHub; %s", loginAdvice(t.host))
	}
	return t.value, nil
}

// renew reports whether there is another token than the refused one. A parallel
// request may have found it already.
func (t *Token) renew(refused string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.value == refused {
		t.value = strings.TrimSpace(t.read())
	}
	return t.value != refused
}
