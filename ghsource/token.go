package ghsource

import (
	"strings"
	"sync"

	"example.com/gh-wake/wake"
	"github.com/cli/go-gh/v2/pkg/auth"
	"golang.org/x/oauth2"
)

// Token is a credential that is read again after GitHub has refused it.
type Token struct {
	read func() string

	mu    sync.Mutex
	value string
}

// StaticToken returns a token that never changes.
func StaticToken(value string) *Token { return &Token{read: func() string { return value }} }

// HostToken returns the token that gh would use for a host.
func HostToken(host string) *Token {
	return &Token{read: func() string { value, _ := auth.TokenForHost(host); return value }}
}

// Value returns the token's text.
func (t *Token) Value() (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.value == "" {
		t.value = strings.TrimSpace(t.read())
	}
	if t.value == "" {
		return "", wake.Denied.Errorf("not logged in to GitHub; run gh auth login, or set GH_TOKEN")
	}
	return t.value, nil
}

// Token makes it an [oauth2.TokenSource].
func (t *Token) Token() (*oauth2.Token, error) {
	value, err := t.Value()
	if err != nil {
		return nil, err
	}
	return &oauth2.Token{AccessToken: value}, nil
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
