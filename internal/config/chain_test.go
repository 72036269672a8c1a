package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
)

const searchChain = `title: Ship search
waves:
  - name: foundation
    tasks:
      - {name: schema, title: Add the index schema, body: "…"}
      - {name: api, issue: 41} # exists already
  - name: ship
    gate: {after: [foundation], allow-partial: false}
    tasks:
      - {name: docs, title: Document search}
`

func readChain(text string) (model.Chain, error) {
	return ParseChain("chains/Search.yml", []byte(text), "acme/app")
}

func parsedChain(t *testing.T, text string) model.Chain {
	t.Helper()
	chain, err := readChain(text)
	if err != nil {
		t.Fatal(err)
	}
	return chain
}

// withTask has more keys for its only task, on line 5.
func withTask(keys string) string {
	return "waves:\n  - name: w\n    tasks:\n      - name: t\n        " + strings.ReplaceAll(keys, "\n", "\n        ") + "\n"
}

// chainOfSize has a line for each wave and task.
func chainOfSize(waves, tasks int) string {
	var text strings.Builder
	text.WriteString("waves:\n")
	for i := range waves {
		fmt.Fprintf(&text, "  - {name: w%d, tasks: [\n", i)
		for j := range tasks {
			fmt.Fprintf(&text, "      {name: t%d},\n", j)
		}
		text.WriteString("    ]}\n")
	}
	return text.String()
}

func TestAChainReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := model.Chain{Node: model.Node{Name: "search", Title: "Ship search"}, Waves: []model.Wave{
		{Node: model.Node{Name: "foundation"}, Tasks: []model.Task{
			{Node: model.Node{Name: "schema", Title: "Add the index schema", Body: "…"}},
			{Node: model.Node{Name: "api", Item: model.Ref{Repo: "acme/app", Number: 41}}},
		}},
		{Node: model.Node{Name: "ship", Gate: model.Gate{After: []string{"foundation"}}}, Tasks: []model.Task{{Node: model.Node{Name: "docs", Title: "Document search"}}}},
	}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(searchChain)
	for name, text := range map[string]string{
		"plain": searchChain, "UTF-16": wide,
		"CRLF and BOM": "\ufeff" + strings.ReplaceAll(searchChain, "\n", "\r\n"),
		"other cases":  strings.NewReplacer("foundation", "Foundation", "allow-partial", "Allow_Partial").Replace(searchChain),
	} {
		t.Run(name, func(t *testing.T) { wantSame(t, parsedChain(t, text), want) })
	}
}

func TestAGateGetsFullNames(t *testing.T) {
	chain := parsedChain(t, `waves:
  - {name: a, tasks: [{name: x}, {name: only}]}
  - {name: b, gate: {approval: true}, tasks: [{name: x}, {name: y, gate: {after: [x, only, a/x, a]}}]}
  - {name: c, gate: {after: []}, tasks: [{name: z}]}
`)
	wantSame(t, chain.Waves[1].Gate, model.Gate{After: []string{"a"}, Approval: true})
	wantSame(t, chain.Waves[1].Tasks[1].Gate.After, []string{"b/x", "a/only", "a/x", "a"})
	wantSame(t, len(chain.Waves[2].Gate.After), 0)
}

func TestATasksKeys(t *testing.T) {
	task := parsedChain(t, withTask(`repo: acme/web
issue: "#7"
agent: ada
family: codex
labels: ui
gate: {closed: 1, merged: [acme/web#2], released: 1.10, time: "2026-03-01T09:00+01:00", allow-partial: true}`)).Waves[0].Tasks[0]
	wantSame(t, task, model.Task{Repo: "acme/web", Agent: "ada", Family: "codex", Labels: []string{"ui"}, Node: model.Node{
		Name: "t", Item: model.Ref{Repo: "acme/web", Number: 7},
		Gate: model.Gate{
			Closed: []model.Ref{{Repo: "acme/app", Number: 1}}, Merged: []model.Ref{{Repo: "acme/web", Number: 2}},
			Released: []string{"1.10"}, Time: time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC), AllowPartial: true,
		},
	}})
}

