package world

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// GitHub nests sub-issues no deeper than this.
const maxParents = 8

// Of the excluded labels, these are about the work. Others, such as "epic", are about the one issue that has them.
var inheritedLabels = []string{"blocked", "wontfix", "duplicate"}

// Parents returns the issues above a sub-issue, nearest first, and whether all could be read.
func Parents(w *World, item model.Item) (parents []model.Item, known bool) {
	for !item.Parent.IsZero() && len(parents) < maxParents {
		if item, known = w.Item(item.Parent); !known {
			return parents, false
		}
		parents = append(parents, item)
	}
	return parents, true
}

// NameParent names an issue above another, unless that would reveal a private repository.
func NameParent(w *World, parent model.Item) string {
	if TooPrivate(w, parent.Private) {
		return "a parent in a private repository"
	}
	return "the parent " + parent.Ref.String()
}

// ParentRuledOut objects to a sub-issue of something that a person has stopped or taken over.
func ParentRuledOut(w *World, item model.Item) Obstacle {
	parents, known := Parents(w, item)
	for _, parent := range parents {
		name := NameParent(w, parent)
		if record := w.Record(parent.Ref); record.Awaits(model.WaitTakenOver) {
			return Because(ExcludedParent, "has %s, which was %s", name, record.Parked.Reason)
		} else if parent.State == model.Closed && parent.NotPlanned {
			return Because(ExcludedParent, "has %s, which was closed as not planned", name)
		}
		for _, meaning := range inheritedLabels {
			label, has := prose.FirstAlike(parent.Labels, []string{meaning})
			if !has || parent.State != model.Open {
				continue
			}
			if _, excluded := ExcludedBy(w, []string{label}); excluded {
				return Because(ExcludedParent, "has %s, which is labelled %s", name, meaning)
			}
		}
	}
	if !known {
		return Because(ExcludedUnreadable, "cannot be judged, as its parent is unreadable")
	}
	return Obstacle{}
}
