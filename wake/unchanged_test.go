package wake_test

import (
	"slices"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestWhatIsReadAgainWhileNoProbeShowsAChange(t *testing.T) {
	const other model.Repo = "acme/web"
	for _, row := range []struct {
		name          string
		before, after step // the first read
		wantRead      bool
	}{
		{"a plain issue", nothing, nothing, false},
		{"one that gets a blocker", nothing, func(s *scenario) { s.items[ref(1)].Blockers = []model.Ref{ref(2)} }, true},
		{"one whose parent may get one", func(s *scenario) { s.items[ref(1)].Parent = ref(2) }, nothing, true},
		{"one whose text names one", func(s *scenario) { s.items[ref(1)].NamedBlockers = []model.Ref{ref(2)} }, nothing, true},
		{"one that another repository's pull request closes", func(s *scenario) {
			s.items[ref(1)].Closers = []model.Closer{{Ref: model.Ref{Repo: other, Number: 1}, State: model.Closed}}
		}, nothing, true},
	} {
		s := withItems(2, ada)(t)
		row.before(s)
		in, _ := s.input(wake.Queue{Limit: 5})
		s.wait(6 * minute)
		row.after(s)
		in.Now, in.Began, in.Snapshot = s.now, s.now, in.Snapshot.Unchanged(s.now)
		s.wait(minute)
		in.Snapshot.SetBacklog(model.Read(s.backlog(), nil, s.now))
		needs := wake.Decide(in, wake.Queue{Limit: 5}).Needs
		equal(t, row.name, slices.Contains(needs.Items, ref(1)), row.wantRead)
	}
}
