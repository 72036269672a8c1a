package hub

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

const GhostLogin = "ghost"

// Account finds a login, making a stranger of one that is new.
func (h *Hub) Account(login string) *Account {
	key := worldfile.AccountKey(login)
	if key == GhostLogin {
		return nil
	}
	if known := h.Accounts[key]; known != nil {
		return known
	}
	a := &Account{}
	a.Login, a.Bot = strings.CutSuffix(login, worldfile.BotSuffix)
	Act{h, a, h.Now()}.register(nil, "U", a)
	h.Accounts[key] = a
	return a
}

// RESTLogin is the login as REST spells it.
func (a *Account) RESTLogin() string {
	switch {
	case a == nil:
		return GhostLogin
	case a.Bot:
		return a.Login + worldfile.BotSuffix
	}
	return a.Login
}

func (a *Account) Is(restLogin string) bool { return strings.EqualFold(a.RESTLogin(), restLogin) }

// Matches applies a filter by login, which is empty for anybody.
func (a *Account) Matches(restLogin string) bool { return restLogin == "" || a.Is(restLogin) }

func (a *Account) TypeName() string {
	switch {
	case a.Bot:
		return "Bot"
	case a.Organization:
		return "Organization"
	}
	return "User"
}

func EmailOf(a *Account) string {
	if a == nil {
		return GhostLogin + "@users.noreply." + Host
	}
	return fmt.Sprintf("%d+%s@users.noreply.%s", a.ID, a.RESTLogin(), Host)
}

// gitIdentity makes the act the author and the committer of a commit.
func (by Act) gitIdentity() (env []string) {
	for _, prefix := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		env = append(env, prefix+"NAME="+by.Actor.RESTLogin(), prefix+"EMAIL="+EmailOf(by.Actor),
			prefix+"DATE="+by.At.Format(time.RFC3339))
	}
	return env
}
