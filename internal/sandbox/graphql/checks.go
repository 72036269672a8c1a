package graphql

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func (g *graph) rollupObject(r *hub.Repository, sha string) *object {
	checks := r.Rollup(sha)
	if len(checks) == 0 {
		return nil
	}
	return &object{"StatusCheckRollup", fields{
		"state":    hub.RollupState(checks),
		"contexts": over(g.contextPage, checks),
	}}
}

func (g *graph) contextPage(a *arguments, checks []*hub.Check) any {
	runs, statuses := lists.Filter(checks, hub.IsRun), lists.Filter(checks, hub.IsStatus)
	// GitHub lists every state, those with a count of zero too.
	counts := func(typeName string, states []string, checks []*hub.Check) []*object {
		return lists.Map(states, func(state string) *object {
			inState := lists.Count(checks, func(c *hub.Check) bool { return c.State == state })
			return &object{typeName, fields{"state": state, "count": inState}}
		})
	}
	connection := page(a, "StatusCheckRollupContext", lists.Map(checks, g.checkObject))
	connection.With(fields{
		"checkRunCount":      len(runs),
		"statusContextCount": len(statuses),
		"checkRunCountsByState": counts("CheckRunStateCount",
			slices.Concat(worldfile.CheckConclusions, worldfile.UnfinishedCheckStates), runs),
		"statusContextCountsByState": counts("StatusContextStateCount", hub.StatusStates, statuses),
	})
	return connection
}

func (g *graph) checkObject(c *hub.Check) *object {
	isRequired := func(a *arguments) any {
		byID, _ := lookup[*hub.Issue](g, a.text("pullRequestId"))
		i := cmp.Or(byID, c.Repo.ByNumber[a.number("pullRequestNumber")])
		return i != nil && i.Pull != nil && slices.ContainsFunc(c.Repo.BranchRules(i.Pull.Base).RequiredChecks,
			func(name string) bool { return strings.EqualFold(name, c.Name) })
	}
	if c.IsStatus {
		return nodeObject(c, "StatusContext", fields{
			"context": c.Name, "state": c.State, "description": wire.OrNull(c.Description),
			"targetUrl": wire.OrNull(c.TargetURL), "creator": c.Author, "isRequired": isRequired,
		})
	} else if c.Repo.HidesRunsFrom(g.Actor) {
		return refusedObject(hub.ErrNotForFineGrained)
	}
	status, conclusion := hub.SplitState(c.State)
	var completedAt any
	if c.Finished() {
		completedAt = c.CreatedAt
	}
	return &object{"CheckRun", fields{
		"id": c.NodeID, "databaseId": c.ID, "name": c.Name, "title": wire.OrNull(c.Description), "status": status,
		"conclusion": wire.OrNull(conclusion),
		"startedAt":  c.CreatedAt, "completedAt": completedAt, "detailsUrl": nil, "isRequired": isRequired,
		"checkSuite": lazily(g.suiteObject, c.Suite),
	}}
}

func (g *graph) suiteObject(s *hub.Suite) *object {
	var run any
	switch {
	case s.Repo.HidesRunsFrom(g.Actor):
		return refusedObject(hub.ErrNotForFineGrained)
	case s.Workflow == "":
	case s.Repo.Private && g.Actor.NoActions:
		run = hub.ErrNotForApps
	default:
		run = &object{"WorkflowRun", fields{"event": s.Event, "workflow": &object{"Workflow", fields{
			"name": s.Workflow, "resourcePath": "/" + s.Repo.FullName + "/actions/workflows/" + s.Workflow,
		}}}}
	}
	status, conclusion := hub.SplitState(s.State())
	return nodeObject(s, "CheckSuite", fields{
		"databaseId": s.ID, "status": status, "conclusion": wire.OrNull(conclusion), "workflowRun": run,
	})
}
