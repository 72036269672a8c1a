package chain

import (
	"slices"
	"strconv"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// adoptAdditions takes in the sub-issues that people have added: under a wave as
// its tasks, and under the chain as new last waves.
func adoptAdditions(l *ledger.Ledger, chain *model.Chain) (known bool) {
	added := func(parent model.Ref) []model.Ref {
		children, read := l.SubIssues(parent)
		known = known && read
		return list.Without(children, func(ref model.Ref) bool {
			_, placed := world.PlaceOf(l.World, ref)
			item, read := l.Snapshot.Items[ref].Get()
			if !placed {
				item, read = l.Item(ref)
				known = known && read
			}
			discarded := chain.Planned && item.State == model.Closed && item.NotPlanned // with an earlier plan
			return placed || !read || discarded || world.TooPrivate(l.World, item.Private)
		})
	}
	known = true
	if flat := chain.Waves[0].Item == chain.Item; !flat {
		for _, ref := range added(chain.Item) {
			name := "wave-" + strconv.Itoa(len(chain.Waves)+1)
			for slices.ContainsFunc(chain.Waves, func(w model.Wave) bool { return w.Name == name }) {
				name += "_"
			}
			wave := waveOf(l.World, ref, name)
			wave.Stage = model.StageGated
			addWave(chain, wave)
			l.ForgetChains()
			logPlace(l, model.Place{Chain: chain, Wave: &wave}, string(wave.Stage), "added by hand")
		}
	}
	for i := range chain.Waves {
		wave := &chain.Waves[i]
		if len(wave.Tasks) > 0 && wave.Tasks[0].Item == wave.Item {
			continue // it is its own task, and waits for its sub-issues as any issue does
		}
		for _, ref := range added(wave.Item) {
			task := taskFor(l.World, ref, wave.Tasks)
			wave.Tasks = append(wave.Tasks, task)
			l.ForgetChains()
			logPlace(l, model.Place{Chain: chain, Wave: wave, Task: &task}, string(task.Stage), "added by hand")
		}
	}
	return known
}

// logPlace logs what has happened to a wave or a task.
func logPlace(l *ledger.Ledger, p model.Place, outcome, why string) {
	event := model.Event{Type: model.EventWave, Item: p.Node().Item, Outcome: outcome, Detail: p.String() + ": " + why}
	if p.Task != nil {
		event.Type = model.EventTask
	}
	l.Log(event)
}

// addWave adds one that waits for the last.
func addWave(chain *model.Chain, wave model.Wave) {
	if len(chain.Waves) > 0 {
		wave.Gate.After = []string{chain.Waves[len(chain.Waves)-1].Name}
	}
	chain.Waves = append(chain.Waves, wave)
}

func issueName(ref model.Ref) string { return "issue-" + strconv.Itoa(ref.Number) }

// nameWithRepo tells an issue of another repository from home's of the same number.
func nameWithRepo(w *world.World, ref model.Ref) string {
	if ref.Repo == w.Home {
		return issueName(ref)
	}
	return slug(ref.Repo.Name()) + "-" + strconv.Itoa(ref.Number)
}

func nodeFor(w *world.World, ref model.Ref, name string) model.Node {
	node := model.Node{Name: name, Item: ref, Placed: true, Stage: model.StagePending, Since: w.Now}
	if item, known := w.Item(ref); known {
		node.Title = world.TitleOf(w, item)
	}
	return node
}

func taskFor(w *world.World, ref model.Ref, siblings []model.Task) model.Task {
	name := nameWithRepo(w, ref)
	for slices.ContainsFunc(siblings, func(t model.Task) bool { return t.Name == name }) {
		name += "_"
	}
	return model.Task{Node: nodeFor(w, ref, name)}
}

// waveOf makes a wave of an issue. One without sub-issues is its own only task.
func waveOf(w *world.World, ref model.Ref, name string) model.Wave {
	children, _ := w.SubIssues(ref)
	if len(children) == 0 {
		children = []model.Ref{ref}
	}
	wave := model.Wave{Node: nodeFor(w, ref, name)}
	for _, child := range children {
		if item, _ := w.Item(child); !world.TooPrivate(w, item.Private) {
			wave.Tasks = append(wave.Tasks, taskFor(w, child, wave.Tasks))
		}
	}
	return wave
}

// OfIssue takes an issue's sub-issues, or else the structure of its text.
func OfIssue(w *world.World, root model.Ref) (model.Chain, error) {
	children, known := w.SubIssues(root)
	if !known {
		return model.Chain{}, w.Unreadable("its sub-issues")
	}
	if len(children) == 0 {
		draft, _, err := Suggest(w, root)
		draft, _ = draft.Resolve(w.Home) // a draft has no faults
		return draft, err
	}
	chain, flat := model.Chain{Node: nodeFor(w, root, issueName(root))}, true
	for i, ref := range children {
		wave := waveOf(w, ref, "wave-"+strconv.Itoa(i+1))
		if item, _ := w.Item(ref); !world.TooPrivate(w, item.Private) && len(wave.Tasks) > 0 {
			addWave(&chain, wave)
			flat = flat && wave.Tasks[0].Item == ref
		}
	}
	if flat {
		chain.Waves = []model.Wave{waveOf(w, root, "wave-1")}
	}
	if !w.AllRead(list.Map(chain.Places(), func(p model.Place) model.Repo { return p.Node().Item.Repo })...) {
		return chain, w.FailedReads() // a wave could pass for a task
	}
	return chain, nil
}
