package hub

import (
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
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

// gitAs writes commits as GitHub does: it is their committer.
func (r *Repository) gitAs(author *Account, at time.Time) gitrepo.Repo {
	date := at.Format(time.RFC3339)
	return r.Git.With(nil,
		"GIT_AUTHOR_NAME="+author.RESTLogin(), "GIT_AUTHOR_EMAIL="+EmailOf(author), "GIT_AUTHOR_DATE="+date,
		"GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@"+Host, "GIT_COMMITTER_DATE="+date)
}
