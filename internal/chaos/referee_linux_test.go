package chaos

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Agents try so often to land what is aboard, and then in one turn of 50.
const triesWanted = 2

// referee sees each turn through a connection of its own, and so owes nothing to the product's log.
type referee struct {
	*run
	listener  net.Listener
	lingering atomic.Bool // no turn ends
	finishing atomic.Bool // the last items may be closed too
	sparing   atomic.Bool // only one item is handed in, and none is closed

	mu       sync.Mutex
	random   *rand.Rand
	live     map[int]sign // by connection
	pinned   map[int]bool // turns that go on until they are let go, and then close their item
	doomed   int          // the turn that is to die
	closed   map[int]bool
	handedIn map[int]bool // items that are open until their pull request lands
	made     []int        // items
	wanted   int
	lastSeen time.Time // when a turn last began
}

func (f *referee) serve() {
	for id := 1; ; id++ {
		conn, err := f.listener.Accept()
		if err != nil {
			return
		}
		go f.follow(conn, id)
	}
}

func (f *referee) follow(conn net.Conn, id int) {
	defer func() { _ = conn.Close() }()
	signs := json.NewDecoder(conn)
	last := sign{id: id}
	if signs.Decode(&last) != nil {
		return
	} else if last.Agent == "" {
		f.base.prove(last.Proven)
		_, _ = fmt.Fprintln(conn) // or else verify fails
		return
	}
	f.mu.Lock()
	f.live[last.id], f.lastSeen = last, time.Now()
	delete(f.handedIn, last.Item)
	beats, fate := 1+f.random.IntN(5), f.random.IntN(100)
	if f.keepsBack() {
		beats += 5 // or those who only commit would crowd all others off the branch
	}
	f.mu.Unlock()
	turn := f.history.begin(last)
	for _, m := range f.machines {
		m.started(last.Agent)
	}
	told := instruction{Order: tryToLand, Pull: int(f.network.oldestPull.Load())}
	if !f.confines(last.Agent) || !f.network.boarded.Load() || f.base.triesMade() >= triesWanted && fate%50 > 0 {
		told.Order = f.orderFor(last, beats, fate)
	}
	for json.NewEncoder(conn).Encode(told) == nil && signs.Decode(&last) == nil {
		if f.history.alive(turn, last.At); last.Tried != nil {
			f.base.tried(last.Agent, *last.Tried)
		}
		beats--
		last.Tried, told.Order = nil, f.orderFor(last, beats, fate)
	}
	f.history.over(turn)
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.live, last.id)
}

func (f *referee) orderFor(turn sign, beats, fate int) order {
	f.mu.Lock()
	defer f.mu.Unlock()
	held, wasPinned := f.pinned[turn.id]
	// Minutes of GitHub's may not pass in a turn that no bridge has had the time to record.
	if turn.Agent == roamer && time.Since(*f.lastLeap.Load()) < 5*time.Second {
		beats = 0
	}
	switch finishing := f.finishing.Load(); {
	case turn.id == f.doomed:
		f.fired.add(killedAgent)
		return die
	case beats > 0 || held || f.lingering.Load():
		return goOn
	case wasPinned && !f.sparing.Load():
	case len(f.handedIn) > 0 && f.sparing.Load():
		return commit
	// The proof of an unconfined agent's work has no grant, and so could not show itself here.
	case !f.keepsBack() && f.confines(turn.Agent) == f.confined && (fate >= 40 || len(f.handedIn) == 0):
		f.handedIn[turn.Item] = true
		return deliver
	case finishing:
	case fate < 1:
		return fail
	case fate < 4 || f.keepsBack():
		return commit
	}
	if _, err := f.api("PATCH", fmt.Sprint("/issues/", turn.Item), `{"state":"closed"}`); err != nil {
		f.t.Error(err)
	}
	f.replace(turn.Item)
	return end
}

// replace notes that an item is closed, and opens a new one while more are wanted.
func (f *referee) replace(item int) {
	delete(f.handedIn, item)
	if f.closed[item] = true; len(f.made) >= min(f.wanted, len(f.closed)+f.size.stock) {
		return
	}
	var issue struct{ Number int }
	answer, err := f.api("POST", "/issues", fmt.Sprintf(`{"title":"Item %d"}`, len(f.made)+1))
	if err = cmp.Or(err, json.Unmarshal(answer, &issue)); err != nil {
		f.t.Error(err)
	}
	f.made = append(f.made, issue.Number)
}

func (f *referee) merged(item int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replace(item)
}

// kill has a turn's process kill itself at its next sign.
func (f *referee) kill(turn sign) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.doomed = turn.id
}

// keepsBack reports whether the last items stay open, so that every fault meets a busy fleet.
func (f *referee) keepsBack() bool {
	return !f.finishing.Load() && f.wanted-len(f.closed)-len(f.handedIn) <= 2*f.size.agents()
}

// windDown opens no more items, so that the run ends early and is still judged.
func (f *referee) windDown() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.wanted = len(f.made)
}

// left returns how many items are still to be done.
func (f *referee) left() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.wanted - len(f.closed)
}

// toDo returns how many of those are not handed in.
func (f *referee) toDo() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.wanted - len(f.closed) - len(f.handedIn)
}

func (f *referee) isClosed(item int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.closed[item]
}

// pin waits for a turn of one of these agents, and keeps it running until letGo.
func (f *referee) pin(agents []string) (turn sign, letGo func()) {
	f.await("a turn of "+strings.Join(agents, " or "), func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, turn = range f.live {
			if !f.closed[turn.Item] && strings.Contains(" "+strings.Join(agents, " ")+" ", " "+turn.Agent+" ") {
				f.pinned[turn.id] = true
				return true
			}
		}
		return false
	})
	return turn, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.pinned[turn.id] = false
	}
}

func (f *referee) isLive(turn sign) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.live[turn.id].Pulse == turn.Pulse
}

// progress returns how many items are closed, and for how long no turn has begun.
func (f *referee) progress() (closed int, quiet time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.closed), time.Since(f.lastSeen)
}

// openItem returns one of the first items that are still open, which the bridges want too.
func (f *referee) openItem() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(f.made), func(item int) bool { return f.closed[item] || f.handedIn[item] })
	if len(open) == 0 {
		return f.made[0]
	}
	return open[f.random.IntN(min(len(open), 2*f.size.agents()))]
}
