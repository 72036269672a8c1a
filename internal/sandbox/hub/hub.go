// Package hub is the sandbox's GitHub in memory: what exists, who may see it, and each change with its refusals.
// A rule that holds in more than one API belongs here, as a method of the thing that it changes.
package hub

import (
	"encoding/base64"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// Hub is all that the stand-in knows. Its lock guards it, but for the clock.
type Hub struct {
	mu sync.Mutex

	Offset   atomic.Int64 // of the clock
	BaseURL  string
	Version  worldfile.Version
	Viewer   *Account
	Accounts map[string]*Account
	Repos    []*Repository // the main one first
	Projects []*Project
	Nodes    map[string]Node
	lastID   int64
	lag      time.Duration
	jobs     []job // oldest first
}

// job is what GitHub does in the background.
type job struct {
	Act
	do func(Act)
}

// later does something once the world's lag has passed.
func (by Act) later(do func(Act)) {
	if by.At = by.At.Add(by.lag); by.lag == 0 {
		do(by)
	} else {
		lists.Add(&by.jobs, job{by, do})
	}
}

// Now runs with real time, plus whatever the clock was advanced by.
func (h *Hub) Now() time.Time {
	return time.Now().Add(time.Duration(h.Offset.Load())).UTC().Truncate(time.Second)
}

// Act is the hub as somebody uses it at one moment. A change takes one as its first argument.
type Act struct {
	*Hub
	Actor *Account // nil when anonymous or deleted
	At    time.Time
}

// Begin takes the hub's lock, and makes this the moment of the act.
func (by *Act) Begin() {
	by.mu.Lock()
	by.At = by.Now()
	for len(by.jobs) > 0 && !by.jobs[0].At.After(by.At) {
		next := by.jobs[0]
		by.jobs = by.jobs[1:]
		next.do(next.Act)
	}
	by.Repos[0].runQueue(*by)
}

// End gives the lock back.
func (by *Act) End() { by.mu.Unlock() }

// FirstID is past 32 bits, as GitHub's ids are, which clients must cope with.
const FirstID = 3_000_000_000

// register makes a node the actor's, and gives it its ids. They are opaque, as on GitHub.
func (by Act) register(r *Repository, prefix string, n Node) {
	id := by.NewID()
	nodeID := prefix + "_" + base64.RawURLEncoding.EncodeToString(strconv.AppendInt(nil, id, 36))
	*n.Common() = Entity{ID: id, NodeID: nodeID, Repo: r, Author: by.Actor, CreatedAt: by.At, UpdatedAt: by.At}
	by.Nodes[nodeID] = n
}

func (h *Hub) NewID() int64 {
	h.lastID++
	return FirstID + h.lastID
}

// Insert registers a node of r, and adds it to a list.
func Insert[T Node](by Act, r *Repository, list *[]T, prefix string, n T) T {
	by.register(r, prefix, n)
	lists.Add(list, n)
	return n
}

// Repository finds a repository that the actor may see.
func (by Act) Repository(fullName string) *Repository {
	if r := by.anyRepository(fullName); r != nil && by.CanSee(r) {
		return r
	}
	return nil
}

// Host is the one host that gh speaks plain HTTP to. It must have no port,
// so gh reaches the sandbox by using it as its proxy.
const Host = "github.localhost"
