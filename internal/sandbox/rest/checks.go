package rest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

const (
	maxAnnotations = 50
	maxDescription = 140
	maxStatuses    = 1000 // of one commit and context
	lastBMPRune    = 0xffff
)

var checkRoutes = routes{
	hub.RoleRead: {
		"GET R/commits/{ref}/status": onChecks(hub.IsStatus, getCombinedStatus),
		"GET R/commits/{ref}/statuses": onChecks(hub.IsStatus, func(c *call, _ string, statuses []*hub.Check) any {
			return listed(c, lists.Reversed(statuses), c.postedJSON)
		}),
		"GET R/commits/{ref}/check-runs": onChecks(hub.IsRun, listCheckRuns),
	},
	hub.RoleWrite: {
		"POST R/statuses/{ref}": withBody(postStatus),
		"POST R/check-runs":     withBody(postCheckRun),
	},
}

func statusJSON(c *hub.Check) fields {
	return fields{
		"id": c.ID, "context": c.Name, "state": strings.ToLower(c.State), "created_at": c.CreatedAt,
		"updated_at": c.CreatedAt, "node_id": c.NodeID,
		"description": wire.OrNull(c.Description), "target_url": wire.OrNull(c.TargetURL),
	}
}

// postedJSON also names the status's creator, which the combined status does not.
func (c *call) postedJSON(status *hub.Check) fields {
	return statusJSON(status).With(fields{"creator": c.userJSON(status.Author)})
}

func listCheckRuns(c *call, _ string, runs []*hub.Check) any {
	if c.repo.HidesRunsFrom(c.Actor) {
		return hub.ErrNotForFineGrained
	}
	if c.choice("filter", "latest", "all") == "latest" {
		runs = hub.Latest(runs)
	}
	return counted(c, "check_runs", lists.Map(runs, checkRunJSON))
}

func checkRunJSON(c *hub.Check) fields {
	status, conclusion := hub.SplitState(c.State)
	app := "outside-ci"
	if c.Log != nil {
		app = "github-actions"
	}
	return fields{
		"id": c.ID, "name": c.Name, "head_sha": c.SHA, "app": fields{"slug": app},
		"status": strings.ToLower(status), "conclusion": wire.OrNull(strings.ToLower(conclusion)),
		"output": fields{
			"title": wire.OrNull(c.Description), "summary": wire.OrNull(c.Summary),
			"annotations_count": len(c.Annotations),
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
	statuses = hub.Latest(statuses)
	state := strings.Replace(cmp.Or(hub.RollupState(statuses), "PENDING"), "ERROR", "FAILURE", 1)
	return fields{
		"state": strings.ToLower(state), "sha": sha, "total_count": len(statuses),
		"statuses": lists.Map(statuses, statusJSON),
	}
}

type statusRequest struct {
	Context, State, Description string
	TargetURL                   string `json:"target_url"`
}

func postStatus(c *call, asked statusRequest) any {
	status := &hub.Check{
		SHA: c.params["ref"], Name: cmp.Or(asked.Context, "default"), Description: asked.Description, IsStatus: true,
		State: strings.ToUpper(asked.State), TargetURL: asked.TargetURL,
	}
	invalid := func(field, format string, args ...any) error {
		return hub.Detail{Resource: "Status", Field: field}.Invalid(format, args...)
	}
	switch target := c.repo.Commit(status.SHA); {
	case c.Actor.NoStatuses:
		return hub.ErrNotForApps
	case target == nil:
		return noCommit(status.SHA)
	case target.SHA != status.SHA:
		return invalid("sha", "sha must be a 40 character SHA1")
	case !slices.Contains(hub.StatusStates, status.State) || asked.State != strings.ToLower(asked.State):
		return invalid("state", "state is not included in the list")
	case utf8.RuneCountInString(asked.Description) > maxDescription:
		return invalid("description", "description is too long (maximum is %d characters)", maxDescription)
	case strings.ContainsFunc(asked.Description, func(r rune) bool { return r > lastBMPRune }):
		return invalid("description", "description doesn't accept 4-byte Unicode")
	case asked.TargetURL != "" && !lists.HasAnyPrefix(asked.TargetURL, "http://", "https://"):
		return invalid("target_url", "target_url must use http(s) scheme")
	case lists.Count(c.repo.Checks[status.SHA], status.Repeats) >= maxStatuses:
		return hub.Unprocessable("This SHA and context has reached the maximum number of statuses.")
	}
	return created(c.postedJSON(c.repo.AddCheck(c.Act, status)))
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
	state, allowed := cmp.Or(asked.Status, "queued"), worldfile.UnfinishedCheckStates
	if asked.Conclusion != nil {
		state, allowed = *asked.Conclusion, worldfile.CheckConclusions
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
	return created(checkRunJSON(c.repo.AddCheck(c.Act, &hub.Check{
		SHA: target.SHA, Name: asked.Name, State: state, Description: output.Title, Summary: output.Summary,
		Annotations: output.Annotations,
	})))
}
