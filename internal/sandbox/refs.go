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
func (by act) moveRef(r *repository, update refUpdate) error {
	if !r.git.move(update) {
		return refusal(http.StatusConflict, "Reference %s cannot be updated", update.ref)
	}
	return by.refMoved(r, r.activityKind(update), update)
}

// refMoved brings the hub in line with a change that git has made. It rereads
// the refs, since two pushes may report in another order than they landed.
func (by act) refMoved(r *repository, kind string, update refUpdate) error {
	if err := r.readRefs(); err != nil {
		return err
	}
	branch, isBranch := strings.CutPrefix(update.ref, branchPrefix)
	if !isBranch {
		return nil
	}
	by.recordActivity(r, kind, update)
	tip, exists := r.refs[update.ref]
	for _, i := range r.pulls {
		isHead := i.pull.head == branch && !i.pull.fromFork
		switch {
		case !isOpen(i) || !isHead && i.pull.base != branch:
		case !exists:
			by.close(i, "")
		case isHead:
			if err := i.moveHead(tip); err != nil {
				return err
			}
			i.touch(by.at)
		case r.git.isAncestor(i.pull.headSHA, tip):
			by.markMerged(i, tip)
			by.closeLinked(i)
		default:
			i.pull.baseSHA, i.pull.baseMoved = tip, true
		}
	}
	if branch == defaultBranch {
		for _, message := range r.git.messages(update.before, update.after) {
			by.closeAll(by.closedByText(r, by.actor, message))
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

func (by act) recordActivity(r *repository, kind string, update refUpdate) {
	insert(by, r, &r.activity, "PSH", &activity{kind: kind, refUpdate: update})
}