func TestEachFaultOfAChainHasItsLine(t *testing.T) {
	const a, b = "waves:\n  - {name: a, tasks: [{name: x}]}\n", "  - {name: b, tasks: [{name: x}]}\n"
	for name, c := range map[string]struct {
		text string
		line int
		says string
	}{
		"empty":                {"# soon\n", 1, "is empty"},
		"no waves":             {"title: x\n", 1, "no waves"},
		"no tasks":             {a + "  - name: b\n", 3, "wave b has no tasks"},
		"no name":              {a + "  - tasks: [{name: x}]\n", 3, "no name"},
		"a number for a name":  {a + "  - {name: 12, tasks: [{name: x}]}\n", 3, "is no name"},
		"unknown key":          {withTask("titel: x"), 5, `unknown key "titel"`},
		"unknown gate":         {withTask("gate:\n  before: x"), 6, `unknown key "before"`},
		"cycle of waves":       {"waves:\n  - name: a\n    gate: {after: b}\n    tasks: [{name: x}]\n" + b, 3, "a → b → a"},
		"task after its wave":  {withTask("gate: {after: w}"), 5, "w → w/t → w"},
		"task after itself":    {withTask("gate: {after: t}"), 5, "w/t → w/t"},
		"task after next wave": {withTask("gate: {after: b}") + b, 5, "wait for each other"},
		"unknown name":         {searchChain + "      - {name: z, gate: {after: shema}}\n", 11, "did you mean schema?"},
		"ambiguous name":       {a + b + "  - {name: c, gate: {after: x}, tasks: [{name: y}]}\n", 4, "a/x, b/x"},
		"wave twice":           {a + "  - {name: A, tasks: [{name: y}]}\n", 3, "a appears twice"},
		"task twice":           {withTask("title: x") + "      - name: t\n", 6, "w/t appears twice"},
		"adopted twice":        {withTask("issue: 4") + "      - {name: u, issue: Acme/App#4}\n", 6, "adopted twice"},
		"adopted with a body":  {a + "  - {name: b, issue: 4, body: x, tasks: [{name: y}]}\n", 3, "keeps its own text"},
		"issue outside repo":   {withTask("repo: acme/web\nissue: acme/app#4"), 6, "not in acme/web"},
		"another owner":        {withTask("repo: rival/app"), 4, "another owner"},
		"its issue":            {withTask("issue: rival/app#1"), 4, "another owner"},
		"issue as a comment":   {withTask("issue: #4"), 5, "starts a comment"},
		"title cut short":      {"title: Mend #4 at last\n" + a, 1, "title ends before its #"},
		"chain as a comment":   {"issue: #4\n" + a, 1, "starts a comment"},
		"gate as a comment":    {withTask("gate:\n  merged: #4"), 6, "starts a comment"},
		"list of comments":     {withTask("gate:\n  closed:\n    - #4\n    - 5"), 6, "starts a comment"},
		"no time":              {withTask("gate: {time: 01/03/2026}"), 5, "is no time"},
		"long title":           {withTask("title: " + strings.Repeat("é", 257)), 5, "256 characters"},
		"101 tasks":            {chainOfSize(1, 101), 2, "allows 100 sub-issues"},
		"101 waves":            {chainOfSize(101, 1), 1, "allows 100 sub-issues"},
		"401 issues":           {chainOfSize(4, 99), 1, "401 issues"},
		"too large":            {a + strings.Repeat("#\n", maxBytes), 1, "128 KiB"},
		"too deep":             {withTask("labels: " + strings.Repeat("[", 99)), 5, "levels deep"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readChain(c.text)
			if got := fmt.Sprint(err); fault.Of(err) != fault.Misused || strings.Contains(got, "\n") ||
				!strings.HasPrefix(got, fmt.Sprintf("chains/Search.yml:%d:", c.line)) || !strings.Contains(got, c.says) {
				t.Errorf("got %q, want only %q on line %d", got, c.says, c.line)
			}
		})
	}
}

