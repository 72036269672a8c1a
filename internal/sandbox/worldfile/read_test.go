package worldfile

import (
	"strings"
	"testing"
)

func TestParseNamesTheMistake(t *testing.T) {
	for _, tc := range []struct{ name, world, want string }{
		{"nothing", ``, "a world is a JSON object"},
		{"broken JSON", "{\n\"repo\": }", "line 2: invalid JSON"},
		{"trailing text", `{} {}`, "text follows"},
		{"unknown key", `{"issues":[{"number":1,"tilte":"x"}]}`, `unknown key "tilte"`},
		{"wrong type", `{"issues":[{"number":"1"}]}`, "issues.number is a JSON string"},
		{"bad time", `{"now":"noon"}`, `"noon" is not a time`},
		{"bad repo", `{"repo":"app"}`, "not owner/name"},
		{"bad version", `{"enterprise":"19"}`, "such as 3.19"},
		{"bad role", `{"users":[{"login":"a","role":"boss"}]}`, `role "boss"; use read, triage`},
		{"shared number", `{"issues":[{"number":1}],"pulls":[{"number":1}]}`, "acme/app#1 is listed twice"},
		{"missing blocker", `{"issues":[{"number":1,"blockedBy":[2]}]}`, "blocked by 2"},
		{"escaping file", `{"files":{"../x":""}}`, "not a path inside"},
		{"bad branch", `{"pulls":[{"number":1,"head":"a b"}]}`, "not a valid branch name"},
		{"missing card", `{"projects":[{"items":[{"number":9}]}]}`, "acme/app#9, which is not among"},
		{"unknown option", `{"projects":[{"fields":{"Status":["Todo"]},"items":[{"draft":"x","fields":{"Status":"Done"}}]}]}`, `Status "Done"; use Todo`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := Parse([]byte(tc.world))
			if err == nil {
				t.Fatal("the world was accepted")
			}
			if !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %q, want %q in it", err, tc.want)
			}
		})
	}
}

func TestTheDefaultWorldHasNoMistake(t *testing.T) {
	if _, err := Parse(defaultWorld); err != nil {
		t.Fatal(err)
	}
}
