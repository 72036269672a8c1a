package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

type chainPart struct {
	Name  string      `json:"name"`
	Title *string     `json:"title"`
	Item  *model.Ref  `json:"item"`
	State model.Stage `json:"state"`
	Why   *string     `json:"reason"`
}

// Chain is the JSON of one.
type Chain struct {
	chainPart
	Progress int         `json:"progress"`
	Waves    []chainWave `json:"waves"`
}

type chainWave struct {
	chainPart
	Tasks []chainTask `json:"tasks"`
}

type chainTask struct {
	chainPart
	Attempts int        `json:"attempts"`
	Waiting  bool       `json:"waiting"`
	Pull     *model.Ref `json:"pull"`
}

func partJSON(n model.Node) chainPart {
	return chainPart{n.Name, OrNull(n.Title), OrNull(n.Item), n.Stage, OrNull(n.Why)}
}

// ChainsJSON returns the JSON of chain status.
func ChainsJSON(chains []model.Chain) []Chain {
	return Mapped(chains, func(c model.Chain) Chain {
		c.Why = c.Headline()
		return Chain{partJSON(c.Node), c.Progress(), Mapped(c.Waves, func(w model.Wave) chainWave {
			return chainWave{partJSON(w.Node), Mapped(w.Tasks, func(t model.Task) chainTask {
				return chainTask{partJSON(t.Node), t.Attempts, t.Waiting, OrNull(t.Pull)}
			})}
		})}
	})
}

func (s Screen) chainRow(c model.Chain) []string {
	return s.titled(1, c.Title, c.Name, c.Item.String(), string(c.Stage), fmt.Sprint(c.Progress(), "%"),
		s.Clock.Reword(c.Headline()))
}

// ChainTrees shows each chain with its waves and tasks. In a pipe, a line starts with the full name.
func (s Screen) ChainTrees(chains []model.Chain) error {
	var rows [][]string
	add := func(branch, path string, n model.Node, state, progress string) {
		name, why := path+n.Name, s.Clock.Reword(n.Why)
		if s.Terminal {
			name = branch + n.Name
		}
		if progress != "" {
			why = strings.TrimSuffix(progress+"; "+why, "; ")
		}
		rows = append(rows, s.titled(1, n.Title, name, n.Item.String(), state, why))
	}
	for _, chain := range chains {
		add("", "", chain.Node, string(chain.Stage), fmt.Sprint(chain.Progress(), "% complete"))
		for i, wave := range chain.Waves {
			branch, indent := treeLines(i, chain.Waves)
			add(branch, chain.Name+"/", wave.Node, string(wave.Stage), "")
			for j, task := range wave.Tasks {
				var attempt string
				if task.Attempts > 1 {
					attempt = fmt.Sprint("attempt ", task.Attempts)
				}
				branch, _ := treeLines(j, wave.Tasks)
				add(indent+branch, chain.Name+"/"+wave.Name+"/", task.Node, task.Word(), attempt)
			}
		}
	}
	return s.table("CHAIN | ISSUE | STATE | WHY", rows)
}

// treeLines returns what is drawn before one of some siblings, and before its children. The blanks are Braille's, as a
// table's cell loses its plain spaces.
func treeLines[T any](i int, siblings []T) (branch, indent string) {
	if i == len(siblings)-1 {
		return "└─", "⠀⠀"
	}
	return "├─", "│⠀"
}

// ChainPlan shows the issues that a start would make or adopt.
func (s Screen) ChainPlan(chain model.Chain) error {
	return s.table("PART | ISSUE | AFTER | TITLE", Mapped(chain.Places(), func(p model.Place) []string {
		n := p.Node()
		return []string{
			p.String(), cmp.Or(n.Item.String(), "new"), strings.Join(n.Gate.After, ", "), cmp.Or(n.Title, n.Name),
		}
	}))
}

// Listed is the JSON of a line of chain list.
type Listed struct {
	Name     string       `json:"name"`
	Item     *model.Ref   `json:"item"`
	State    *model.Stage `json:"state"`
	Progress int          `json:"progress"`
	Defined  bool         `json:"defined"`
	Error    *string      `json:"error"`
}

// ChainList merges the chains that were started with those that are defined.
func ChainList(chains []model.Chain, definitions []model.Definition) []Listed {
	list := Mapped(chains, func(c model.Chain) Listed {
		return Listed{Name: c.Name, Item: OrNull(c.Item), State: &c.Stage, Progress: c.Progress()}
	})
	for _, definition := range definitions {
		i := slices.IndexFunc(list, func(l Listed) bool { return l.Name == definition.Name })
		if i < 0 {
			i, list = len(list), append(list, Listed{Name: definition.Name})
		}
		list[i].Defined = true
		if definition.Err != nil {
			list[i].Error = new(definition.Err.Error())
		}
	}
	return list
}

// ChainList shows that list.
func (s Screen) ChainList(list []Listed) error {
	return s.table("CHAIN | ISSUE | STATE | PROGRESS | PROBLEM", Mapped(list, func(l Listed) []string {
		return []string{
			l.Name, cmp.Or(l.Item, &model.Ref{}).String(), string(*cmp.Or(l.State, new(model.Stage("not started")))),
			fmt.Sprint(l.Progress, "%"), *cmp.Or(l.Error, new("")),
		}
	}))
}
