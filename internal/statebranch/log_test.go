package statebranch

import (
	"slices"
	"strings"
	"testing"
)

func TestTheLogIsCutIntoSegmentsOf200Lines(t *testing.T) {
	r := localRemote(t)
	for _, n := range []int{199, 1, 1, 409} {
		r.log(n)
	}
	var lines []int
	for path := range strings.FieldsSeq(r.git(r.address, "ls-tree", "-r", "--name-only", branchName, "log")) {
		lines = append(lines, 1+strings.Count(r.git(r.address, "show", branchName+":"+path), "\n"))
	}
	if want := []int{200, 200, 200, 10}; !slices.Equal(lines, want) {
		t.Errorf("lines per segment: %v, want %v", lines, want)
	}
	r.wantLog(0, 1, 610)
	r.wantLog(199, 412, 610)
	r.wantLog(1000, 1, 610)
}

func TestSequenceNumbersKeepRisingThroughDamage(t *testing.T) {
	r := localRemote(t)
	r.log(201)
	r.edit(map[string]string{"team.json": "lost", "meta.json": "lost"})
	r.log(1)
	r.wantLog(0, 1, 202)

	r.edit(map[string]string{"team.json": "lost", segmentPath(201): "lost, and without a line break"})
	r.log(1)
	r.wantLog(0, 1, 201)
}
