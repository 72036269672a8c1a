package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxAnnotations = 50
	maxDescription = 140
)

var checkRoutes = []route{
	{"POST R/statuses/{ref}", roleWrite, withBody(postStatus)},
	{"GET R/commits/{ref}/status", roleRead, onChecks(isStatus, getCombinedStatus)},
	{"GET R/commits/{ref}/statuses", roleRead, onChecks(isStatus, func(c *restCall, _ string, statuses []*check) any {
		return listed(c, reversed(statuses), statusJSON)
	})},
	{"POST R/check-runs", roleWrite, withBody(postCheckRun)},
	{"GET R/commits/{ref}/check-runs", roleRead, onChecks(isRun, func(_ *restCall, _ string, runs []*check) any {
		return fields{"total_count": len(runs), "check_runs": convert(runs, checkRunJSON)}
	})},
}

func statusJSON(c *check) fields {
	return fields{
		"id": c.id, "context": c.name, "state": strings.ToLower(c.state), "created_at": c.createdAt,
		"description": orNull(c.says),
	}
}

func checkRunJSON(c *check) fields {
	status, conclusion := c.runStatus()
	app := "outside-ci"
	if c.log != nil {
		app = "github-actions"
	}
	return fields{
		"id": c.id, "name": c.name, "head_sha": c.sha, "app": fields{"slug": app},
		"status": strings.ToLower(status), "conclusion": orNull(strings.ToLower(conclusion)),
		"output": fields{
			"title": orNull(c.says), "summary": orNull(c.summary), "annotations_count": len(c.annotations),
		},
	}
}

func noCommit(ref string) error { return unprocessable("No commit found for SHA: %s", ref) }

// onChecks hands a handler the path's commit, and either its statuses or its check runs.
func onChecks(wanted func(*check) bool, handle func(c *restCall, sha string, checks []*check) any) handler {
	return func(c *restCall) any {
		if target := c.repo.commit(c.params["ref"]); target != nil {
			return handle(c, target.sha, filter(c.repo.checks[target.sha], wanted))
		}
		return noCommit(c.params["ref"])
	}
}

func getCombinedStatus(_ *restCall, sha string, statuses []*check) any {
	state := strings.Replace(cmp.Or(rollupState(statuses), "PENDING"), "ERROR", "FAILURE", 1)
	return fields{
		"state": strings.ToLower(state), "sha": sha, "total_count": len(statuses),
		"statuses": convert(statuses, statusJSON),
	}
}

func postStatus(c *restCall, asked struct{ Context, State, Description string }) any {
	target, state := c.repo.commit(c.params["ref"]), strings.ToUpper(asked.State)
	switch {
	case target == nil:
		return noCommit(c.params["ref"])
	case !slices.Contains(statusStates, state):
		return unprocessable("state must be error, failure, pending or success")
	case utf8.RuneCountInString(asked.Description) > maxDescription:
		return errorDetail{Resource: "Status", Field: "description"}.invalid(
			"description is too long (maximum is %d characters)", maxDescription)
	}
	return created(statusJSON(c.setCheck(c.repo, &check{
		sha: target.sha, name: cmp.Or(asked.Context, "default"), says: asked.Description, isStatus: true, state: state,
	})))
}

type checkRunRequest struct {
	Name, Status string
	HeadSHA      string `json:"head_sha"`
	Conclusion   *string
	Output       struct {
		Title, Summary string
		Annotations    []annotationJSON
	}
}

func postCheckRun(c *restCall, asked checkRunRequest) any {
	state, allowed := cmp.Or(asked.Status, "queued"), unfinishedCheckStates
	if asked.Conclusion != nil {
		state, allowed = *asked.Conclusion, checkConclusions
	}
	target, output, state := c.repo.commit(asked.HeadSHA), asked.Output, strings.ToUpper(state)
	switch {
	case target == nil:
		return noCommit(asked.HeadSHA)
	case asked.Name == "" || !slices.Contains(allowed, state):
		return unprocessable("A check run needs a name, and a conclusion unless it is queued or in_progress")
	case len(output.Annotations) > maxAnnotations:
		return unprocessable("No more than %d annotations can be given in one request", maxAnnotations)
	}
	return created(checkRunJSON(c.setCheck(c.repo, &check{
		sha: target.sha, name: asked.Name, state: state, says: output.Title, summary: output.Summary,
		annotations: output.Annotations,
	})))
}
