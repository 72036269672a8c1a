package rest

import (
	"cmp"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

var accountRoutes = routes{
	hub.RoleNone: {
		"GET /": func(c *call) any {
			return fields{"current_user_url": c.BaseURL + "/user", "rate_limit_url": c.BaseURL + "/rate_limit"}
		},
		"GET /user": getViewer,
		"GET /users/{login}": func(c *call) any {
			if a := c.accountSpelled(c.params["login"]); a != nil {
				return c.userJSON(a)
			}
			return hub.ErrNotFound
		},
		"GET /rate_limit": getRateLimit,
	},
	hub.RoleRead: {
		"GET R/collaborators/{login}/permission": getPermission,
		"GET R/collaborators":                    listCollaborators,
		"GET R/assignees/{login}": func(c *call) any {
			return yesOrNo(c.repo.CanBeAssigned(c.accountSpelled(c.params["login"])))
		},
	},
}

// yesOrNo answers a question by the status alone.
func yesOrNo(yes bool) any {
	if yes {
		return wire.NoContent()
	}
	return hub.ErrNotFound
}

var ghost = &hub.Account{Entity: hub.Entity{ID: 10137, NodeID: "U_ghost"}, Login: hub.GhostLogin}

// userJSON has the login first, as on GitHub, so that a script can search a list of users as text.
type userJSON struct {
	Login   string `json:"login"`
	ID      int64  `json:"id"`
	NodeID  string `json:"node_id"`
	Type    string `json:"type"`
	HTMLURL string `json:"html_url"`
}

func (c *call) userJSON(a *hub.Account) *userJSON { return c.optionalUserJSON(cmp.Or(a, ghost)) }

func (c *call) optionalUserJSON(a *hub.Account) *userJSON {
	if a == nil {
		return nil
	}
	login, page := a.RESTLogin(), c.BaseURL+"/"+a.Login
	if a.Bot {
		page = c.BaseURL + "/apps/" + a.Login
	}
	if a.Bot && lists.IsOneOf(a.Login, hub.CopilotLogin, "copilot-pull-request-reviewer") {
		login = "Copilot" // two Apps read back under this one name
	}
	return &userJSON{login, a.ID, a.NodeID, a.TypeName(), page}
}

// accountSpelled keeps a bot apart from a person of the same name: to REST, x
// and x[bot] are two accounts.
func (c *call) accountSpelled(login string) *hub.Account {
	if !worldfile.LoginPattern.MatchString(login) {
		return nil
	}
	a := c.Account(login)
	if a == nil || a.Is(login) {
		return a
	}
	name, bot := strings.CutSuffix(login, worldfile.BotSuffix)
	return &hub.Account{Entity: hub.Entity{ID: a.ID + hub.FirstID, NodeID: a.NodeID + "0"}, Login: name, Bot: bot}
}

func getViewer(c *call) any {
	switch {
	case c.Actor == nil:
		return hub.ErrAnonymous
	case c.Actor.Bot:
		return hub.ErrNotForApps
	}
	return c.userJSON(c.Actor)
}

func getRateLimit(c *call) any {
	if c.NoLimits && c.Version != 0 {
		return hub.NotFound("Rate limiting is not enabled.")
	}
	core, graphQL := c.Quota(wire.ResourceCore).JSON(), c.Quota(wire.ResourceGraphQL).JSON()
	return fields{"resources": fields{wire.ResourceCore: core, wire.ResourceGraphQL: graphQL}, "rate": core}
}

// requirePush guards what only Apps and those who can push may read.
func (c *call) requirePush(toView string) error {
	if c.Actor == nil {
		return hub.ErrAnonymous
	}
	if !c.Actor.Bot && c.repo.RoleOf(c.Actor) < hub.RoleWrite {
		return hub.Forbidden("Must have push access to view %s.", toView)
	}
	return nil
}

func getPermission(c *call) any {
	if err := c.requirePush("collaborator permission"); err != nil {
		return err
	}
	subject := c.accountSpelled(c.params["login"])
	if subject == nil {
		return hub.NotFound("%s is not a user", c.params["login"])
	}
	held := c.repo.ShownRole(subject).String()
	return fields{
		"permission": strings.NewReplacer("maintain", "write", "triage", "read").Replace(held),
		"role_name":  strings.TrimPrefix(held, "none"), "user": c.userJSON(subject),
	}
}

func listCollaborators(c *call) any {
	if err := c.requirePush("repository collaborators"); err != nil {
		return err
	}
	if c.option("affiliation") != "" || c.option("permission") != "" {
		return hub.NotImplemented("filtering collaborators")
	}
	var members []*hub.Account
	for _, key := range lists.SortedKeys(c.Accounts) {
		if a := c.Accounts[key]; a.TypeName() == "User" && c.repo.CanBeAssigned(a) {
			members = append(members, a)
		}
	}
	return listed(c, members, func(a *hub.Account) fields {
		role := c.repo.RoleOf(a)
		return fields{
			"login": a.Login, "id": a.ID, "type": a.TypeName(), "role_name": role.String(),
			"permissions": fields{"pull": true, "push": role >= hub.RoleWrite, "admin": role == hub.RoleAdmin},
		}
	})
}
