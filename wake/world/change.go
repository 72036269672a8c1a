package world

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/model"
)

// EvidenceOn returns what is stored about a pull request's head. That of a commit which nobody has handed in is blank.
// While gh-wake's rebase of it has not arrived, it is that of the new head.
func EvidenceOn(w *World, pull model.Pull) model.Evidence {
	e := model.Evidence{Head: pull.Commit, Unguarded: true}
	if stored := w.Record(pull.Ref).Evidence; stored.HasHad(pull.Commit) {
		e = *stored
	} else if issue, _ := IssueWork(w, pull); issue.Evidence.HasHad(pull.Commit) {
		e = *issue.Evidence
	}
	if e.Into != "" && e.Into != pull.Base { // a person has changed its base
		e.Proof = nil
	}
	return e
}

// rebased returns the evidence on a pull request that gh-wake has rebased, or nil.
func rebased(w *World, pull model.Pull) *model.Evidence {
	e := w.State.Work[model.Lock{Item: pull.Ref}].Evidence
	if !e.HasHad(pull.Commit) || len(e.Former) == 0 {
		return nil
	}
	return e
}

// ChangeOf names a pull request's own diff. See [model.Evidence.Change].
func ChangeOf(w *World, pull model.Pull) string {
	if e := rebased(w, pull); e != nil {
		return e.Change()
	}
	return pull.Commit
}

// sameChange reports whether a commit is a pull request's head, or differs from it only by gh-wake's rebase.
func sameChange(w *World, pull model.Pull, commit string) bool {
	return commit == pull.Commit || rebased(w, pull).HasHad(commit)
}

// withoutOwnDrafts shows the pull requests that are drafts only since they stand on others as the finished work that
// they are.
func withoutOwnDrafts(w *World, repo model.Repo, pulls []model.Pull) []model.Pull {
	return Remember(&w.undrafted, repo, func() []model.Pull {
		shown := pulls
		for i, pull := range pulls {
			if !pull.Draft || pull.FromFork {
				continue
			}
			record := w.Stored.Work[model.Lock{Item: pull.Ref}]
			issue := w.Stored.Work[model.Lock{Item: cmp.Or(record.Issue, model.IssueOfBranch(repo, pull.Head))}]
			if (record.Stack.Draft || issue.Stack.Draft) && !issue.Drafted {
				if &shown[0] == &pulls[0] {
					shown = slices.Clone(pulls)
				}
				shown[i].Draft, shown[i].Withheld = false, true
			}
		}
		return shown
	})
}
