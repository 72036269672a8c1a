package chain

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const (
	leastSteps    = 3
	maxTitleRunes = 120
	maxNameBytes  = 30
)

var (
	phaseLine = regexp.MustCompile(
		`(?i)^(?:#{1,6}\s*|\*\*)((?:phase|stage|step|wave|part|milestone)\s+(?:\d+|[a-z]\b|[ivx]+\b|one|two|three|four|five|six).*)$`)
	headingLine = regexp.MustCompile(`^#{1,6}\s`)
	fenceLine   = regexp.MustCompile("^(?:~~~|```+[^`]*$)")
	entryLine   = regexp.MustCompile(`^(\s*)(?:([-*+])|\d{1,3}[.)])\s+(?:\[([ xX])\]\s+)?(\S.*)$`)
	repoName    = regexp.MustCompile(`(?:^|[\s(\x60])([\w-]+/[\w.-]*\w)(?:$|[\s),.:\x60])`)
	// A numbered list under such a heading tells what happens, and not what to do.
	reportHeading = regexp.MustCompile(`(?i)reproduc|acceptance|expected|checklist`)
	notSlug       = regexp.MustCompile(`[^a-z0-9]+`)
)

func slug(text string) string {
	name := strings.Trim(notSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
	for len(name) > maxNameBytes && strings.Contains(name, "-") {
		name = name[:strings.LastIndexByte(name, '-')]
	}
	return name[:min(len(name), maxNameBytes)]
}

// step is an entry of an issue's outline.
type step struct {
	text     string
	indent   int
	numbered bool
	boxed    bool // it has a check box
	done     bool
	parts    []step
}

// shownLines returns the lines of a text that are neither fenced code nor in an HTML comment. It keeps their indents
// and marks, by which the outline goes.
func shownLines(body string) (lines []string) {
	var fence string
	var commented bool
	for line := range strings.SplitSeq(prose.Printable(body), "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case commented || strings.HasPrefix(trimmed, "<!--"):
			commented = !strings.Contains(line, "-->")
		case fenceLine.MatchString(trimmed):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		default:
			lines = append(lines, strings.ReplaceAll(line, "\t", "    "))
		}
	}
	return lines
}

// outline reads the phases of a text, and the entries that stand outside them.
func outline(body string) (phases, loose []step) {
	// A heading that is deeper than its phase's stays inside it. Level is 0 outside one.
	into, level := &loose, 0
	for _, line := range shownLines(body) {
		depth := len(line) - len(strings.TrimLeft(line, "#"))
		switch phase, entry := phaseLine.FindStringSubmatch(line), entryLine.FindStringSubmatch(line); {
		case phase != nil:
			phases = append(phases, step{text: strings.Trim(phase[1], "*: ")})
			into, level = &phases[len(phases)-1].parts, depth
		case headingLine.MatchString(line):
			if level > 0 && depth > level {
				into = &phases[len(phases)-1].parts
			} else {
				into, level = &loose, 0
			}
			if reportHeading.MatchString(line) {
				into = new([]step)
			}
		case entry != nil:
			found := step{
				text: strings.TrimSpace(entry[4]), indent: len(entry[1]), numbered: entry[2] == "",
				boxed: entry[3] != "", done: strings.EqualFold(entry[3], "x"),
			}
			if last := list.Tail(*into, 1); len(last) > 0 && found.indent >= last[0].indent+2 {
				last[0].parts = append(last[0].parts, found)
			} else {
				*into = append(*into, found)
			}
		}
	}
	return phases, loose
}

// Draft makes waves of a text's structure, and says why it looks like a
// chain. The reason is empty if it does not.
func Draft(body string, home model.Repo) (waves []model.Wave, why string) {
	phases, loose := outline(body)
	numbered := list.Only(loose, func(s step) bool { return s.numbered })
	boxed := list.Only(loose, func(s step) bool { return s.boxed && !s.done })
	var inRepos []step
	repos := map[model.Repo]bool{}
	for _, s := range loose {
		if repo := repoIn(s.text, home); repo != "" {
			inRepos, repos[repo] = append(inRepos, s), true
		}
	}
	switch {
	case len(phases) >= 2:
		why = "it has " + prose.Plural(len(phases), "phase")
	case len(numbered) >= leastSteps:
		phases, why = numbered, "it has "+prose.Plural(len(numbered), "numbered step")
	case len(boxed) >= leastSteps:
		phases, why = []step{{text: "Tasks", parts: boxed}}, "it has a list of "+prose.Plural(len(boxed), "open task")
	case len(repos) >= 2:
		phases, why = []step{{text: "Tasks", parts: inRepos}}, "it lists work"
	default:
		return nil, ""
	}
	clear(repos)
	adopted, waveNames := map[model.Ref]bool{}, map[string]bool{}
	for _, phase := range phases {
		wave := model.Wave{Node: draftNode(phase.text, "wave", waveNames)}
		parts, taskNames := phase.parts, map[string]bool{}
		if len(parts) == 0 {
			parts = []step{{text: phase.text}}
		}
		for _, part := range list.Without(parts, func(s step) bool { return s.done || phase.done }) {
			task := draftTask(part, taskNames, home)
			if !adopted[task.Item] || task.Item.IsZero() {
				wave.Tasks, adopted[task.Item] = append(wave.Tasks, task), true
			}
			repos[cmp.Or(task.Repo, task.Item.Repo, home)] = true
		}
		if len(wave.Tasks) > 0 {
			waves = append(waves, wave)
		}
	}
	if len(waves) == 0 {
		return nil, ""
	} else if len(repos) > 1 {
		why += fmt.Sprintf(", over %d repositories", len(repos))
	}
	return waves, why
}

func draftNode(text, fallback string, taken map[string]bool) model.Node {
	title := []rune(prose.OneLine(strings.ReplaceAll(text, "**", "")))
	node := model.Node{
		Name: cmp.Or(slug(string(title)), fallback), Title: string(list.Head(title, maxTitleRunes)),
	}
	if strings.Trim(node.Name, "0123456789") == "" { // it would pass for an issue's number
		node.Name = "issue-" + node.Name
	}
	for name, n := node.Name, len(taken)+1; taken[node.Name]; n++ {
		node.Name = name + "-" + strconv.Itoa(n)
	}
	taken[node.Name] = true
	return node
}

func draftTask(s step, taken map[string]bool, home model.Repo) model.Task {
	task := model.Task{Node: draftNode(s.text, "task", taken), Repo: repoIn(s.text, home)}
	if ref, err := model.ParseRef(strings.TrimSpace(s.text), home); err == nil &&
		strings.EqualFold(ref.Repo.Owner(), home.Owner()) && strings.ContainsAny(s.text, "#/") {
		return model.Task{Node: model.Node{Name: task.Name, Item: ref}}
	}
	task.Body = s.text
	for _, part := range s.parts {
		task.Body += "\n- " + part.text
	}
	if task.Repo.Is(home) {
		task.Repo = ""
	}
	return task
}

// repoIn finds a repository of home's owner in a text.
func repoIn(text string, home model.Repo) model.Repo {
	for _, match := range repoName.FindAllStringSubmatch(text, -1) {
		if repo, err := model.ParseRepo(match[1]); err == nil && strings.EqualFold(repo.Owner(), home.Owner()) {
			return repo
		}
	}
	return ""
}
