package hub

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

const (
	// Where no check is required, an entry waits this long, or until the clock is advanced.
	queueWait = time.Minute
	// An entry whose checks have not come by then is thrown out. It is GitHub's default.
	queueTimeout = time.Hour
)

// QueueEntry is a pull request in the merge queue. Its author has put it there.
type QueueEntry struct {
	Entity
	Pull       *Pull
	base, head string // of the pull request, as it joined
	offset     int64  // of the clock then

	// SHA is its merge onto Onto, which is the base or the entry before. The checks must pass on SHA.
	Onto, SHA string
	builtAt   time.Time
}

func (r *Repository) HasQueue(branch string) bool {
	return r.BranchRules(branch).Has(worldfile.RuleQueue)
}

func (r *Repository) Queue(branch string) []*QueueEntry {
	return lists.Filter(r.queue, func(e *QueueEntry) bool { return e.base == branch })
}

func (p *Pull) QueueEntry() *QueueEntry {
	return lists.Find(p.Repo.queue, func(e *QueueEntry) bool { return e.Pull == p })
}

// Position counts from 1.
func (e *QueueEntry) Position() int { return slices.Index(e.Repo.Queue(e.base), e) + 1 }

// Enqueue takes only what could merge now, whatever the actor may bypass.
func (p *Pull) Enqueue(by Act, expectedHead string) error {
	r := p.Repo
	switch err := p.checkMerge(by, r.BranchRules(p.Base), expectedHead); {
	case err != nil:
		return err
	case !r.HasQueue(p.Base):
		return Unprocessable("No merge queue is enabled for the branch %s", p.Base)
	case p.QueueEntry() != nil:
		return Unprocessable("Pull request is already in the queue")
	}
	Insert(by, r, &r.queue, "MQE", &QueueEntry{Pull: p, base: p.Base, head: p.HeadSHA, offset: by.Offset.Load()})
	r.runQueue(by)
	return nil
}

func (p *Pull) Dequeue(by Act) error {
	if err := p.Repo.Require(by.Actor, RoleWrite); err != nil {
		return err
	} else if p.QueueEntry() == nil {
		return Unprocessable("Pull request is not in the queue")
	}
	p.QueueEntry().leave()
	return nil
}

// runQueue builds each entry on the one before it, merges those at the front that are ready, and throws out those
// that have changed, conflict or fail. It runs no git while nothing moves.
func (r *Repository) runQueue(now Act) {
	ahead := map[string]string{} // by branch, the commit of the last entry that stays
	for _, e := range slices.Clone(r.queue) {
		by, p := Act{now.Hub, e.Author, now.At}, e.Pull
		if !IsOpen(p.Issue) || p.Draft || p.Base != e.base || p.HeadSHA != e.head ||
			e.build(by, cmp.Or(ahead[e.base], p.BaseSHA)) != nil {
			e.leave()
			continue
		}
		switch passed, failed := e.verdict(by); {
		case failed:
			e.leave()
		case passed && ahead[e.base] == "" && !errors.Is(p.moveBase(by, "merge_queue_merge", e.SHA), errBaseMoved):
			e.leave()
		default:
			ahead[e.base] = e.SHA
		}
	}
}

func (e *QueueEntry) verdict(by Act) (passed, failed bool) {
	required, waited := e.Repo.BranchRules(e.base).RequiredChecks, by.At.Sub(e.builtAt)
	unmet, failed := e.Repo.unmetCheck(e.SHA, required)
	switch {
	case e.Author.IsWorkflowToken(): // what it queues starts no workflow
		return false, waited >= queueTimeout
	case len(required) == 0:
		return by.Offset.Load() > e.offset || by.At.Sub(e.CreatedAt) >= queueWait, false
	}
	return unmet == "", failed || unmet != "" && waited >= queueTimeout
}

func (e *QueueEntry) ref() string {
	return gitrepo.BranchRef(fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", e.base, e.Pull.Number, e.Onto))
}

func (e *QueueEntry) build(by Act, onto string) error {
	if e.Onto == onto {
		return nil
	}
	e.deleteBranch()
	sha, err := e.Pull.writeMerge(by, onto, MergeRequest{Method: e.Repo.QueueMethod(e.base)})
	if err != nil {
		return err
	}
	e.Onto, e.SHA, e.builtAt = onto, sha, by.At
	e.Repo.Refs[e.ref()] = sha
	_, err = e.Repo.Git.Output("update-ref", e.ref(), sha)
	return err
}

// QueueMethod is the first that both the settings and the rules allow.
func (r *Repository) QueueMethod(branch string) string {
	return cmp.Or(r.firstAllowed(r.BranchRules(branch).MergeMethods), worldfile.ByMerge)
}

func (e *QueueEntry) deleteBranch() {
	if e.Onto != "" && e.Repo.Git.Succeeds("update-ref", "-d", e.ref()) {
		delete(e.Repo.Refs, e.ref())
	}
}

func (e *QueueEntry) leave() {
	e.deleteBranch()
	lists.Remove(&e.Repo.queue, e)
}
