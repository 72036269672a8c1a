package sandbox

import (
	"net/http"
	"strings"
)

func (r *repository) activityKind(update refUpdate) string {
	switch {
	case update.before == zeroSHA:
		return "branch_creation"
	case update.after == zeroSHA:
		return "branch_deletion"
	case r.git.isAncestor(update.before, update.after):
		return "push"
	}
	return "force_push"
}

// moveRef changes a ref for the API. It fails if a push got there first.
func (h *hub) moveRef(by act, r *repository, kind string, update refUpdate) error {
	if _, err := r.git.output("update-ref", update.ref, update.after, update.before); err != nil {
		return refusal(http.StatusConflict, "Reference %s cannot be updated", update.ref)
	}
	return h.refMoved(by, r, kind, update)
}

// refMoved brings the hub in line with a change that git has made. It rereads
// the refs, since two pushes may report in another order than they landed.
func (h *hub) refMoved(by act, r *repository, kind string, update refUpdate) error {
	if err := r.readRefs(); err != nil {
		return err
	}
	branch, isBranch := strings.CutPrefix(update.ref, branchPrefix)
	if !isBranch {
		return nil
	}
	h.recordActivity(by, r, kind, update)
	tip, exists := r.refs[update.ref]
	for _, i := range r.pulls {
		isHead := i.pull.head == branch && !i.pull.fromFork
		switch {
		case i.state != stateOpen || !isHead && i.pull.base != branch:
		case !exists:
			h.close(by, i, "")
		case isHead:
			if err := i.moveHead(tip); err != nil {
				return err
			}
			i.touch(by.at)
		case r.git.isAncestor(i.pull.headSHA, tip):
			h.markMerged(by, i, tip)
			h.closeLinked(by, i)
		default:
			i.pull.baseSHA, i.pull.baseMoved = tip, true
		}
	}
	if branch == defaultBranch {
		for _, message := range r.git.messages(update.before, update.after) {
			h.closeAll(by, h.closedByText(r, by.actor, message))
		}
	}
	return nil
}

func (i *issue) moveHead(sha string) error {
	if _, err := i.repo.git.output("update-ref", pullRef(i.number), sha); err != nil {
		return err
	}
	i.pull.headSHA, i.repo.refs[pullRef(i.number)] = sha, sha
	return nil
}

func (h *hub) recordActivity(by act, r *repository, kind string, update refUpdate) {
	a := &activity{kind: kind, actor: by.actor, at: by.at, ref: update.ref, before: update.before, after: update.after}
	a.entity = h.register("PSH", a)
	r.activity = append(r.activity, a)
}
