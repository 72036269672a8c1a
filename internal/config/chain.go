package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// GitHub's limits, less the room for our marks and the status section.
const (
	maxTitleRunes = 256
	maxBodyRunes  = 30_000
)

// Each name in a gate is looked up among all parts.
const maxGateNames = 2000

// A name of digits alone would pass for an issue's number.
var partName = regexp.MustCompile(`^(\d+[a-z_.-]|[a-z])[a-z0-9_.-]{0,60}$`)

// ChainName returns the name of the chain in a file, if it is one.
func ChainName(file string) (name string, is bool) {
	name = strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	extension := path.Ext(name)
	return strings.TrimSuffix(name, extension), extension == ".yml" || extension == ".yaml"
}

func parsePartName(text string) (string, error) {
	if name := strings.ToLower(text); partName.MatchString(name) && len(name) <= 64 {
		return name, nil
	}
	return "", fmt.Errorf(
		"%q is no name; use up to 60 letters, digits, dots and dashes, with a letter among them", text)
}

// chainFile remembers where each part stands, for the faults that only the whole shows.
type chainFile struct {
	home  model.Repo
	chain model.Chain
	at    map[model.ChainProblem]value

	gateNames int
}

// ParseChain reads a chain's definition. A number in it is an issue of home.
func ParseChain(file string, data []byte, home model.Repo) (model.Chain, error) {
	root, err := parse(file, data)
	if err != nil {
		return model.Chain{}, err
	}
	f := &chainFile{home: home, at: map[model.ChainProblem]value{}}
	name, _ := ChainName(file)
	if f.chain.Name, err = parsePartName(name); err != nil {
		return model.Chain{}, fault.Misused.Errorf("%s: %w; rename the file", file, err)
	} else if root.node == nil {
		return model.Chain{}, fault.Misused.Errorf("%s:1:1: this file is empty; give it a title and waves", file)
	}
	known := f.nodeKeys(&f.chain.Node)
	known["waves"] = func(v value) {
		for _, item := range v.items() {
			f.readWave(item)
		}
	}
	needItems(root, "issue")
	if root.read(known); root.doc.err() != nil {
		return model.Chain{}, root.doc.err()
	}
	chain, problems := f.chain.Resolve(home)
	for _, problem := range problems {
		where := model.ChainProblem{Wave: problem.Wave, Task: problem.Task, InGate: problem.InGate}
		inGate := f.at[where]
		where.InGate = false
		cmp.Or(inGate, f.at[where], root).fail("%s", problem.Text)
	}
	return chain, root.doc.err()
}

func (f *chainFile) nodeKeys(node *model.Node) keys {
	return keys{
		"title": uncut(into(&node.Title, func(text string) (string, error) {
			return within(prose.OneLine(text), maxTitleRunes)
		})),
		"body":  uncut(into(&node.Body, func(text string) (string, error) { return within(text, maxBodyRunes) })),
		"issue": into(&node.Item, f.parseRef),
	}
}

func (f *chainFile) parseRef(text string) (model.Ref, error) { return model.ParseRef(text, f.home) }

// readPart reads a wave or a task, which has further keys of its own.
func (f *chainFile) readPart(v value, where model.ChainProblem, node *model.Node, own keys) {
	f.at[where] = v
	known := f.nodeKeys(node)
	maps.Copy(known, own)
	known["name"] = into(&node.Name, parsePartName)
	known["gate"] = func(v value) {
		where.InGate = true
		f.at[where] = v
		f.readGate(v, &node.Gate)
	}
	if v.read(known) && node.Name == "" {
		v.fail("this has no name; give it one, such as name: schema")
	}
	if needItems(v, "issue"); !node.Item.IsZero() && node.Body != "" {
		v.fail("an adopted issue keeps its own text; remove body or issue")
	}
}

func (f *chainFile) readWave(v value) {
	var wave model.Wave
	index := len(f.chain.Waves)
	f.readPart(v, model.ChainProblem{Wave: index, Task: -1}, &wave.Node, keys{"tasks": func(v value) {
		for i, item := range v.items() {
			wave.Tasks = append(wave.Tasks, f.readTask(item, model.ChainProblem{Wave: index, Task: i}))
		}
	}})
	f.chain.Waves = append(f.chain.Waves, wave)
}

func (f *chainFile) readTask(v value, where model.ChainProblem) (task model.Task) {
	var issue value
	f.readPart(v, where, &task.Node, keys{
		"issue":  func(v value) { issue, task.Item = v, parsed(v, f.parseRef) },
		"repo":   into(&task.Repo, model.ParseRepo),
		"agent":  into(&task.Agent, model.ParseName),
		"family": into(&task.Family, ParseWord[string]),
		"labels": func(v value) { task.Labels = v.texts() },
	})
	if task.Repo != "" && !task.Item.IsZero() {
		// A bare number is one of the task's repository.
		if task.Item, _ = model.ParseRef(issue.text(), task.Repo); !task.Item.Repo.Is(task.Repo) {
			issue.fail("%s is not in %s; remove repo", task.Item, task.Repo)
		}
	}
	return task
}

func (f *chainFile) readGate(v value, gate *model.Gate) {
	needItems(v, "closed", "merged")
	v.read(keys{
		"after": func(v value) {
			gate.After = v.texts()
			for i, name := range gate.After {
				gate.After[i] = strings.ToLower(name)
				if f.gateNames++; f.gateNames == maxGateNames+1 {
					v.fail("the gates of this chain name more than %d waves and tasks; wait for whole waves",
						maxGateNames)
				}
			}
		},
		"closed": func(v value) { gate.Closed = each(v, f.parseRef) },
		"merged": func(v value) {
			// A number is a pull request, although 1 could be read as a switch.
			if landed, err := ParseSwitch(v.scalar()); err == nil && strings.Trim(v.scalar(), "01") != "" {
				gate.Landed = landed
			} else {
				gate.Merged = each(v, f.parseRef)
			}
		},
		"released": func(v value) { gate.Released = v.texts() },
		"time": into(&gate.Time, func(text string) (at time.Time, err error) {
			at, gate.Zoneless, err = parseTime(text)
			return at, err
		}),
		"approval":      into(&gate.Approval, ParseSwitch),
		"allow-partial": into(&gate.AllowPartial, ParseSwitch),
	})
}
