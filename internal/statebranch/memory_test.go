package statebranch

import (
	"strconv"
	"testing"
)

func TestALossIsToldFromManyNewCommits(t *testing.T) {
	// after returns a version whose last commit has that number.
	after := func(line string, commits int) *Version {
		var v Version
		for i := max(0, commits-keptOps); i < commits; i++ {
			v.meta.Ops = append(v.meta.Ops, line+strconv.Itoa(i))
		}
		v.State.Team.Seq = int64(commits)
		return &v
	}
	known := after("old", 500).Remember()
	for _, c := range []struct {
		name string
		now  *Version
		want bool
	}{
		{"unmoved", after("old", 500), false},
		{"one more", after("old", 501), false},
		{"more than are kept", after("old", 900), false},
		{"rewound by one", after("old", 499), true},
		{"rewound by more than are kept", after("old", 200), true},
		{"deleted", &Version{}, true},
		{"deleted and begun anew", after("new", 3), true},
	} {
		if got := c.now.lacks(known); got != c.want || c.now.lacks(Memory{}) {
			t.Errorf("%s: got %v, want %v, and never a loss without a memory", c.name, got, c.want)
		}
	}
}
