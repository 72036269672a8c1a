package model

import (
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// Stage is the state of a chain, a wave or a task.
type Stage string

// The stages. A chain is running, paused, aborted, complete or partly failed.
const (
	StageGated       Stage = "GATED" // of a wave
	StagePending     Stage = "PENDING"
	StageRunning     Stage = "RUNNING"
	StageComplete    Stage = "COMPLETE"
	StagePartialFail Stage = "PARTIAL_FAIL"
	StagePaused      Stage = "PAUSED"
	StageAborted     Stage = "ABORTED"

	// Of a task only.
	StageStale   Stage = "STALE"
	StageKilled  Stage = "KILLED"
	StageRetry   Stage = "RETRY"
	StageFailed  Stage = "FAILED"
	StageSkipped Stage = "SKIPPED" // closed as not planned, or deleted
)

// Done reports whether nothing more is to be done in this stage.
func (s Stage) Done() bool { return s == StageComplete || s == StageSkipped }

// Failed reports whether the stage is one that a person must mend.
func (s Stage) Failed() bool { return s == StageFailed || s == StagePartialFail }

// Node is what a chain, a wave and a task have in common: each is an issue.
type Node struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"` // a wave's and a task's is kept only until its issue is made
	Item  Ref    `json:"item,omitzero"`  // in a definition, the issue that it adopts
	Made  bool   `json:"made,omitempty"` // by gh-wake
	// Placed means that its issue exists and, where GitHub allows, is under its parent.
	Placed bool `json:"placed,omitempty"`

	Stage Stage     `json:"state,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Why says what it waits for, or how it ended. It only rides along with other changes.
	Why  string  `json:"why,omitempty"`
	Code WhyCode `json:"code,omitempty"` // set and cleared with Why

	Gate     Gate      `json:"gate,omitzero"`
	OpenedAt time.Time `json:"openedAt,omitzero"` // when its gate opened, which never shuts again
	Asked    bool      `json:"asked,omitempty"`   // for its approval
	Approved bool      `json:"approved,omitempty"`
}

// Gate holds a wave or a task back until all of its conditions are met.
type Gate struct {
	After        []string  `json:"after,omitempty"` // each WAVE or WAVE/TASK
	Closed       []Ref     `json:"closed,omitempty"`
	Merged       []Ref     `json:"merged,omitempty"`
	Landed       bool      `json:"landed,omitempty"`   // what it comes after must be merged, and not just proven
	Released     []string  `json:"released,omitempty"` // tags
	Time         time.Time `json:"time,omitzero"`
	Zoneless     bool      `json:"-"` // Time names no zone, and stands in UTC until the chain's start gives it one
	Approval     bool      `json:"approval,omitempty"`
	AllowPartial bool      `json:"allowPartial,omitempty"` // a failure of what it comes after opens it too
}

// Chain is a definition and, once it is started, the state of its run.
type Chain struct {
	Node
	Waves []Wave `json:"waves"`

	Run       string    `json:"run,omitempty"` // tells its issues from those of an earlier run
	StartedAt time.Time `json:"startedAt,omitzero"`
	Build     *Build    `json:"build,omitempty"` // while some of its issues are missing
	Shown     string    `json:"shown,omitempty"` // a hash of what its issue shows
	// Planned means that an agent has proposed it. Note is what its approval said, for every task's brief.
	Planned bool   `json:"planned,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Wave is some tasks that run in parallel.
type Wave struct {
	Node
	Tasks  []Task `json:"tasks"`
	Closed bool   `json:"closed,omitempty"` // gh-wake has closed its issue
}

// Task is an issue for one agent.
type Task struct {
	Node
	Repo   Repo     `json:"repo,omitempty"`
	Agent  Name     `json:"agent,omitempty"`
	Family string   `json:"family,omitempty"`
	Labels []string `json:"labels,omitempty"`

	Attempts int    `json:"attempts,omitempty"`
	Kills    int    `json:"kills,omitempty"`   // since a person last retried it
	Waiting  bool   `json:"waiting,omitempty"` // it has not started by its deadline
	Pull     Ref    `json:"pull,omitzero"`
	Report   string `json:"report,omitempty"`
	// Result is the start of what its agent has published: its pull request's text, or its answer.
	Result string `json:"result,omitempty"`
}

// Word is a task's stage, unless it waits past its deadline.
func (t Task) Word() string {
	if t.Waiting {
		return "waiting"
	}
	return string(t.Stage)
}

// Ended reports whether nothing can change the chain any more.
func (c Chain) Ended() bool { return c.Stage == StageComplete || c.Stage == StageAborted }

// Count returns how many tasks are complete, of those that are not skipped.
func (c Chain) Count() (complete, all int) {
	for _, p := range c.Tasks() {
		if p.Task.Stage == StageComplete {
			complete++
		}
		if p.Task.Stage != StageSkipped {
			all++
		}
	}
	return complete, all
}

// Progress is the percentage of its tasks that are complete, rounded down.
func (c Chain) Progress() int {
	complete, all := c.Count()
	if all == 0 {
		return 100
	}
	return 100 * complete / all
}

// Headline says in a line what a chain is doing or waiting for.
func (c Chain) Headline() string {
	if c.Why != "" || c.Ended() {
		return c.Why
	}
	for _, stages := range [][]Stage{{StagePartialFail}, {StageRunning, StagePending}, {StageGated}} {
		for _, wave := range c.Waves {
			if slices.Contains(stages, wave.Stage) {
				return "wave " + wave.Name + " " + wave.Why
			}
		}
	}
	return ""
}

// Clone returns a copy that shares no wave or task.
func (c Chain) Clone() Chain {
	c.Waves = slices.Clone(c.Waves)
	for i := range c.Waves {
		c.Waves[i].Tasks = slices.Clone(c.Waves[i].Tasks)
	}
	return c
}

// Places lists a chain, and then each wave before its tasks.
func (c *Chain) Places() []Place {
	all := []Place{{Chain: c}}
	for i := range c.Waves {
		wave := &c.Waves[i]
		all = append(all, Place{c, wave, nil})
		for j := range wave.Tasks {
			all = append(all, Place{c, wave, &wave.Tasks[j]})
		}
	}
	return all
}

// Tasks lists the tasks of all waves.
func (c *Chain) Tasks() []Place {
	return slices.DeleteFunc(c.Places(), func(p Place) bool { return p.Task == nil })
}

// ByKey indexes the chain's parts by the names that gates use.
func (c *Chain) ByKey() map[string]Place {
	places := map[string]Place{}
	for _, p := range c.Places() {
		places[p.Key()] = p
	}
	return places
}

// Takers says in words who may take the task.
func (t *Task) Takers() string {
	switch {
	case t.Agent != "":
		return string(t.Agent)
	case t.Family != "":
		return "an agent of the family " + t.Family
	}
	return "any agent whose labels suit it"
}

// Undone counts the tasks that are not done.
func (w *Wave) Undone() int {
	return len(list.Without(w.Tasks, func(t Task) bool { return t.Stage.Done() }))
}

// ToGo says how many tasks are left.
func (w *Wave) ToGo() string {
	return fmt.Sprintf("has %d of %s to go", w.Undone(), prose.Plural(len(w.Tasks), "task"))
}

// SetReport keeps a report, masked and cut, for the briefs of later tasks.
func (t *Task) SetReport(report string) { t.Report = prose.Cut(prose.Mask(report), maxTaskReportBytes) }

// Explain stores why the node is in its stage.
func (n *Node) Explain(why StageReason) { n.Why, n.Code = prose.Scrub(why.Text), why.Code }

const maxTaskReportBytes = 1000
