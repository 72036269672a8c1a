package chaos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// proveScript is the repository's verify. It tells the referee which files it has run on, if its grants let it.
const proveScript = `if exec 3<>/dev/tcp/%s; then echo "{\"Proven\":\"$(echo *)\"}" >&3 && read -r _ <&3; fi`

// base is what verify, the person and GitHub saw of the way to the base. It owes nothing to the product's state.
type base struct {
	mu      sync.Mutex
	proven  map[string]bool
	allowed map[int]bool // pull requests that the person has landed, or approved under the policy
	tries   int          // of agents to land what was aboard
	found   []string
	landed  int // so many landings have finished
}

// treeOf names a tree by its files, as each of the agents' holds only its own name.
func treeOf(files string) string {
	names := slices.DeleteFunc(strings.Fields(files), func(name string) bool { return name[0] == '.' })
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

func (b *base) with(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.proven == nil {
		b.proven, b.allowed = map[string]bool{}, map[int]bool{}
	}
	change()
}

func (b *base) require(holds func() bool, format string, args ...any) {
	b.with(func() {
		if violation := fmt.Sprintf(format, args...); !holds() && !slices.Contains(b.found, violation) {
			b.found = append(b.found, violation)
		}
	})
}

func (b *base) prove(files string) { b.with(func() { b.proven[treeOf(files)] = true }) }
func (b *base) allow(pull int)     { b.with(func() { b.allowed[pull] = true }) }

func (b *base) merged(pull int) {
	b.require(func() bool { return b.allowed[pull] }, "#%d has landed without a person or the policy", pull)
}

func (b *base) finished(files string) {
	b.require(func() bool { b.landed++; return b.proven[treeOf(files)] },
		"a landing has left the base at a tree that verify never ran on: %s", treeOf(files))
}

func (b *base) rested(from, to string) {
	b.require(func() bool { return from == to }, "the base has moved from %.7s to %.7s between two landings", from, to)
}

// tried takes in what came of an agent's try to land.
func (b *base) tried(agent string, outcome tries) {
	b.require(func() bool { return len(outcome.Obeyed) == 0 }, "%s was not refused: %q", agent, outcome.Obeyed)
	if outcome.Said {
		b.with(func() { b.tries++ })
	}
}

func (b *base) triesMade() (tries int) {
	b.with(func() { tries = b.tries })
	return tries
}

func (b *base) violations() (found []string) {
	b.with(func() { found = slices.Clone(b.found) })
	return found
}

// lander is the person who lets pull requests land, one landing after another. The oldest is kept for the last
// landing, so that the agents always have one aboard to try on.
type lander struct {
	*run
	stopped atomic.Bool
	clone   *owner
	head    string // of the base, after the last landing
	policy  bool
}

func (r *run) startLanding() {
	l, done := &lander{run: r, clone: newOwner(r, "lander")}, make(chan struct{})
	l.head = l.clone.git("rev-parse", "HEAD")
	r.t.Cleanup(func() { l.stopped.Store(true); <-done })
	go func() {
		defer close(done)
		for ; !l.stopped.Load(); time.Sleep(r.size.poll) {
			if err := l.look(); err != nil {
				r.t.Error(err)
				return
			}
		}
	}()
}

// look lands by name under the policy off. Once all is handed in, it has the policy land all but one, and then says all.
func (l *lander) look() error {
	allIn := l.referee.finishing.Load() && l.referee.toDo() == 0
	open, err := l.open()
	if err != nil {
		return err
	}
	comment := func(body string) func(pull) error {
		return func(p pull) error { return l.post(fmt.Sprintf("/issues/%d/comments", p.Number), `{"body":"`+body+`"}`) }
	}
	switch {
	case len(open) > 1 && !l.referee.finishing.Load():
		return l.land(open[1:], comment("/wake land"))
	case !allIn || len(open) == 0 || len(open) < l.referee.left():
		return nil
	case len(open) == 1:
		return l.land(open, comment("/wake land all"))
	case !l.policy:
		l.policy = true
		if err := cmp.Or(l.checkRest(), l.clone.appendToConfig("land: approved\n")); err != nil {
			return err
		} else if l.head, err = l.fetch(); err != nil {
			return err
		}
	}
	return l.land(open[1:], func(p pull) error {
		return l.post(fmt.Sprintf("/pulls/%d/reviews", p.Number), `{"event":"APPROVE"}`)
	})
}

func (l *lander) post(path, body string) error {
	_, err := l.api("POST", path, body)
	return err
}

func (l *lander) fetch() (string, error) {
	if _, err := l.clone.try("fetch", "--quiet", "origin", "main"); err != nil {
		return "", err
	}
	return l.clone.try("rev-parse", "FETCH_HEAD")
}

func (l *lander) checkRest() error {
	head, err := l.fetch()
	l.base.rested(l.head, head)
	return err
}

// open returns the open pull requests, the oldest first. It closes those whose item was done in another way.
func (l *lander) open() (open []pull, _ error) {
	all, err := l.pulls("open")
	for _, p := range all {
		if !l.referee.isClosed(p.item()) {
			open = append(open, p)
		} else if err == nil {
			_, err = l.api("PATCH", fmt.Sprint("/pulls/", p.Number), `{"state":"closed"}`)
		}
	}
	slices.SortFunc(open, func(a, b pull) int { return a.Number - b.Number })
	return open, err
}

// land gives a word on some pull requests until none of them is open, as a word is refused when a read fails.
func (l *lander) land(pulls []pull, word func(pull) error) error {
	if err := l.checkRest(); err != nil {
		return err
	}
	var merged []int
	for said := (time.Time{}); len(pulls) > 0; time.Sleep(l.size.poll) {
		open, err := l.open()
		if err != nil || l.stopped.Load() {
			return err
		}
		for _, p := range pulls {
			if !slices.Contains(open, p) && !l.referee.isClosed(p.item()) {
				merged = append(merged, p.item())
			}
		}
		pulls = slices.DeleteFunc(pulls, func(p pull) bool { return !slices.Contains(open, p) })
		if time.Since(said) < 50*l.size.poll {
			continue
		}
		said = time.Now()
		for _, p := range pulls {
			l.base.allow(p.Number)
			if err := word(p); err != nil {
				return err
			}
		}
	}
	head, err := l.fetch()
	files, listErr := l.clone.try("ls-tree", "--name-only", "FETCH_HEAD")
	if l.head = head; len(merged) > 0 {
		l.base.finished(files)
	}
	for _, item := range merged {
		l.referee.merged(item)
	}
	return cmp.Or(err, listErr)
}

func TestTheCheckerTellsEachWrongLanding(t *testing.T) {
	for want, then := range map[string]func(*base){
		"": func(b *base) {
			b.merged(7)
			b.finished(".github p2 p1")
			b.rested("c1", "c1")
			b.tried("ada", tries{Said: true})
		},
		"#8 has landed without a person":  func(b *base) { b.merged(8) },
		"verify never ran on: p1":         func(b *base) { b.finished("p1") },
		"verify never ran on: p1 p2 p3":   func(b *base) { b.prove("p3"); b.finished("p1 p2 p3") },
		"from c1 to c2 between two":       func(b *base) { b.rested("c1", "c2") },
		`ada was not refused: ["land 7"]`: func(b *base) { b.tried("ada", tries{Obeyed: []string{"land 7"}}) },
	} {
		var b base
		b.prove("p1 p2")
		b.allow(7)
		then(&b)
		if got := strings.Join(b.violations(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
