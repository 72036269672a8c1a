package rest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

const (
	maxAnnotations = 50
	maxDescription = 140
)

var checkRoutes = routes{
	hub.RoleRead: {
		"GET R/commits/{ref}/status": onChecks(hub.IsStatus, getCombinedStatus),
		"GET R/commits/{ref}/statuses": onChecks(hub.IsStatus, func(c *call, _ string, statuses []*hub.Check) any {
			return listed(c, lists.Reversed(statuses), statusJSON)
		}),
		"GET R/commits/{ref}/check-runs": onChecks(hub.IsRun, func(_ *call, _ string, runs []*hub.Check) any {
			return fields{"total_count": len(runs), "check_runs": lists.Map(runs, checkRunJSON)}
		}),
	},
	hub.RoleWrite: {
		"POST R/statuses/{ref}": withBody(postStatus),
		"POST R/check-runs":     withBody(postCheckRun),
	},
}

func statusJSON(c *hub.Check) fields {
	return fields{
		"id": c.ID, "context": c.Name, "state": strings.ToLower(c.State), "created_at": c.CreatedAt,
		"description": wire.OrNull(c.Says),
	}
}

func checkRunJSON(c *hub.Check) fields {
	status, conclusion := c.RunStatus()
	app := "outside-ci"
	if c.Log != nil {
		app = "github-actions"
	}
	return fields{
		"id": c.ID, "name": c.Name, "head_sha": c.SHA, "app": fields{"slug": app},
		"status": strings.ToLower(status), "conclusion": wire.OrNull(strings.ToLower(conclusion)),
		"output": fields{
			"title": wire.OrNull(c.Says), "summary": wire.OrNull(c.Summary), "annotations_count": len(c.Annotations),
		},
	}
}

func noCommit(ref string) error { return hub.Unprocessable("No commit found for SHA: %s", ref) }

// onChecks hands a handler the path's commit, and either its statuses or its check runs.
func onChecks(wanted func(*hub.Check) bool, handle func(c *call, sha string, checks []*hub.Check) any) handler {
	return func(c *call) any {
		if target := c.repo.Commit(c.params["ref"]); target != nil {
			return handle(c, target.SHA, lists.Filter(c.repo.Checks[target.SHA], wanted))
		}
		return noCommit(c.params["ref"])
	}
}

func getCombinedStatus(_ *call, sha string, statuses []*hub.Check) any {
	state := strings.Replace(cmp.Or(hub.RollupState(statuses), "PENDING"), "ERROR", "FAILURE", 1)
	return fields{
		"state": strings.ToLower(state), "sha": sha, "total_count": len(statuses),
		"statuses": lists.Map(statuses, statusJSON),
	}
}

func postStatus(c *call, asked struct{ Context, State, Description string }) any {
	target, state := c.repo.Commit(c.params["ref"]), strings.ToUpper(asked.State)
	switch {
	case target == nil:
		return noCommit(c.params["ref"])
	case !slices.Contains(hub.StatusStates, state):
		return hub.Unprocessable("state must be error, failure, pending or success")
	case utf8.RuneCountInString(asked.Description) > maxDescription:
		return hub.Detail{Resource: "Status", Field: "description"}.Invalid(
			"description is too long (maximum is %d characters)", maxDescription)
	}
	return created(statusJSON(c.repo.SetCheck(c.Act, &hub.Check{
		SHA: target.SHA, Name: cmp.Or(asked.Context, "default"), Says: asked.Description, IsStatus: true, State: state,
	})))
}

type checkRunRequest struct {
	Name, Status string
	HeadSHA      string `json:"head_sha"`
	Conclusion   *string
	Output       struct {
		Title, Summary string
		Annotations    []hub.Annotation
	}
}

func postCheckRun(c *call, asked checkRunRequest) any {
	state, allowed := cmp.Or(asked.Status, "queued"), hub.UnfinishedCheckStates
	if asked.Conclusion != nil {
		state, allowed = *asked.Conclusion, hub.CheckConclusions
	}
	target, output, state := c.repo.Commit(asked.HeadSHA), asked.Output, strings.ToUpper(state)
	switch {
	case target == nil:
		return noCommit(asked.HeadSHA)
	case asked.Name == "" || !slices.Contains(allowed, state):
		return hub.Unprocessable("A check run needs a name, and a conclusion unless it is queued or in_progress")
	case len(output.Annotations) > maxAnnotations:
		return hub.Unprocessable("No more than %d annotations can be given in one request", maxAnnotations)
	}
	return created(checkRunJSON(c.repo.SetCheck(c.Act, &hub.Check{
		SHA: target.SHA, Name: asked.Name, State: state, Says: output.Title, Summary: output.Summary,
		Annotations: output.Annotations,
	})))
}
