package sandbox

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestAWorldSurvivesJSONFromWindows(t *testing.T) {
	data, err := json.MarshalIndent(teamWorld(), "\r", " ")
	must(t, err)
	got, err := ParseWorld(append([]byte("\xef\xbb\xbf"), data...))
	must(t, err)
	if !reflect.DeepEqual(got, teamWorld()) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEmptyWorldHasAnAdminAndABranch(t *testing.T) {
	f := start(t, Options{})
	f.inRepo("owner", "viewerPermission defaultBranchRef{name}").want(200, `"ADMIN"`, `"main"`)
}

func TestTimesShiftToTheMomentOfLoading(t *testing.T) {
	w := teamWorld()
	w.Projects[0].Iterations = map[string][]worldfile.Iteration{"Sprint": {{Title: "Past", StartDate: "2026-01-03", Duration: 7}, {Title: "Present", StartDate: "2026-01-10", Duration: 7}}}
	f := start(t, Options{World: w})
	created, err := time.Parse(time.RFC3339, f.call("owner", "GET R/pulls/6", "").at("created_at"))
	must(t, err)
	if age := time.Since(created); age < 3*time.Hour || age > 3*time.Hour+time.Minute || created.Nanosecond() != 0 {
		t.Errorf("created at %v, want three hours ago in whole seconds", created)
	}
	f.inRepo("owner", `projectV2(number:1){field(name:"Sprint"){...on ProjectV2IterationField{configuration{iterations{title} completedIterations{title}}}}}`).
		want(200, `"iterations":[{"title":"Present"}],"completedIterations":[{"title":"Past"}]`)
}
