package sandbox

import (
	"encoding/base64"
	"fmt"
	"slices"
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

// hub is all that the stand-in knows. The server's mutex guards it.
type hub struct {
	*clock
	url      string
	viewer   *account
	accounts map[string]*account
	repos    []*repository // the main one first
	projects []*project
	nodes    map[string]any
	lastID   int64
}

// GitHub's ids have outgrown 32 bits, which clients must cope with.
const firstID = 3_000_000_000

// register gives node its ids. They are opaque, as on GitHub.
func (h *hub) register(prefix string, node any) entity {
	h.lastID++
	id := firstID + h.lastID
	nodeID := prefix + "_" + base64.RawURLEncoding.EncodeToString(strconv.AppendInt(nil, id, 36))
	h.nodes[nodeID] = node
	return entity{id: id, nodeID: nodeID}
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
	a.entity = h.register("U", a)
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

// repository finds a repository that viewer may see.
func (h *hub) repository(viewer *account, fullName string) *repository {
	return find(h.repos, func(r *repository) bool {
		return strings.EqualFold(r.fullName(), fullName) && r.visibleTo(viewer)
	})
}

func (r *repository) fullName() string { return r.owner.login + "/" + r.name }

func (h *hub) repoURL(r *repository) string { return h.url + "/" + r.fullName() }

func (h *hub) issueURL(i *issue) string {
	if i.pull != nil {
		return fmt.Sprintf("%s/pull/%d", h.repoURL(i.repo), i.number)
	}
	return fmt.Sprintf("%s/issues/%d", h.repoURL(i.repo), i.number)
}

func (h *hub) commentURL(c *comment) string {
	return fmt.Sprintf("%s#issuecomment-%d", h.issueURL(c.issue), c.id)
}

func find[T any](list []*T, match func(*T) bool) *T {
	if index := slices.IndexFunc(list, match); index >= 0 {
		return list[index]
	}
	return nil
}

// filter always returns a new slice, which the caller may sort.
func filter[T any](list []T, keep func(T) bool) []T {
	kept := []T{}
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

func without[T comparable](list []T, unwanted T) []T {
	return filter(list, func(element T) bool { return element != unwanted })
}

func convert[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = to(element)
	}
	return converted
}

// sortedByTime returns a sorted copy. Ties keep the order of creation, and are
// reversed with the rest.
func sortedByTime[T any](list []T, when func(T) time.Time, descending bool) []T {
	sorted := slices.Clone(list)
	slices.SortStableFunc(sorted, func(a, b T) int { return when(a).Compare(when(b)) })
	if descending {
		slices.Reverse(sorted)
	}
	return sorted
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
