package rest

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

func (c *call) refJSON(ref string) fields {
	sha := c.repo.Refs[ref]
	if sha == "" {
		return nil
	}
	return fields{
		"ref": ref, "node_id": hub.RefNodeID(ref), "url": c.apiURL(c.repo, "/git/%s", ref),
		"object": fields{"type": "commit", "sha": sha, "url": c.apiURL(c.repo, "/git/commits/%s", sha)},
	}
}

func (c *call) askedRef() string { return "refs/" + c.params["ref"] }

func getRef(c *call) any { return c.refJSON(c.askedRef()) }

func (c *call) matchingRefs() []string {
	return lists.Filter(lists.SortedKeys(c.repo.Refs), func(ref string) bool {
		return strings.HasPrefix(ref, c.askedRef())
	})
}

// getRefs gives the one exact match, or else all that start with the name.
func getRefs(c *call) any {
	if matches := c.matchingRefs(); len(matches) > 0 && matches[0] != c.askedRef() {
		return listed(c, matches, c.refJSON)
	}
	return getRef(c)
}

// changeRef takes any name that starts with refs and has two slashes, but for those of pull requests.
func (c *call) changeRef(ref, sha string) error {
	if !strings.HasPrefix(ref, "refs/") || strings.Count(ref, "/") < 2 || strings.HasPrefix(ref, "refs/pull/") ||
		!gitrepo.ValidRefName(ref) {
		return hub.Unprocessable("%s is not a valid ref name.", ref)
	}
	return c.repo.MoveRef(c.Act, ref, sha)
}

func createRef(c *call, asked struct{ Ref, SHA string }) any {
	if target := c.repo.Commit(asked.SHA); target == nil || target.SHA != asked.SHA {
		return hub.Unprocessable("Object does not exist")
	}
	if c.repo.Refs[asked.Ref] != "" {
		return hub.Unprocessable("Reference already exists")
	}
	return wire.ErrorOr(c.changeRef(asked.Ref, asked.SHA), created(c.refJSON(asked.Ref)))
}

func deleteRef(c *call) any {
	ref := c.askedRef()
	if c.repo.Refs[ref] == "" {
		return hub.Unprocessable("Reference does not exist")
	}
	if ref == gitrepo.BranchRef(gitrepo.DefaultBranch) {
		return hub.Unprocessable("Cannot delete the default branch")
	}
	return wire.ErrorOr(c.changeRef(ref, gitrepo.ZeroSHA), wire.NoContent())
}

var activityPeriods = map[string]time.Duration{
	"day": hub.Day, "week": 7 * hub.Day, "month": 30 * hub.Day, "quarter": 90 * hub.Day, "year": 365 * hub.Day,
}

// listActivity pages by cursor, not by number.
func listActivity(c *call) any {
	newestFirst := c.choice("direction", "desc", "asc") == "desc"
	period := c.choice("time_period", "", "day", "week", "month", "quarter", "year")
	if c.option("before") != "" {
		return hub.NotImplemented("paging backwards through activity")
	}
	ref := c.option("ref")
	all := lists.SortedByTime(lists.Filter(c.repo.Activity, func(a *hub.Activity) bool {
		return a.Author.Matches(c.option("actor")) &&
			(lists.IsOneOf(ref, "", a.Ref) || a.Ref == gitrepo.BranchRef(ref)) &&
			lists.IsOneOf(c.option("activity_type"), "", a.Kind) &&
			(period == "" || c.At.Sub(a.CreatedAt) <= activityPeriods[period])
	}), hub.CreatedAt, newestFirst)
	all = all[slices.IndexFunc(all, func(a *hub.Activity) bool { return a.NodeID == c.option("after") })+1:]
	shown := all[:min(len(all), c.pageSize())]
	answer := wire.JSON(http.StatusOK, lists.Map(shown, func(a *hub.Activity) fields {
		return nodeJSON(a, fields{
			"before": a.Before, "after": a.After, "ref": a.Ref, "timestamp": a.CreatedAt, "activity_type": a.Kind,
			"actor": c.optionalUserJSON(a.Author),
		})
	}))
	if len(shown) < len(all) {
		answer.With("Link", c.link("next", "after", lists.Last(shown).NodeID))
	}
	return answer
}
