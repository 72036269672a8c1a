package turns

import (
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// SettleBase follows a base whose checks fail, and one that was red and has moved.
func SettleBase(l *ledger.Ledger) {
	landing.WatchBase(l)
	pulls, _ := world.AllPulls(l.World)
	for _, pull := range pulls {
		if world.Owner(l.World, pull) == "" {
			continue
		}
		shared := list.Only(pull.Failing, func(c model.Check) bool { return evidence.FailsOnBase(l.World, pull, c) })
		if len(shared) == 0 {
			continue
		}
		// The excuse is stored, or mending the base would wake every pull request that still shows the old failure.
		ledger.Excuse(l, pull, shared, true)
		if pull.Ref.Repo == l.Home && pull.Base == evidence.BaseOf(l.World) && l.State.Proofs.Red == nil {
			base, _ := evidence.Health(l.World, l.Home, pull.Base)
			ledger.NoteRedBase(l, pull.Ref, model.RedBase{Commit: base.Commit, Check: shared[0]})
		}
	}
	if ledger.SettleRevert(l); l.State.Proofs.Red != nil {
		followRedBase(l, *l.State.Proofs.Red)
	}
}

func followRedBase(l *ledger.Ledger, red model.RedBase) {
	base, known := evidence.Health(l.World, l.Home, evidence.BaseOf(l.World))
	_, open := l.State.Work[model.Lock{Item: red.Issue}]
	switch state := base.StateOf(red.Check.Name); {
	case !known:
	case red.Run == nil && state == model.ChecksPassed:
		ledger.NoteGreenBase(l, base.Commit)
	case red.Run == nil && state == model.ChecksFailed:
		ledger.NoteRedBase(l, model.Ref{}, model.RedBase{Commit: base.Commit, Check: red.Check})
	case base.Commit == red.Commit && (red.Run == nil || len(l.Config.Verify) > 0) || red.Issue.IsZero():
	case !open && !ruledOut(l.World, red.Issue), red.Run != nil && len(l.Config.Verify) == 0:
		// Its repair was merged, or verify is gone. If the base still fails, the next proof finds that out anew.
		ledger.NoteGreenBase(l, base.Commit)
	}
}

// ruledOut reports whether a person wants no repair, and so no second issue that asks for one.
func ruledOut(w *world.World, issue model.Ref) bool {
	item, known := w.Item(issue)
	return !known || item.NotPlanned
}
