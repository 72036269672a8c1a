package statebranch

import (
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Memory is what a process last knew of the branch. The zero Memory knows nothing.
type Memory struct {
	State model.State

	ops []string
}

// Remember returns the memory of a version.
func (v *Version) Remember() Memory { return Memory{v.State, v.meta.Ops} }

// RememberWith returns the memory of a change that has landed on a version.
func (v *Version) RememberWith(change Change) Memory {
	return Memory{change.State, list.With(v.meta.Ops, change.Op)}
}

// Lacks reports whether the branch was deleted or rewound since. A shallow copy
// has no history to ask, so this goes by the operation ids.
func (v *Version) Lacks(m Memory) bool {
	if len(m.ops) == 0 || v.Holds(m.ops[len(m.ops)-1]) {
		return false
	}
	crowdedOut := len(v.meta.Ops) == keptOps && !slices.ContainsFunc(m.ops, v.Holds) &&
		v.State.Team.Seq >= m.State.Team.Seq
	return !crowdedOut
}
