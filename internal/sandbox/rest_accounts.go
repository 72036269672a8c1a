package sandbox

import (
	"cmp"
	"strings"
)

var accountRoutes = []route{
	{"GET /", roleNone, func(c *restCall) any {
		return fields{"current_user_url": c.url + "/user", "rate_limit_url": c.url + "/rate_limit"}
	}},
	{"GET /user", roleNone, getViewer},
	{"GET /users/{login}", roleNone, func(c *restCall) any {
		if a := c.accountSpelled(c.params["login"]); a != nil {
			return c.userJSON(a)
		}
		return errNotFound
	}},
	{"GET /rate_limit", roleNone, getRateLimit},
	{"GET R/collaborators/{login}/permission", roleRead, getPermission},
	{"GET R/assignees/{login}", roleRead, func(c *restCall) any {
		return yesOrNo(c.repo.canBeAssigned(c.accountSpelled(c.params["login"])))
	}},
}

// yesOrNo answers a question by the status alone.
func yesOrNo(yes bool) any {
	if yes {
		return noContent()
	}
	return errNotFound
}

var ghost = &account{entity: entity{id: 10137, nodeID: "U_ghost"}, login: ghostLogin}

// userJSON has the login first, as on GitHub, so that a script can search a list of users as text.
type userJSON struct {
	Login   string `json:"login"`
	ID      int64  `json:"id"`
	NodeID  string `json:"node_id"`
	Type    string `json:"type"`
	HTMLURL string `json:"html_url"`
}

func (c *restCall) userJSON(a *account) *userJSON { return c.optionalUserJSON(cmp.Or(a, ghost)) }

func (c *restCall) optionalUserJSON(a *account) *userJSON {
	if a == nil {
		return nil
	}
	login := a.restLogin()
	if login == copilotLogin+botSuffix {
		login = "Copilot" // it is assigned under one name, and reads back under another
	}
	return &userJSON{login, a.id, a.nodeID, a.typeName(), c.url + "/" + a.login}
}

// accountSpelled keeps a bot apart from a person of the same name: to REST, x
// and x[bot] are two accounts.
func (c *restCall) accountSpelled(login string) *account {
	if !loginPattern.MatchString(login) {
		return nil
	}
	a := c.account(login)
	if a == nil || a.is(login) {
		return a
	}
	name, bot := strings.CutSuffix(login, botSuffix)
	return &account{entity: entity{id: a.id + firstID, nodeID: a.nodeID + "0"}, login: name, bot: bot}
}

func getViewer(c *restCall) any {
	switch {
	case c.actor == nil:
		return errAnonymous
	case c.actor.bot:
		return errNotForApps
	}
	return c.userJSON(c.actor)
}

func getRateLimit(c *restCall) any {
	if c.limits.off && c.version != 0 {
		return notFound("Rate limiting is not enabled.")
	}
	core, graphQL := c.limits.primary(c.actor, resourceCore).json(), c.limits.primary(c.actor, resourceGraphQL).json()
	return fields{"resources": fields{resourceCore: core, resourceGraphQL: graphQL}, "rate": core}
}

func getPermission(c *restCall) any {
	if c.actor == nil {
		return errAnonymous
	}
	if !c.actor.bot && c.repo.roleOf(c.actor) < roleWrite {
		return forbidden("Must have push access to view collaborator permission.")
	}
	subject := c.accountSpelled(c.params["login"])
	if subject == nil {
		return notFound("%s is not a user", c.params["login"])
	}
	held := c.repo.shownRole(subject).String()
	return fields{
		"permission": strings.NewReplacer("maintain", "write", "triage", "read").Replace(held),
		"role_name":  strings.TrimPrefix(held, "none"), "user": c.userJSON(subject),
	}
}

// shownRole is none for an App, which has permissions but is no collaborator.
func (r *repository) shownRole(a *account) role {
	if a != nil && a.bot {
		return roleNone
	}
	return r.roleOf(a)
}
