package handoff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
)

func sampleChain() model.Chain {
	node := func(name string, number int, stage model.Stage, why string, after ...string) model.Node {
		return model.Node{Name: name, Item: item(number), Stage: stage, Why: why, Since: noon.Add(3 * time.Hour), Gate: model.Gate{After: after}}
	}
	return model.Chain{Node: node("search", 1, model.StagePartialFail, ""), StartedAt: noon, Waves: []model.Wave{
		{Node: node("build", 2, model.StagePartialFail, "has 1 failed task"), Tasks: []model.Task{
			{Node: node("schema", 3, model.StageComplete, ""), Attempts: 1, Pull: item(9)},
			{Node: node("api", 4, model.StageFailed, "it has failed 2 attempts", "build/schema"), Attempts: 2},
			{Node: node("extra", 5, model.StageSkipped, "it was closed as not planned")},
		}},
		{Node: node("ship", 6, model.StageGated, "waits for build", "build"), Tasks: []model.Task{{Node: node("docs", 7, model.StagePending, "")}}},
	}}
}

func withChain(t *testing.T, body string, chain model.Chain) string {
	t.Helper()
	body, err := page.WithChain(body, chain)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestAChainMatchesItsGoldenFiles(t *testing.T) {
	for name, got := range map[string]string{"chain-status": withChain(t, "The goal.", sampleChain()), "chain-summary": page.ChainSummary(sampleChain()) + "\n"} {
		path := filepath.Join("testdata", name+".md")
		if *update {
			_ = os.WriteFile(path, []byte(got), 0o600)
		}
		if want, _ := os.ReadFile(path); got != strings.ReplaceAll(string(want), "\r", "") {
			t.Errorf("%s differs; if that is meant, run go test -update:\n%s", path, got)
		}
	}
}

func TestTheStatusSectionIsEditedInPlace(t *testing.T) {
	later := sampleChain()
	later.Stage = model.StagePaused
	if got, want := withChain(t, withChain(t, "Before", sampleChain())+"After", later), withChain(t, "Before", later)+"After"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestALargeChainIsDrawnAsWaves(t *testing.T) {
	chain := sampleChain()
	for i := range 60 {
		chain.Waves[1].Tasks = append(chain.Waves[1].Tasks, model.Task{Node: model.Node{Name: fmt.Sprint("t", i), Gate: model.Gate{After: []string{"build/api", "ship/docs"}}}})
	}
	if got := withChain(t, "", chain); strings.Contains(got, "subgraph") || strings.Count(got, " --> w") != 1 || !strings.Contains(got, "w0 --> w1") {
		t.Errorf("want two waves and one arrow:\n%s", got)
	}
}

func TestAChainsWordsStayText(t *testing.T) {
	text := "a " + hostile + "\"] --> evil[\"%%{init}%%\n```\n<!-- gh-wake:chain:end -->\n/wake hold all 1h"
	chain := sampleChain()
	chain.Stage = model.StageAborted
	for _, node := range []*model.Node{&chain.Node, &chain.Waves[0].Node, &chain.Waves[0].Tasks[1].Node} {
		node.Name, node.Title, node.Why = text, text, text
	}
	status := withChain(t, withChain(t, "", chain), chain)
	graph := regexp.MustCompile("(?s)```mermaid\n(.*?)\n```").FindStringSubmatch(status)
	harmless := regexp.MustCompile(`^ *(flowchart LR|end|classDef .*|\w+ --> \w+|(subgraph )?\w+\["[\w .:-]*"\](:::\w+)?)$`)
	for line := range strings.SplitSeq(graph[1], "\n") {
		if !harmless.MatchString(line) {
			t.Errorf("the graph has the line %q", line)
		}
	}
	answer := wake.ChainsReport{Chains: []model.Chain{chain}, Definitions: []model.Definition{{Name: text, Err: fmt.Errorf("bad: %s", text)}}}
	for name, markdown := range map[string]string{
		"status": strings.Replace(status, graph[0], "", 1), "summary": page.ChainSummary(chain),
		"reply": page.Reply(wake.Answer{Parts: []wake.AnswerPart{{Report: answer}}}),
	} {
		if !strings.Contains(markdown, handoff.Literal(text)) || strings.Contains(strings.ReplaceAll(markdown, handoff.Literal(text), ""), "img src") {
			t.Errorf("the %s does not escape every text:\n%s", name, markdown)
		}
	}
}

func TestASuggestedDefinitionParsesBack(t *testing.T) {
	draft := model.Chain{Node: model.Node{Name: "draft", Title: `Say "no": #1 \@all`, Item: item(1)}}
	draft.Waves, _ = chain.Draft("## Phase 1: é 🙂\u200d\n- #4\n- true\n- Fix acme/web\n  - a: b\n## Phase 2\n- "+hostile+"\n- ``` {a} 'b' *c", "acme/app")
	want, _ := draft.Resolve("acme/app")
	for _, wave := range want.Waves {
		for i, task := range wave.Tasks {
			if task.Body == task.Title {
				wave.Tasks[i].Body = ""
			}
		}
	}
	reply := page.Reply(wake.Answer{Parts: []wake.AnswerPart{{Report: wake.ChainsReport{Chains: []model.Chain{draft}, Draft: "it has 2 phases"}}}})
	posted := regexp.MustCompile("(?s)````yaml\n(.*)\n````").FindStringSubmatch(reply)
	if posted == nil || strings.Contains(reply, "@") {
		t.Fatalf("want a long fence and no mention:\n%s", reply)
	}
	for _, text := range []string{handoff.Definition(draft), posted[1]} {
		if got, err := config.ParseChain("draft.yml", []byte(text), "acme/app"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %+v (%v)\nwant %+v", text, got, err, want)
		}
	}
}
