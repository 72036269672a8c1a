package wake_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
)

func TestDraftChain(t *testing.T) {
	const steps, fence = "1. a\n2. b\n3. c\n", "```"
	for name, c := range map[string]struct{ body, waves, why string }{
		"phases":            {"Intro\n- no task\n## Phase 1: Store\n- [ ] a\n  - detail\n- [x] done\n- b\n## Phase 2\nProse\n## Notes\n- none", "phase-1-store[a b] phase-2[phase-2]", "it has 2 phases"},
		"bold phases, CRLF": {"**Stage A**\r\n- a\r\n**Stage B:** Ship\r\n- b\r\n", "stage-a[a] stage-b-ship[b]", "it has 2 phases"},
		"inner headings":    {"## Phase 1\n### Acceptance\n- fast\n### Work\n- a\n## Phase 2\n### Work\n- b", "phase-1[a] phase-2[b]", "it has 2 phases"},
		"a finished phase":  {"# Part 1\n- [x] a\n# Part 2\n- [ ] b", "part-2[b]", "it has 2 phases"},
		"steps":             {"1. a\n   - x\n\t- y\n2) b\n3. c", "a[x y] b[b] c[c]", "it has 3 numbered steps"},
		"a task list":       {"- [ ] a\n- [x] done\n* [ ] b\n- plain\n+ [ ] c", "tasks[a b c]", "it has a list of 3 open tasks"},
		"an indented list":  {"  - [ ] a\n  - [ ] b\n  - [ ] c", "tasks[a b c]", "it has a list of 3 open tasks"},
		"adopted issues":    {"- [ ] #4\n- [ ] #4\n- [ ] acme/web#5\n- [ ] rival/app#6", "tasks[issue-4=acme/app#4 acme-web-5=acme/web#5 rival-app-6]", "it has a list of 4 open tasks, over 2 repositories"},
		"repositories":      {"- acme/app: a\n- b in `acme/web`\n- rival/app too\n- either/or", "tasks[acme-app-a b-in-acme-web@acme/web]", "it lists work, over 2 repositories"},
		"clashing names":    {"- [ ] a\n- [ ] a 3\n- [ ] a\n- [ ] 日本\n- [ ] 語", "tasks[a a-3 a-4 task task-5]", "it has a list of 5 open tasks"},
		"after a fence":     {"~~~\n" + fence + "\n~~~\n" + fence + "x" + fence + "\n" + steps, "a[a] b[b] c[c]", "it has 3 numbered steps"},

		"plain":              {body: "It crashes.\n\n- on Linux\n- on macOS\n- on Windows"},
		"two steps":          {body: "1. a\n2. b"},
		"one phase":          {body: "## Phase 1\n- a"},
		"all done":           {body: "1. [x] a\n2. [x] b\n3. [x] c"},
		"a bug report":       {body: "### Steps to reproduce\n" + steps},
		"fenced":             {body: fence + "md\n" + steps + fence},
		"a fence in a fence": {body: "`" + fence + "\n" + fence + "\n" + steps + fence + "\n`" + fence},
		"a template's hint":  {body: "<!-- Say:\n" + steps + "-->"},
	} {
		t.Run(name, func(t *testing.T) {
			waves, why := chain.Draft(c.body, "acme/app")
			var got []string
			for _, wave := range waves {
				var tasks []string
				for _, task := range wave.Tasks {
					tasks = append(tasks, task.Name+strings.TrimSuffix("="+task.Item.String(), "=")+strings.TrimSuffix("@"+string(task.Repo), "@"))
				}
				got = append(got, fmt.Sprint(wave.Name, tasks))
			}
			if strings.Join(got, " ") != c.waves || why != c.why {
				t.Errorf("got %q as %q, want %q as %q", got, why, c.waves, c.why)
			}
			if _, problems := (model.Chain{Waves: waves}).Resolve("acme/app"); why != "" && len(problems) > 0 {
				t.Errorf("the draft has faults: %v", problems)
			}
		})
	}
}

func TestADraftDropsNoTaskToFitGitHub(t *testing.T) {
	waves, _ := chain.Draft(strings.Repeat("- [ ] a\n", 150), "acme/app")
	if _, problems := (model.Chain{Waves: waves}).Resolve("acme/app"); len(problems) != 1 || !strings.Contains(problems[0].Text, "150 tasks") {
		t.Errorf("got %v, want a refusal of 150 tasks", problems)
	}
}

func TestADefinitionForAnUnknownAgentIsWarnedOf(t *testing.T) {
	s := team(t, ada)
	tasks := []model.Task{{Node: model.Node{Name: "api"}, Agent: "ada"}, {Node: model.Node{Name: "ui"}, Family: "claud"}}
	s.defined = []model.Definition{{Name: "search", Chain: model.Chain{Waves: []model.Wave{{Tasks: tasks}}}}}
	warnings := s.preview(wake.Chains{Words: []string{"search"}, Defined: true}).Warnings
	equal(t, "warnings", len(warnings), 1)
	contains(t, warnings[0], "the task ui of the chain search is for an agent of the family claud")
}
