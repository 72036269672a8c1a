package ghsource

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

type field struct {
	Typename string `graphql:"__typename"`
	Select   struct {
		ID         model.NodeID
		Name       string
		Options    []model.Option
		IssueField struct {
			Select struct{ Options []sharedOption } `graphql:"... on IssueFieldSingleSelect"`
		}
	} `graphql:"... on ProjectV2SingleSelectField"`
	Plain struct {
		Name string `graphql:"plainName: name"`
	} `graphql:"... on ProjectV2Field"`
	Iteration struct {
		Name          string
		Configuration struct {
			Iterations []struct {
				Title, StartDate string
				Duration         int
			}
		}
	} `graphql:"... on ProjectV2IterationField"`
}

type sharedOption struct {
	Name     string
	Priority int
}

func (f field) name() string { return cmp.Or(f.Select.Name, f.Iteration.Name) }

func (f field) isIteration() bool { return f.Typename == "ProjectV2IterationField" }

// optionNames lists a field's choices in order, also where the column shows an
// organization's issue field.
func (f field) optionNames() (names []string) {
	shared := slices.Clone(f.Select.IssueField.Select.Options)
	slices.SortStableFunc(shared, func(a, b sharedOption) int { return cmp.Compare(a.Priority, b.Priority) })
	for _, option := range shared {
		names = append(names, option.Name)
	}
	for _, option := range f.Select.Options {
		if !slices.Contains(names, option.Name) {
			names = append(names, option.Name)
		}
	}
	return names
}

// field returns a single-select or iteration field. It has no name if the board lacks it.
func (p project) field(name string) field {
	found, _ := list.Find(p.Fields.Nodes, func(f field) bool {
		return f.name() != "" && prose.SameName(f.name(), name)
	})
	return found
}

// effortField names the board's Size, or else its Estimate, which is usually a number.
func (p project) effortField() string {
	for _, wanted := range []string{"Size", "Estimate", "Effort"} {
		for _, f := range p.Fields.Nodes {
			if name := cmp.Or(f.name(), f.Plain.Name); name != "" && prose.SameName(name, wanted) {
				return name
			}
		}
	}
	return ""
}
