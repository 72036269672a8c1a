package sandbox

import (
	"encoding/base64"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// clock runs with real time, plus whatever it was advanced by.
type clock struct{ offset atomic.Int64 }

func (c *clock) now() time.Time {
	return time.Now().Add(time.Duration(c.offset.Load())).UTC().Truncate(time.Second)
}

// hub is all that the stand-in knows. The server's mutex guards it, but for the clock.
type hub struct {
	clock
	url       string
	version   serverVersion
	viewer    *account
	accounts  map[string]*account
	repos     []*repository // the main one first
	projects  []*project
	nodes     map[string]node
	lastID    int64
	limits    limiter
	tokens    map[string]installationToken
	addresses map[string]signedAddress // by path
}

// act is the hub as somebody uses it at one moment. Every change is a method of it.
type act struct {
	*hub
	actor *account // nil when anonymous or deleted
	at    time.Time
}

func (h *hub) by(actor *account) act { return act{h, actor, h.now()} }

// GitHub's ids have outgrown 32 bits, which clients must cope with.
const firstID = 3_000_000_000

// register makes a node the actor's, and gives it its ids. They are opaque, as on GitHub.
func (by act) register(r *repository, prefix string, n node) {
	id := by.newID()
	nodeID := prefix + "_" + base64.RawURLEncoding.EncodeToString(strconv.AppendInt(nil, id, 36))
	*n.base() = entity{id: id, nodeID: nodeID, repo: r, author: by.actor, createdAt: by.at, updatedAt: by.at}
	by.nodes[nodeID] = n
}

func (h *hub) newID() int64 {
	h.lastID++
	return firstID + h.lastID
}

// insert registers a node of r, and adds it to a list.
func insert[T node](by act, r *repository, list *[]T, prefix string, n T) T {
	by.register(r, prefix, n)
	add(list, n)
	return n
}

const (
	botSuffix  = "[bot]"
	ghostLogin = "ghost"
)

func accountKey(login string) string {
	return strings.TrimSuffix(strings.ToLower(login), botSuffix)
}

// account finds a login, making a stranger of one that is new.
func (h *hub) account(login string) *account {
	key := accountKey(login)
	if key == ghostLogin {
		return nil
	}
	if known := h.accounts[key]; known != nil {
		return known
	}
	a := &account{}
	a.login, a.bot = strings.CutSuffix(login, botSuffix)
	h.by(a).register(nil, "U", a)
	h.accounts[key] = a
	return a
}

// restLogin is the login as REST spells it.
func (a *account) restLogin() string {
	switch {
	case a == nil:
		return ghostLogin
	case a.bot:
		return a.login + botSuffix
	}
	return a.login
}

func (a *account) is(restLogin string) bool { return strings.EqualFold(a.restLogin(), restLogin) }

// matches applies a filter by login, which is empty for anybody.
func (a *account) matches(restLogin string) bool { return restLogin == "" || a.is(restLogin) }

func (h *hub) anyRepository(fullName string) *repository {
	return find(h.repos, func(r *repository) bool { return strings.EqualFold(r.fullName, fullName) })
}

// repository finds a repository that the actor may see.
func (by act) repository(fullName string) *repository {
	if r := by.anyRepository(fullName); r != nil && by.canSee(r) {
		return r
	}
	return nil
}
