package wake_test

import (
	"fmt"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/model"
)

// An agent joins, and a tick wakes it for the only issue of the backlog.
func ExampleDecide() {
	now, issue := time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC), model.Ref{Repo: "acme/app", Number: 12}
	snapshot := model.NewSnapshot(model.Home{Repo: issue.Repo, DefaultBranch: "main", Viewer: "owner"})
	in := wake.Input{Now: now, Began: now, Nonce: "1", Config: model.DefaultConfig(), Snapshot: snapshot}
	commands := []wake.Command{
		wake.Join{Agent: "ada", Route: model.Route{Machine: "laptop", Adapter: "exec"}},
		wake.Tick{Targets: []model.Name{"ada"}},
	}

	plan := wake.Decide(in, commands...)
	for ; !plan.Needs.Empty(); plan = wake.Decide(in, commands...) {
		// A real caller reads these from GitHub, with package ghsource.
		if plan.Needs.Backlog {
			snapshot.Backlog = model.Read(model.Backlog{Cards: []model.Card{{Type: model.CardIssue, Item: issue, Open: true}}}, nil, now)
		}
		for _, ref := range plan.Needs.Items {
			snapshot.Items[ref] = model.Read(model.Item{Ref: ref, State: model.Open, Author: "owner"}, nil, now)
		}
		for _, member := range plan.Needs.Writers {
			snapshot.Writers[member] = model.Read(member.Login == "owner", nil, now)
		}
		for _, repo := range plan.Needs.Pulls {
			snapshot.Pulls[repo] = model.Read([]model.Pull{}, nil, now)
		}
		for _, query := range plan.Needs.Queries {
			if workflows, is := query.(model.WorkflowsOf); is {
				model.Answer(snapshot, workflows, model.Read(model.Workflows{}, nil, now))
			}
		}
		for _, repo := range plan.Needs.Activity {
			snapshot.Activity[repo] = model.Read(model.Activity{}, nil, now)
		}
	}

	for _, pulse := range wake.ReportOf[*deal.TickReport](plan).Pulses {
		fmt.Printf("%s: %s\n", pulse.Agent, pulse.ExpectedAction)
	}
	fmt.Println("to be stored:", plan.Changed)
	// Output:
	// ada: implement acme/app#12 and open a pull request
	// to be stored: true
}
