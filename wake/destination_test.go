package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func TestOnlyAClaimGivesCommitsADestination(t *testing.T) {
	item := model.Ref{Repo: home, Number: 1}
	for _, row := range []struct {
		name, base string
		asked      wake.Destination
		want       string
	}{
		{name: "the claim's holder", asked: wake.Destination{Agent: "bo", Item: item}, want: "wake/issue-1 into main"},
		{name: "another base", base: "next", asked: wake.Destination{Agent: "bo", Item: item}, want: "wake/issue-1 into next"},
		{name: "another agent", asked: wake.Destination{Agent: "cy", Item: item}, want: " into main"},
		{name: "a person with no item", want: " into main"},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := team(t, bo, cy)
			s.config.Base = row.base
			s.issue(1)
			s.do(wake.Claim{Agent: "bo", Item: item})
			turn := s.preview(row.asked).Turns[0]
			equal(t, "the destination", turn.Branch+" into "+turn.Base, row.want)
		})
	}
}
