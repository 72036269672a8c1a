package waits

import (
	"cmp"
	"strings"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/train"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// NoReviewer is why a finished pull request waits when nobody was asked to review it.
const NoReviewer = "it has no reviewer"

// OfPulls lists the agents' pull requests with which no agent has anything more to do.
func OfPulls(w *world.World) (waits []model.Wait, known bool) {
	inReview := map[model.Ref]bool{}
	for _, agent := range w.Roster().Members {
		if agent.Status == model.Active && !agent.HostedBy(model.HostedCopilot) {
			for _, entry := range work.Reviews(w, agent) {
				inReview[entry.Item] = true
			}
		}
	}
	pulls, known := world.AllPulls(w)
	for _, pull := range pulls {
		record := w.Record(pull.Ref)
		if pull.Draft || world.Owner(w, pull) == "" || inReview[pull.Ref] || record.Claim != nil ||
			record.Parked != nil {
			continue
		}
		if found, troubled := work.FixNeeded(w, pull); !troubled {
			waits = append(waits, OfPull(w, pull))
		} else if w.Member(world.Owner(w, pull)).HostedBy(model.HostedCopilot) {
			wait := OfPull(w, pull)
			wait.Why = found.Why + ", and Copilot mends it only when a person asks"
			wait.Cure = model.PullCommand("comment", pull.Ref) + " --body '@copilot please fix this'"
			waits = append(waits, wait)
		}
	}
	return waits, known
}

// OfPull says what a pull request waits for, and what a person can do.
func OfPull(w *world.World, pull model.Pull) model.Wait {
	wait := model.Wait{
		Kind: model.WaitPull, Item: pull.Ref, Agent: world.Owner(w, pull), Title: pull.Title, Why: NoReviewer,
		Cure: model.PullCommand("review", pull.Ref),
	}
	a, mayMerge := evidence.Of(w, pull), pull.Author == w.Snapshot.Home.Viewer && !pull.Author.IsBot()
	a.Aboard = train.IsAboard(w, pull.Ref)
	for _, request := range pull.Requests {
		wait.Why = "it waits for a team's review"
		if request.Reviewer != "" {
			wait.Why = "it waits for the review of " + string(model.Person(request.Reviewer))
		}
	}
	for _, remark := range world.SincePush(w, pull) {
		if remark.Verdict == model.Approve && world.SpeaksToAgents(w, remark) {
			wait.Why, mayMerge = world.WhoWrote(w, remark)+" approved it", true
		}
	}
	view := model.PullCommand("view", pull.Ref) + " --comments"
	wait.Why += "; " + cmp.Or(a.Obstacle, a.Headline())
	switch {
	case a.State == model.PullHeld:
		wait.Cure = "gh wake allow " + pull.Ref.String()
	case a.Pending:
		wait.Cure = "gh wake bridge"
	case mayMerge && a.Obstacle == "" && len(a.StandsOn) == 0: // GitHub takes no approval from its author
		wait.Cure = model.PullCommand("merge", pull.Ref)
	case pull.Checks == model.ChecksHeld || pull.Checks == model.ChecksMissing:
		wait.Cure = model.PullCommand("view", pull.Ref) + " --web"
	case mayMerge:
		wait.Cure = view
	}
	issue, _ := world.IssueWork(w, pull)
	switch veto, trouble := world.Cancelled(w, pull), work.TroubleOf(w, pull).Why; {
	case veto.Close:
		wait.Why, wait.Cure = veto.Text, model.PullCommand("close", pull.Ref)
	case veto.Text != "":
		wait.Why, wait.Cure = veto.Text+", so no agent works on it", view
	case trouble != "":
		wait.Why, wait.Cure = trouble, view
		if left := work.LeftToPerson(w, pull); left != "" {
			wait.Why += ", and " + left + ", so its agent waits for a comment"
		}
	case issue.Parked != nil:
		wait.Why, wait.Cure = "its issue is set aside: "+issue.Parked.Reason, model.ParkingWait(issue).Cure
	case world.Unheard(w, pull) != "":
		wait.Why, wait.Cure = wait.Why+"; "+world.Unheard(w, pull), view
	}
	for _, note := range work.BotNotes(w, pull) {
		if !strings.Contains(wait.Why, note) {
			wait.Why += "; " + note
		}
	}
	return wait
}
