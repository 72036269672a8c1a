package model

import (
	"slices"
)

// Place points at a chain, one of its waves or one of their tasks, in the decision's own copy.
type Place struct {
	Chain *Chain
	Wave  *Wave
	Task  *Task
}

// Node returns the chain, wave or task that is meant.
func (p Place) Node() *Node {
	switch {
	case p.Task != nil:
		return &p.Task.Node
	case p.Wave != nil:
		return &p.Wave.Node
	}
	return &p.Chain.Node
}

// Key names it within its chain, as a gate does.
func (p Place) Key() string {
	switch {
	case p.Task != nil:
		return p.Wave.Name + "/" + p.Task.Name
	case p.Wave != nil:
		return p.Wave.Name
	}
	return ""
}

func (p Place) String() string {
	if p.Wave == nil {
		return p.Chain.Name
	}
	return p.Chain.Name + "/" + p.Key()
}

// Repo returns the repository that its issue belongs in.
func (p Place) Repo(home Repo) Repo {
	if p.Task != nil && p.Task.Repo != "" {
		return p.Task.Repo
	}
	return home
}

// Awaits lists what must have ended before something can end.
func (p Place) Awaits() []string {
	keys := slices.Clone(p.Wave.Gate.After)
	if p.Task != nil {
		return append(keys, p.Task.Gate.After...)
	}
	for _, task := range p.Wave.Tasks {
		keys = append(keys, p.Wave.Name+"/"+task.Name)
	}
	return keys
}

// WhyCode marks the few reasons of a [Node] that later decisions act on, so that no rule reads their wording.
type WhyCode string

const (
	CodeRootClosed    WhyCode = "root-closed"
	CodeWaveDropped   WhyCode = "wave-dropped"
	CodePullMerged    WhyCode = "pull-merged"
	CodeClosedInstead WhyCode = "closed-instead" // its gate waits for the merge of what was closed
	CodeAnswered      WhyCode = "answered"       // its result is no commit
	CodeAllBusy       WhyCode = "all-busy"
)

// StageReason is a node's Why with its Code. The zero value is none.
type StageReason struct {
	Text string
	Code WhyCode
}
