package wake

import (
	"cmp"
	"slices"
	"time"
)

// Mirror shows a claim on GitHub, as an assignee and a Status. It grants nothing.
type Mirror struct {
	Assign *Assignment `json:"assign,omitempty"`
	Move   *Move       `json:"move,omitempty"`
	// Undo means that the previous values are wanted back.
	Undo bool `json:"undo,omitempty"`
	// Left means that a person withdrew the item, so nothing more is written.
	Left bool `json:"left,omitempty"`
	// UndoUntil is how long the undoing of the claim before this one may still arrive.
	UndoUntil time.Time `json:"undoUntil,omitzero"`
}

// An effect that another process has decided on reaches GitHub within this time.
const effectLag = time.Minute

// Assignment is an assignee that a claim adds.
type Assignment struct {
	Login     Login     `json:"login"`
	AppliedAt time.Time `json:"appliedAt,omitzero"`
}

// Move is a claim's change of a card's Status. It holds ids only, because a
// private Project's field names must not reach a public branch.
type Move struct {
	Project   NodeID    `json:"project"`
	Card      NodeID    `json:"card"`
	Field     NodeID    `json:"field"`
	From      string    `json:"from"`
	To        string    `json:"to"`
	AppliedAt time.Time `json:"appliedAt,omitzero"`
}

func (m *Mirror) assigns(login Login) bool {
	return m != nil && m.Assign != nil && m.Assign.Login == login
}

func (m *Mirror) undone() *Mirror {
	if m == nil {
		return nil
	}
	return &Mirror{Assign: m.Assign, Move: m.Move, Undo: true}
}

func (m Mirror) orNil() *Mirror {
	if m.Assign == nil && m.Move == nil {
		return nil
	}
	return &m
}

// wantedMirror returns the mirror of a new claim. What an earlier claim left
// on GitHub is taken over, so that the values before both can be restored.
func (d *decision) wantedMirror(agent member, work Work) *Mirror {
	var mirror, earlier Mirror
	if work.Mirror != nil {
		earlier = *work.Mirror
	}
	if earlier.Undo || d.age(work.EndedAt) < effectLag {
		mirror.UndoUntil = d.Now.Add(effectLag)
	}
	item, _ := d.item(work.Item)
	login := cmp.Or(agent.Login, work.Login)
	if agent.hostedBy(HostedCopilot) {
		login = Copilot // which only its turn assigns
	}
	if left := earlier.Assign; left != nil && left.Login != login && slices.Contains(item.Assignees, left.Login) {
		d.plan.Effects = append(d.plan.Effects, Assigning{Item: work.Item, Login: left.Login, Undo: true})
	}
	if login != "" && !login.IsBot() && (earlier.assigns(login) || !slices.Contains(item.Assignees, login)) {
		mirror.Assign = &Assignment{Login: login}
	}
	card, onBoard := d.cardOf(work.Item)
	working, hasColumn := d.workingStatus()
	switch {
	case !onBoard || !hasColumn:
	case earlier.Move != nil && earlier.Move.Card == card.ID && earlier.Move.To == card.Status.ID:
		mirror.Move = earlier.Move
	case d.board.ready[card.Status.ID] && card.Status.ID != working.ID:
		mirror.Move = &Move{Project: d.board.Project, Card: card.ID, Field: d.board.StatusField, From: card.Status.ID, To: working.ID}
	}
	// An undo that was on its way no longer is.
	dropEffects(d, func(e Moving) bool { return e.Item == work.Item && e.Undo && mirror.Move != nil })
	dropEffects(d, func(e Assigning) bool { return e.Item == work.Item && e.Undo && mirror.assigns(e.Login) })
	return mirror.orNil()
}

func (d *decision) workingStatus() (Option, bool) {
	if d.board == nil {
		return Option{}, false
	}
	for _, name := range d.Config.Backlog.WorkingStatus {
		if i := slices.IndexFunc(d.board.Statuses, func(o Option) bool { return SameName(o.Name, name) }); i >= 0 {
			return d.board.Statuses[i], true
		}
	}
	return Option{}, false
}

