package chain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// tryGate opens the gate of a wave or task if it can, and else says what it waits for.
func tryGate(l *ledger.Ledger, p model.Place, places map[string]model.Place) (shut model.StageReason) {
	node := p.Node()
	if !node.OpenedAt.IsZero() {
		return shut
	}
	shut = unmet(l.World, node.Gate, places)
	if (shut.Code == model.CodeClosedInstead) != (node.Code == model.CodeClosedInstead) {
		l.Changed = true // a person is needed, so this reason is worth a commit
	}
	if shut.Text == "" && node.Gate.Approval && !node.Approved {
		if shut.Text = "waits for a writer's approval"; !node.Asked {
			node.Asked = true
			ledger.Announce(l, model.Notice{
				Kind: model.WaitApproval, Item: node.Item, Why: p.String() + " " + shut.Text,
			})
		}
	}
	if shut.Text == "" {
		node.OpenedAt, l.Changed = l.Now, true
		l.Forget()
	}
	return shut
}

// FixTimes gives a zone to each gate's time that names none: that of who starts the chain, or else of the team.
func FixTimes(l *ledger.Ledger, chain *model.Chain, zone *time.Location) error {
	for _, p := range chain.Places() {
		gate := &p.Node().Gate
		if !gate.Zoneless {
			continue
		}
		if zone = cmp.Or(zone, l.State.ZoneOf("")); zone == nil {
			return fault.Misused.Errorf("the time in the gate of %s names no zone, and no machine has joined to give "+
				"one; write it like %s Europe/Berlin", p, gate.Time.Format("2006-01-02 15:04"))
		}
		year, month, day := gate.Time.Date()
		hour, minute, second := gate.Time.Clock()
		at := time.Date(year, month, day, hour, minute, second, 0, zone)
		gate.Time, gate.Zoneless = at.UTC(), false
		l.Warn("the time in the gate of %s names no zone, and is taken as %s", p, at.Format("2006-01-02T15:04-07:00"))
	}
	return nil
}

func because(format string, args ...any) model.StageReason {
	return model.StageReason{Text: fmt.Sprintf(format, args...)}
}

// unmet names the first condition that is not known to hold. It looks at GitHub only once the earlier ones do.
func unmet(w *world.World, gate model.Gate, places map[string]model.Place) model.StageReason {
	for _, key := range gate.After {
		before, known := places[key]
		if !known {
			return because("waits for %s, which is not in the chain", key)
		}
		switch stage := before.Node().Stage; {
		case stage.Failed() && !gate.AllowPartial:
			return because("waits for %s, which is %s", key, stage)
		case !gate.Landed && carries(w, before, gate.AllowPartial), stage.Done(), stage.Failed():
		case !gate.AllowPartial || !doomed(before, places):
			return because("waits for %s", key)
		}
	}
	if w.Now.Before(gate.Time) {
		return because("waits %s", times.Until(gate.Time))
	}
	for _, ref := range slices.Concat(gate.Closed, gate.Merged) {
		item, known := w.RecentItem(w.Spelled(ref))
		switch merge := slices.Contains(gate.Merged, ref); {
		case !known || item.State == model.Missing:
			return because("waits for %s, which cannot be read", ref)
		case merge && item.State == model.Closed:
			return model.StageReason{
				Text: "waits for the merge of " + ref.String() + ", which was closed instead",
				Code: model.CodeClosedInstead,
			}
		case merge && item.State != model.Merged:
			return because("waits for the merge of %s", ref)
		case item.State == model.Open:
			return because("waits for %s to be closed", ref)
		}
	}
	for _, tag := range gate.Released {
		tags, _ := world.Ask(w, model.PublishedTags{}, w.Began.Add(-world.FeedMaxAge))
		if !slices.ContainsFunc(tags, func(published string) bool { return release.IsTagOf(published, tag) }) {
			return because("waits for the release %s", tag)
		}
	}
	return model.StageReason{}
}

// carries reports whether each task of a wave, or one task, is done or has a pull request to stand on.
func carries(w *world.World, p model.Place, partly bool) bool {
	return !p.Wave.OpenedAt.IsZero() && !slices.ContainsFunc(backlog.TasksAt(p), func(task model.Task) bool {
		ended := task.Stage.Done() || partly && task.Stage.Failed()
		return !ended && !backlog.Carries(w, task.Item, task.Item.Repo)
	})
}

// doomed reports whether a failure keeps something from ever starting, unless a person steps in.
func doomed(p model.Place, places map[string]model.Place) bool {
	seen := map[*model.Node]bool{} // a stored chain may have been edited by hand
	var behindFailure func(p model.Place) bool
	behindFailure = func(p model.Place) bool {
		gated := []*model.Node{&p.Wave.Node, p.Node()}
		return !p.Node().Stage.Done() && slices.ContainsFunc(gated, func(node *model.Node) bool {
			if seen[node] || !node.OpenedAt.IsZero() || node.Gate.AllowPartial {
				return false
			}
			seen[node] = true
			return slices.ContainsFunc(node.Gate.After, func(key string) bool {
				before, known := places[key]
				return known && before.Wave != nil && (before.Node().Stage.Failed() || behindFailure(before))
			})
		})
	}
	return behindFailure(p)
}