func TestChainSchemaHasTheParsersKeys(t *testing.T) {
	schema := schemaAt(t, "chain.schema.json")
	parts := schema.Schema().Definitions
	for text, part := range map[string]*jsonschema.Schema{
		searchChain + "nonsense: 1":     schema.Schema(),
		searchChain + "    nonsense: 1": parts["wave"],
		withTask("nonsense: 1"):         parts["task"],
		withTask("gate: {nonsense: 1}"): parts["gate"],
	} {
		_, err := readChain(text)
		wantSame(t, offeredBy(err), slices.Sorted(maps.Keys(part.Properties)))
		if validate(schema, text) == nil {
			t.Errorf("the schema accepts:\n%s", text)
		}
	}
}

func TestChainSchemaAndParserAgreeOnValues(t *testing.T) {
	schema := schemaAt(t, "chain.schema.json")
	for text, valid := range map[string]bool{
		searchChain:         true,
		chainOfSize(1, 100): true,
		chainOfSize(100, 1): true,
		withTask("issue: https://github.com/acme/app/issues/4"):    true,
		withTask(`gate: {closed: ["#1", 2], released: [1.0, v2]}`): true,
		withTask("labels: [a, b]"):                                 true,
		"waves: [{name: 2nd, tasks: [{name: V1.0_x}]}]":            true,
		"waves: [{name: a b, tasks: [{name: x}]}]":                 false,
		"waves: [{name: a, tasks: [x]}]":                           false,
		"waves: []":                                                false,
		chainOfSize(1, 101):                                        false,
		chainOfSize(101, 1):                                        false,
		withTask("issue: 0"):                                       false,
		withTask("issue: #4"):                                      false,
		withTask("issue: soon"):                                    false,
		withTask("repo: web"):                                      false,
		withTask("gate: {approval: maybe}"):                        false,
	} {
		_, parseErr := readChain(text)
		if schemaErr := validate(schema, text); (parseErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%.200s: valid is %t, but the parser says %v and the schema %v", text, valid, parseErr, schemaErr)
		}
	}
}

func TestExampleChainsAreValid(t *testing.T) {
	schema := schemaAt(t, "chain.schema.json")
	for _, path := range []string{"docs/chains.md", "internal/cli/setup/chains/sprint.yml", "internal/cli/setup/chains/evolve.yml"} {
		text, err := os.ReadFile(filepath.Join(projectTop, path))
		if err != nil {
			t.Fatal(err)
		}
		if block := regexp.MustCompile("(?s)```yaml(.*?)```").FindSubmatch(text); block != nil {
			text = block[1]
		}
		chain, parseErr := readChain(string(text))
		if err := validate(schema, string(text)); err != nil || parseErr != nil || len(chain.Waves) != 3 {
			t.Errorf("%s has %d waves; the schema says %v and the parser %v", path, len(chain.Waves), err, parseErr)
		}
	}
}

func TestAGatesTimeKeepsWhetherItHasAZone(t *testing.T) {
	for text, want := range map[string]string{
		"2026-07-01": "00:00 true", "2026-07-01 09:00": "09:00 true", "2026-07-01T09:00Z": "09:00 false",
		"2026-07-01T09:00:00+01:00": "08:00 false", "2026-07-01 09:00 America/Los_Angeles": "16:00 false", "2026-07-01 utc": "00:00 false",
	} {
		chain, err := ParseChain("ship.yml", []byte(withTask("gate: {time: '"+text+"'}")), "acme/app")
		if err != nil {
			t.Fatal(err)
		}
		gate := chain.Waves[0].Tasks[0].Gate
		wantSame(t, fmt.Sprint(gate.Time.Format("15:04 "), gate.Zoneless), want)
	}
}
