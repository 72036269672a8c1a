package rest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

var repositoryRoutes = routes{
	hub.RoleRead: {
		"GET R":                    repositoryJSON,
		"GET R/contents":           getContents,
		"GET R/contents/{path...}": getContents,
		"GET R/git/ref/{ref...}":   getRef,
		"GET R/git/trees/{ref...}": getTree,
		"GET R/git/refs":           getRefs,
		"GET R/git/refs/{ref...}":  getRefs,
		"GET R/git/matching-refs/{ref...}": func(c *call) any {
			return lists.Map(c.matchingRefs(), c.refJSON)
		},
		"GET R/rules/branches/{branch...}": listRules,
		"GET R/branches/{branch...}":       getBranch,
		"GET R/rulesets/{id}":              getRuleset,
		"GET R/activity":                   listActivity,
	},
	hub.RoleWrite: {
		"POST R/git/refs":            withBody(createRef),
		"DELETE R/git/refs/{ref...}": deleteRef,
	},
}

func repositoryJSON(c *call) any {
	r, held := c.repo, c.repo.ShownRole(c.Actor)
	shown := nodeJSON(r, fields{
		"name": r.Name, "full_name": r.FullName, "owner": c.userJSON(r.Owner), "private": r.Private,
		"visibility": r.Visibility(), "fork": r.Fork, "archived": false, "has_issues": true,
		"has_pull_requests": !r.PullsOff,
		"url":               c.apiURL(r, ""), "html_url": r.URL, "clone_url": r.URL + ".git",
		"default_branch": gitrepo.DefaultBranch,
		"permissions": fields{
			"admin": held >= hub.RoleAdmin, "maintain": held >= hub.RoleMaintain, "push": held >= hub.RoleWrite,
			"triage": held >= hub.RoleTriage, "pull": held >= hub.RoleRead,
		},
	})
	if r.RoleOf(c.Actor) < hub.RoleWrite {
		return shown
	}
	return shown.With(fields{
		"allow_merge_commit": slices.Contains(r.MergeMethods, worldfile.ByMerge),
		"allow_squash_merge": slices.Contains(r.MergeMethods, worldfile.BySquash),
		"allow_rebase_merge": slices.Contains(r.MergeMethods, worldfile.ByRebase),
		"allow_auto_merge":   false, "delete_branch_on_merge": false,
	})
}

const maxInlineContent = 1 << 20

func entryJSON(e *gitrepo.TreeEntry) fields {
	shown := fields{"type": "file", "name": e.Name, "path": e.Path, "sha": e.SHA, "size": e.Size}
	if e.IsTree() {
		shown["type"] = "dir"
	}
	return shown
}

func getContents(c *call) any {
	at := c.repo.Commit(cmp.Or(c.option("ref"), gitrepo.DefaultBranch))
	if at == nil {
		return hub.NotFound("No commit found for the ref %s", c.option("ref"))
	}
	entry := c.repo.Git.Entry(at.SHA, c.params["path"])
	if entry == nil {
		return hub.ErrNotFound
	}
	if entry.IsTree() {
		return lists.Map(c.repo.Git.Children(at.SHA, entry.Path), entryJSON)
	}
	text, err := c.repo.Git.Blob(entry.SHA)
	switch {
	case err != nil:
		return err
	case strings.Contains(c.Header.Get("Accept"), ".raw"):
		return wire.Text(http.StatusOK, text)
	case len(text) > maxInlineContent:
		return entryJSON(entry).With(fields{"encoding": "none", "content": ""})
	}
	// GitHub breaks the encoding into lines, which a client has to allow for.
	var wrapped strings.Builder
	for line := range slices.Chunk([]byte(text), 45) {
		wrapped.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return entryJSON(entry).With(fields{"encoding": "base64", "content": wrapped.String()})
}

func getTree(c *call) any {
	at := c.repo.Commit(c.params["ref"])
	if at == nil {
		return hub.ErrNotFound
	}
	var flags []string
	if c.option("recursive") != "" {
		flags = []string{"-r", "-t"}
	}
	entries := lists.Map(c.repo.Git.List(at.SHA, ".", flags...), func(e *gitrepo.TreeEntry) fields {
		return fields{"path": e.Path, "type": e.Kind, "sha": e.SHA}
	})
	return fields{"sha": at.SHA, "tree": entries, "truncated": false}
}

// listRules lists the rules of a branch, whoever may bypass them. A ruleset's
// id is its place in the world, from 1.
func listRules(c *call) any {
	var rules []fields
	for index, set := range c.repo.Rulesets {
		for _, rule := range set.Rules {
			if set.Covers(c.params["branch"]) && !set.Classic {
				shown := fields{
					"type": rule, "ruleset_source_type": "Repository", "ruleset_source": c.repo.FullName,
					"ruleset_id": index + 1,
				}
				if parameters := c.ruleParameters(set, rule); parameters != nil {
					shown["parameters"] = parameters
				}
				rules = append(rules, shown)
			}
		}
	}
	return listed(c, rules, lists.Itself)
}

// ruleParameters is nil for a rule that has none.
func (c *call) ruleParameters(set worldfile.Ruleset, rule string) any {
	switch {
	case rule == worldfile.RuleChecks:
		checks := lists.Map(set.RequiredChecks, func(name string) fields { return fields{"context": name} })
		return fields{rule: checks, "strict_required_status_checks_policy": set.UpToDate}
	case rule == worldfile.RulePullRequest:
		return fields{
			"required_approving_review_count": set.Approvals,
			"allowed_merge_methods":           worldfile.MethodsOrAll(set.MergeMethods),
			"dismiss_stale_reviews_on_push":   false, "require_code_owner_review": false,
			"require_last_push_approval": false, "required_review_thread_resolution": false,
		}
	case rule == worldfile.RuleQueue:
		return fields{"merge_method": strings.ToUpper(c.repo.QueueMethod(c.params["branch"]))}
	case strings.HasSuffix(rule, "_pattern"):
		return set.Pattern
	}
	return nil
}

// getBranch shows of classic protection only that it is on, and its checks.
func getBranch(c *call) any {
	name := c.params["branch"]
	if c.repo.Branch(name) == "" {
		return hub.NotFound("Branch not found")
	}
	classic := c.repo.ClassicRules(name)
	return fields{
		"name": name, "commit": fields{"sha": c.repo.Branch(name)}, "protected": c.repo.BranchRules(name).Rules != nil,
		"protection": fields{
			"enabled": classic.Rules != nil, "required_status_checks": fields{"contexts": classic.RequiredChecks},
		},
	}
}

func getRuleset(c *call) any {
	id := c.id("id")
	if id < 1 || id > int64(len(c.repo.Rulesets)) {
		return hub.ErrNotFound
	}
	bypass := "never"
	if c.Actor.Bypasses(c.repo.Rulesets[id-1]) {
		bypass = "always"
	}
	return fields{
		"id": id, "name": fmt.Sprint("Ruleset ", id), "target": "branch", "source_type": "Repository",
		"source": c.repo.FullName, "enforcement": "active", "current_user_can_bypass": bypass,
	}
}
