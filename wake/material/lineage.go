package material

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Lineage is what a task's brief says of its chain.
type Lineage struct {
	Task    string // CHAIN/WAVE/TASK
	Chain   model.Node
	Note    string       // of the person who approved its plan
	Earlier []model.Task // those that it waited for, the nearest first
}

func lineage(w *world.World, ref model.Ref) *Lineage {
	p, is := world.TaskOf(w, cmp.Or(w.Record(ref).Issue, ref))
	if !is {
		return nil
	}
	lineage, places := &Lineage{Task: p.String(), Chain: p.Chain.Node, Note: p.Chain.Note}, p.Chain.ByKey()
	seen := map[string]bool{p.Key(): true, p.Wave.Name: true}
	for queue := slices.Concat(p.Task.Gate.After, p.Wave.Gate.After); len(queue) > 0; queue = queue[1:] {
		before := places[queue[0]]
		if seen[queue[0]] || before.Wave == nil {
			continue
		}
		seen[queue[0]], queue = true, append(queue, before.Awaits()...)
		if before.Task != nil {
			lineage.Earlier = append(lineage.Earlier, *before.Task)
		}
	}
	return lineage
}