// pushMirror asks for the writes that a mirror still lacks. It looks first, so
// that it never overwrites what a person has set meanwhile.
func (d *decision) pushMirror(lock Lock) {
	work := d.work(lock)
	if work.Mirror == nil || work.Mirror.Left {
		return
	}
	mirror := *work.Mirror
	dropEffects(d, func(e Moving) bool { return e.Item == work.Item })
	dropEffects(d, func(e Assigning) bool { return e.Item == work.Item && mirror.assigns(e.Login) })
	dropEffects(d, func(e Summons) bool { return e.Item == work.Item && e.Workflow == "" && mirror.assigns(Copilot) })
	if assign := mirror.Assign; assign != nil && (mirror.Undo || assign.AppliedAt.IsZero()) {
		mirror.Assign = d.pushAssignment(work.Item, *assign, mirror.Undo)
	}
	if move := mirror.Move; move != nil && (mirror.Undo || move.AppliedAt.IsZero()) {
		mirror.Move = d.pushMove(work.Item, *move, mirror.Undo)
	}
	// What is only observed rides along with the next change.
	work.Mirror = mirror.orNil()
	d.state.Work[lock], d.memo = work, memo{}
}

func (d *decision) pushAssignment(ref Ref, assign Assignment, undo bool) *Assignment {
	item, ok := d.itemSince(ref, d.Began)
	switch shown := slices.Contains(item.Assignees, assign.Login); {
	case !ok:
	case undo && !shown && assign.AppliedAt.IsZero():
		return nil
	case !undo && shown:
		assign.AppliedAt = d.Now
	case !undo && assign.Login == Copilot:
		d.assignCopilot(ref)
	default:
		d.plan.Effects = append(d.plan.Effects, Assigning{Item: ref, Login: assign.Login, Undo: undo})
	}
	return &assign
}

func (d *decision) pushMove(ref Ref, move Move, undo bool) *Move {
	card, ok := d.cardSince(move.Card, d.Began)
	from, to := move.From, move.To
	if undo {
		from, to = to, from
	}
	switch {
	case !ok:
	case card.Status.ID == from && !card.Archived:
		d.plan.Effects = append(d.plan.Effects, Moving{Item: ref, Move: move, Undo: undo})
	case card.Status.ID == to && !undo:
		move.AppliedAt = card.StatusAt
	default:
		return nil // it is back already, or a person has put it elsewhere
	}
	return &move
}

// Mirrored records that an [Assigning], a [Moving] or Copilot's [Summons] has reached GitHub.
type Mirrored struct {
	Effect Effect
	At     time.Time // just before the write
}

func (c Mirrored) apply(d *decision) error {
	switch e := c.Effect.(type) {
	case Summons:
		return Mirrored{Assigning{Item: e.Item, Login: Copilot}, c.At}.apply(d)
	case Assigning:
		d.changeMirror(e.Item, e.Undo, func(mirror *Mirror) {
			if mirror.assigns(e.Login) && e.Undo {
				mirror.Assign = nil
			} else if mirror.assigns(e.Login) {
				mirror.Assign = &Assignment{Login: e.Login, AppliedAt: c.At}
			}
		})
	case Moving:
		d.changeMirror(e.Item, e.Undo, func(mirror *Mirror) {
			if e.Undo {
				mirror.Move = nil
			} else if mirror.Move != nil {
				move := *mirror.Move
				move.AppliedAt, mirror.Move = c.At, &move
			}
		})
	}
	return nil
}

func (d *decision) changeMirror(ref Ref, undo bool, change func(*Mirror)) {
	work := d.work(Lock{Item: ref})
	if work.Mirror == nil || work.Mirror.Undo != undo {
		return // overtaken; the next tick looks again
	}
	mirror := *work.Mirror
	if change(&mirror); mirror != *work.Mirror {
		work.Mirror = mirror.orNil()
		d.putWork(work)
	}
}
