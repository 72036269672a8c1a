package model

import "testing"

func TestWhichTurnIsAnsweredByAComment(t *testing.T) {
	for kind, want := range map[Kind]bool{
		KindReply: true, "a-new-kind": true,
		"": false, KindFix: false, KindReview: false, KindPlan: false, KindBacklog: false, KindRoutine: false,
	} {
		if got := (Pulse{Claimed: Entry{Kind: kind}, Used: Used{Comments: 1}}).Answered(); got != want {
			t.Errorf("%q is answered: %t", kind, got)
		}
	}
}
