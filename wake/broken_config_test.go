package wake_test

import (
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func TestWhatGoesOnWhileTheConfigIsWrong(t *testing.T) {
	s := withItems(3, ada, bo)(t)
	s.home.Private = true
	s.start("ada")
	s.claim("bo", 2)
	s.configErr = fault.Misused.Errorf("wake.yml:3: unknown key limitz")
	s.wait(3 * hour)

	for _, refused := range []wake.Command{wake.Tick{}, take("bo"), wake.Next{Agent: "bo"}, wake.Nudge{Agent: "bo"}, wake.Resume{}} {
		s.wantRefusal(refused, fault.Misused, "limitz")
	}
	overview := wake.ReportOf[*explain.OverviewReport](s.do(wake.Overview{}))
	equal(t, "what waits first", overview.Status.Waiting[0].Kind, model.WaitConfig)
	contains(t, overview.Status.Waiting[0].Why, "limitz")
	equal(t, "the verdict", overview.Verdicts[1].Wake, false)
	equal(t, "claims ended by the clock", s.outcomes(model.EventClaimEnded), "")
	contains(t, s.do(wake.Who{}).Warnings[0], "limitz")

	s.finish("ada", wake.Finish{Report: "I guessed.", Submission: &model.Submission{Head: "h1", Branch: "wake/issue-1"}})
	equal(t, "pull requests", len(s.pulls), 1)
	equal(t, "reports posted", len(s.reports), 0)
	s.do(wake.Unclaim{Item: ref(2)})
	equal(t, "claims ended", s.outcomes(model.EventClaimEnded), "delivered, unclaimed")
}
