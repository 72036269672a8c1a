package ledger

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/world"
)

// An effect that another process has decided on reaches GitHub within this time.
const effectLag = time.Minute

// wantedMirror returns the mirror of a new claim. What an earlier claim left
// on GitHub is taken over, so that the values before both can be restored.
func wantedMirror(l *Ledger, agent model.Member, work model.Work) *model.Mirror {
	var mirror, earlier model.Mirror
	if work.Mirror != nil {
		earlier = *work.Mirror
	}
	if earlier.Undo || l.Age(work.EndedAt) < effectLag {
		mirror.UndoUntil = l.Now.Add(effectLag)
	}
	item, _ := l.Item(work.Item)
	login := cmp.Or(agent.Login, work.Login)
	if agent.HostedBy(model.HostedCopilot) {
		login = model.Copilot // which only its turn assigns
	}
	if left := earlier.Assign; left != nil && left.Login != login && slices.Contains(item.Assignees, left.Login) {
		l.Effects = append(l.Effects, model.Assigning{Item: work.Item, Login: left.Login, Undo: true})
	}
	if login != "" && !login.IsBot() && (earlier.Assigns(login) || !slices.Contains(item.Assignees, login)) {
		mirror.Assign = &model.Assignment{Login: login}
	}
	if card, onBoard := world.CardOf(l.World, work.Item); onBoard && card.ID != "" {
		mirror.Move = wantedMove(l.World, card, earlier.Move)
	}
	// An undo that was on its way no longer is.
	DropEffects(l, func(e model.Moving) bool { return e.Item == work.Item && e.Undo && mirror.Move != nil })
	DropEffects(l, func(e model.Assigning) bool { return e.Item == work.Item && e.Undo && mirror.Assigns(e.Login) })
	return mirror.OrNil()
}

// wantedMove returns the move of a claimed card into the working column, or nil.
func wantedMove(w *world.World, card model.Card, earlier *model.Move) *model.Move {
	board, status := w.Board.Of(card), card.Status.ID
	switch working, has := workingColumn(w, board); {
	case !has:
	case earlier != nil && earlier.Card == card.ID && earlier.To == status:
		return earlier
	case w.Board.Ready(card, status) && status != working.ID:
		return &model.Move{
			Project: board.Project, Card: card.ID, Field: board.StatusField, From: status, To: working.ID,
		}
	}
	return nil
}

func workingColumn(w *world.World, board model.Backlog) (model.Option, bool) {
	for _, name := range w.Config.Backlog.WorkingStatus {
		for _, column := range board.Statuses {
			if prose.SameName(column.Name, name) {
				return column, true
			}
		}
	}
	return model.Option{}, false
}

// PushMirror asks for the writes that a mirror still lacks. It looks first, so
// that it never overwrites what a person has set meanwhile.
func PushMirror(l *Ledger, lock model.Lock) {
	work := l.Work(lock)
	if work.Mirror == nil || work.Mirror.Left {
		return
	}
	mirror := *work.Mirror
	DropEffects(l, func(e model.Moving) bool { return e.Item == work.Item })
	DropEffects(l, func(e model.Assigning) bool { return e.Item == work.Item && mirror.Assigns(e.Login) })
	DropEffects(l, func(e model.Summons) bool {
		return e.Item == work.Item && e.Workflow == "" && mirror.Assigns(model.Copilot)
	})
	if assign := mirror.Assign; assign != nil && (mirror.Undo || assign.AppliedAt.IsZero()) {
		mirror.Assign = pushAssignment(l, work.Item, *assign, mirror.Undo)
	}
	if move := mirror.Move; move != nil && (mirror.Undo || move.AppliedAt.IsZero()) {
		mirror.Move = pushMove(l, work.Item, *move, mirror.Undo)
	}
	// What is only observed rides along with the next change.
	work.Mirror = mirror.OrNil()
	l.State.Work[lock] = work
	l.Forget()
}

func pushAssignment(l *Ledger, ref model.Ref, assign model.Assignment, undo bool) *model.Assignment {
	item, ok := l.ItemSince(ref, l.Began)
	switch shown := slices.Contains(item.Assignees, assign.Login); {
	case !ok:
	case undo && !shown && assign.AppliedAt.IsZero():
		return nil
	case !undo && shown:
		assign.AppliedAt = l.Now
	case !undo && assign.Login == model.Copilot:
		assignCopilot(l, ref)
	default:
		l.Effects = append(l.Effects, model.Assigning{Item: ref, Login: assign.Login, Undo: undo})
	}
	return &assign
}

func pushMove(l *Ledger, ref model.Ref, move model.Move, undo bool) *model.Move {
	card, ok := world.CardSince(l.World, move.Card, l.Began)
	from, to := move.From, move.To
	if undo {
		from, to = to, from
	}
	switch {
	case !ok:
	case card.Status.ID == from && !card.Archived:
		l.Effects = append(l.Effects, model.Moving{Item: ref, Move: move, Undo: undo})
	case card.Status.ID == to && !undo:
		move.AppliedAt = card.StatusAt
	case card.Status.ID == to && model.ClearlyBefore(card.StatusAt, move.AppliedAt):
		// The read lags behind the move. To forget the move now would leave the card where no agent takes it.
	default:
		return nil // it is back already, or a person has put it elsewhere
	}
	return &move
}

// changeMirror records what GitHub now shows of a mirror, unless the claim has moved on since.
func changeMirror(l *Ledger, ref model.Ref, undo bool, change func(*model.Mirror)) {
	work := l.Record(ref)
	if work.Mirror == nil || work.Mirror.Undo != undo {
		return // overtaken; the next tick looks again
	}
	mirror := *work.Mirror
	change(&mirror)
	if mirror != *work.Mirror {
		work.Mirror = mirror.OrNil()
		l.PutWork(work)
	}
}

// assignCopilot asks for the assignment of an item whose turn waits for it.
func assignCopilot(l *Ledger, ref model.Ref) {
	work := l.Record(ref)
	if !world.InLiveTurn(l.World, work) || l.Snapshot.Home.OnlyAppToken {
		return
	}
	summons := model.Summons{Item: ref, Agent: work.Claim.Agent, Pulse: l.PulseOf(work.Claim.Agent).ID}
	if ref.Repo == l.Home {
		summons.Branch = l.Config.Base
	}
	l.Effects = append(l.Effects, summons)
}

// RecordMirror notes that an assignee or a Status has reached GitHub.
func RecordMirror(l *Ledger, effect model.Effect, at time.Time) {
	switch e := effect.(type) {
	case model.Summons:
		RecordMirror(l, model.Assigning{Item: e.Item, Login: model.Copilot}, at)
	case model.Assigning:
		changeMirror(l, e.Item, e.Undo, func(mirror *model.Mirror) {
			if mirror.Assigns(e.Login) && e.Undo {
				mirror.Assign = nil
			} else if mirror.Assigns(e.Login) {
				mirror.Assign = &model.Assignment{Login: e.Login, AppliedAt: at}
			}
		})
	case model.Moving:
		changeMirror(l, e.Item, e.Undo, func(mirror *model.Mirror) {
			if e.Undo {
				mirror.Move = nil
			} else if mirror.Move != nil {
				mirror.Move = new(*mirror.Move)
				mirror.Move.AppliedAt = at
			}
		})
	}
}
