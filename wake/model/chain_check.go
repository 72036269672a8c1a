package model

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

const (
	maxSubIssues = 100 // GitHub's limit
	// GitHub allows 500 new pieces of content an hour, and comments count too.
	maxChainIssues = 400
	// Past so many, no more misspelt names are looked into.
	maxChainProblems = 20
)

// ChainProblem is a fault of a definition.
type ChainProblem struct {
	Wave, Task int  // indexes, or -1
	InGate     bool // of that wave or task
	Text       string
}

// Resolve checks a definition for a repository, and returns it with full names in its
// gates. A wave whose gate has no After, not even an empty one, comes after the wave before it.
func (c Chain) Resolve(home Repo) (Chain, []ChainProblem) {
	if whole := (Place{Chain: &c}); len(c.Places()) > 2*maxChainIssues {
		return c, []ChainProblem{{Wave: -1, Task: -1, Text: whole.misfit(home)}} // the other checks take quadratic time
	}
	c = c.Clone()
	var problems []ChainProblem
	fail := func(p Place, inGate bool, format string, args ...any) {
		problem := ChainProblem{-1, -1, inGate, fmt.Sprintf(format, args...)}
		for i := range c.Waves {
			if p.Wave == &c.Waves[i] {
				problem.Wave = i
			}
			for j := range c.Waves[i].Tasks {
				if p.Task == &c.Waves[i].Tasks[j] {
					problem.Task = j
				}
			}
		}
		problems = append(problems, problem)
	}
	keys, items, previous := map[string]bool{}, map[string]string{}, ""
	implied := map[*Node]bool{}
	for _, p := range c.Places() {
		node := p.Node()
		if keys[p.Key()] {
			fail(p, false, "%s appears twice; rename one", p.Key())
		}
		item := strings.ToLower(node.Item.String())
		if other, taken := items[item]; taken && item != "" {
			fail(p, false, "%s is adopted twice, also by %s; keep one", node.Item, other)
		}
		keys[p.Key()], items[item] = true, p.String()
		if problem := p.misfit(home); problem != "" {
			fail(p, false, "%s", problem)
		}
		if p.Wave != nil && p.Task == nil {
			if node.Gate.After == nil && previous != "" {
				node.Gate.After, implied[node] = []string{previous}, true
			}
			previous = node.Name
		}
	}
	for _, p := range c.Places() {
		after := slices.Clone(p.Node().Gate.After)
		for i, name := range after {
			var err error
			if len(problems) > maxChainProblems {
				break
			} else if after[i], err = c.KeyOf(name, p); err != nil {
				fail(p, true, "%v", err)
			}
		}
		p.Node().Gate.After = after
	}
	if len(problems) == 0 {
		if cycle := c.cycle(); cycle != nil {
			// The fault is shown at a gate that somebody wrote.
			written := slices.IndexFunc(cycle[:len(cycle)-1], func(p Place) bool {
				return !implied[p.Node()] && slices.Contains(p.Node().Gate.After, cycle[slices.Index(cycle, p)+1].Key())
			})
			fail(cycle[max(0, written)], true, "these wait for each other for ever: %s; take one out of a gate",
				strings.Join(list.Map(cycle, Place.Key), " → "))
		}
	}
	return c, problems
}

// KeyOf takes a name for a wave, else for a task of the same wave, else for the only task of that name.
func (c *Chain) KeyOf(name string, from Place) (string, error) {
	var tasks, all []string
	for _, p := range c.Places()[1:] {
		if all = append(all, p.Node().Name); p.Key() == name {
			return name, nil
		} else if p.Task != nil && p.Task.Name == name {
			tasks = append(tasks, p.Key())
		}
	}
	if from.Task != nil && from.Task.Name != name && slices.Contains(tasks, from.Wave.Name+"/"+name) {
		return from.Wave.Name + "/" + name, nil
	}
	switch near, typo := prose.Closest(name, all); {
	case len(tasks) == 1:
		return tasks[0], nil
	case len(tasks) > 1:
		return name, fault.Misused.Errorf("%q is ambiguous; write one of %s", name, strings.Join(tasks, ", "))
	case typo:
		return name, fault.Misused.Errorf("%q is no wave or task of %s; did you mean %s?", name, c.Name, near)
	}
	return name, fault.Misused.Errorf("%q is no wave or task of %s; check its spelling", name, c.Name)
}

// cycle returns parts that wait for each other, the first again at the end, or nil.
func (c *Chain) cycle() []Place {
	places, clean := c.ByKey(), map[string]bool{}
	var visit func(path []Place) []Place
	visit = func(path []Place) []Place {
		last := path[len(path)-1]
		if i := slices.Index(path, last); i < len(path)-1 {
			return path[i:]
		}
		for _, key := range last.Awaits() {
			if clean[key] {
				continue
			}
			if cycle := visit(list.With(path, places[key])); cycle != nil {
				return cycle
			}
		}
		clean[last.Key()] = true
		return nil
	}
	for _, p := range c.Places()[1:] {
		if cycle := visit([]Place{p}); cycle != nil {
			return cycle
		}
	}
	return nil
}

// misfit says why GitHub could not hold a part of a definition.
func (p Place) misfit(home Repo) string {
	for _, repo := range []Repo{p.Node().Item.Repo, p.Repo("")} {
		if repo != "" && !strings.EqualFold(repo.Owner(), home.Owner()) {
			return fmt.Sprintf("%s belongs to another owner than %s, and GitHub allows no sub-issue there; "+
				"move the task", repo, home)
		}
	}
	switch {
	case p.Task != nil:
	case p.Wave != nil && len(p.Wave.Tasks) == 0:
		return fmt.Sprintf("wave %s has no tasks; add one, or remove it", p.Wave.Name)
	case p.Wave != nil && len(p.Wave.Tasks) > maxSubIssues:
		return fmt.Sprintf("wave %s has %d tasks, and GitHub allows %d sub-issues; split it", p.Wave.Name,
			len(p.Wave.Tasks), maxSubIssues)
	case p.Wave != nil:
	case len(p.Chain.Waves) == 0:
		return "the chain has no waves; add one"
	case len(p.Chain.Waves) > maxSubIssues:
		return fmt.Sprintf("the chain has %d waves, and GitHub allows %d sub-issues; split it", len(p.Chain.Waves),
			maxSubIssues)
	case len(p.Chain.Places()) > maxChainIssues:
		return fmt.Sprintf("the chain has %d issues, and the limit is %d; split it", len(p.Chain.Places()),
			maxChainIssues)
	}
	return ""
}
