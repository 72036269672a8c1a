package wake_test

import (
	"fmt"
	"time"

	"example.com/gh-wake/wake"
)

// An agent joins, and a tick wakes it for the only issue of the backlog.
func ExampleDecide() {
	now, issue := time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC), wake.Ref{Repo: "acme/app", Number: 12}
	snapshot := wake.NewSnapshot(wake.Home{Repo: issue.Repo, DefaultBranch: "main", Viewer: "owner"})
	in := wake.Input{Now: now, Began: now, Nonce: "1", Config: wake.DefaultConfig(), Snapshot: snapshot}
	commands := []wake.Command{
		wake.Join{Agent: "ada", Route: wake.Route{Machine: "laptop", Adapter: "exec"}},
		wake.Tick{Targets: []wake.Name{"ada"}},
	}

	plan := wake.Decide(in, commands...)
	for ; !plan.Needs.Empty(); plan = wake.Decide(in, commands...) {
		// A real caller reads these from GitHub, with package ghsource.
		if plan.Needs.Backlog {
			snapshot.Backlog = wake.Read(wake.Backlog{Cards: []wake.Card{{Type: wake.CardIssue, Item: issue, Open: true}}}, nil, now)
		}
		for _, ref := range plan.Needs.Items {
			snapshot.Items[ref] = wake.Read(wake.Item{Ref: ref, State: wake.Open, Author: "owner"}, nil, now)
		}
		for _, member := range plan.Needs.Writers {
			snapshot.Writers[member] = wake.Read(member.Login == "owner", nil, now)
		}
		for _, repo := range plan.Needs.Pulls {
			snapshot.Pulls[repo] = wake.Read([]wake.Pull{}, nil, now)
		}
		for _, repo := range plan.Needs.Workflows {
			snapshot.Workflows[repo] = wake.Read(wake.Workflows{}, nil, now)
		}
		for _, repo := range plan.Needs.Activity {
			snapshot.Activity[repo] = wake.Read(wake.Activity{}, nil, now)
		}
	}

	for _, pulse := range plan.Tick.Pulses {
		fmt.Printf("%s: %s\n", pulse.Agent, pulse.ExpectedAction)
	}
	fmt.Println("to be stored:", plan.Changed)
	// Output:
	// ada: implement acme/app#12 and open a pull request
	// to be stored: true
}
