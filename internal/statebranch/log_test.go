package statebranch

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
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

func (r remote) segmentsOnBranch() int {
	return len(strings.Fields(r.git(r.address, "ls-tree", "-r", "--name-only", branchName, "log")))
}

func TestOlderEventsLeaveTheBranchAndStayInTheLog(t *testing.T) {
	r := localRemote(t)
	for _, step := range []struct{ events, wantSegments int }{
		{2200, 11}, {1, 12}, {1, 2},
		{6000, 32}, {1, 2}, // as an earlier version has left it
	} {
		if r.log(step.events); r.segmentsOnBranch() != step.wantSegments {
			t.Fatalf("after %d more events the branch has %d segments, want %d", step.events, r.segmentsOnBranch(), step.wantSegments)
		}
	}
	r.wantLog(0, 1, 8203)
	r.wantLog(100, 8104, 8203)
	r.wantLog(2500, 5704, 8203)

	machine := r.machine("owner")
	must(machine.Read(t.Context()))(t)
	if fetched := r.git(machine.Git.Dir, "rev-list", "--all", "--objects"); strings.Count(fetched, ".jsonl") != 2 {
		t.Errorf("a first read has fetched:\n%s", fetched)
	}
}

func TestALostRaceMovesNoEvents(t *testing.T) {
	r := localRemote(t)
	r.log(2300)
	loser := r.machine("owner")
	base := must(loser.Read(t.Context()))(t)
	r.log(1)
	if _, err := loser.Commit(t.Context(), base, logging(base, 1)); !errors.Is(err, ErrLostRace) {
		t.Fatalf("got %v, want a lost race", err)
	}
	if volumes := r.git(r.address, "for-each-ref", VolumeRefs); strings.Count(volumes, VolumeRefs) != 1 {
		t.Errorf("want one volume, got:\n%s", volumes)
	}
	if events := must(loser.Log(t.Context(), base, 0))(t); len(events) != 2300 {
		t.Errorf("the loser's version has %d events, want 2300", len(events))
	}
}

func TestANewSetUpDoesNotInheritTheOldOnesEvents(t *testing.T) {
	r := localRemote(t)
	r.log(4300)
	r.log(1)
	r.git(r.address, "update-ref", "-d", "refs/heads/"+branchName)
	r.git(r.address, "update-ref", "-d", backupRefs+branchName)
	r.own = r.machine("owner")
	r.store(model.State{Team: model.Team{Seq: 5000}})
	r.log(2300)
	r.log(1)
	r.wantLog(0, 5001, 7301)
}
