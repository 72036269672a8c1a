package hub

import (
	"slices"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

type Role int

const (
	RoleNone Role = iota
	RoleRead
	RoleTriage
	RoleWrite
	RoleMaintain
	RoleAdmin
)

func (r Role) String() string { return worldfile.RoleNames[r] }

func parseRole(name string) Role { return Role(max(0, slices.Index(worldfile.RoleNames, name))) }

// RoleOf is what a may do here. A nil account is an anonymous caller.
func (r *Repository) RoleOf(a *Account) Role {
	granted := RoleNone
	// GITHUB_TOKEN reaches only the repository whose workflow it belongs to.
	if a != nil && (r.IsMain || !a.IsWorkflowToken()) {
		granted = a.role
	}
	if r.Private {
		return granted
	}
	return max(granted, RoleRead)
}

func (a *Account) IsWorkflowToken() bool { return a.Bot && a.noProjects }

func (r *Repository) Require(a *Account, needed Role) error {
	switch {
	case r.RoleOf(a) >= needed:
		return nil
	case a.Bot:
		return ErrNotForApps
	}
	return Forbidden("%s needs %s access to %s.", a.Login, needed, r.FullName)
}

// RequireAuthorOr lets the author do what others need a role for.
func (e *Entity) RequireAuthorOr(a *Account, needed Role) error {
	if a == e.Author {
		return nil
	}
	return e.Repo.Require(a, needed)
}

const (
	CopilotLogin   = "copilot-swe-agent"
	CopilotFeature = "issues_copilot_assignment_api_support"
)

func (r *Repository) CanBeAssigned(a *Account) bool {
	return a != nil && a.role != RoleNone && (!a.Bot || a.Login == CopilotLogin)
}

// Association is a relation to the repository, not a right in it.
func (r *Repository) Association(a *Account) string {
	switch {
	case a == nil || a.Bot || a.role == RoleNone:
		return "NONE"
	case a == r.Owner:
		return "OWNER"
	case r.Owner.Organization:
		return "MEMBER"
	}
	return "COLLABORATOR"
}

func (by Act) CanSee(n Node) bool { return n.visibleTo(by.Actor) }

func Visible[T Node](by Act, nodes []T) []T {
	return lists.Filter(nodes, func(n T) bool { return by.CanSee(n) })
}

func (e *Entity) visibleTo(a *Account) bool { return e.Repo == nil || e.Repo.RoleOf(a) >= RoleRead }

func (c *Card) visibleTo(a *Account) bool { return c.Project.visibleTo(a) }

func (f *ProjectField) visibleTo(a *Account) bool { return f.Project.visibleTo(a) }

func (r *Release) visibleTo(a *Account) bool {
	return r.Entity.visibleTo(a) && (!r.Draft || r.Repo.RoleOf(a) >= RoleWrite)
}

func (p *Project) visibleTo(a *Account) bool {
	return !a.noProjects && (!p.Private || a.role >= RoleRead)
}

func (c *Card) RedactedFor(a *Account) bool {
	if c.Content == nil {
		return c.Draft == ""
	}
	return !c.Content.visibleTo(a)
}

func (r *Repository) barsFromPulls(a *Account) bool {
	return !r.Actions.CanApprove && a.IsWorkflowToken()
}

// ShownRole is none for an App, which has permissions but is no collaborator.
func (r *Repository) ShownRole(a *Account) Role {
	if a != nil && a.Bot {
		return RoleNone
	}
	return r.RoleOf(a)
}

func (r *Repository) Visibility() string {
	if r.Private {
		return "private"
	}
	return "public"
}

// WorkflowRefusal is how GitHub tells a token that it may not change a workflow file. It is empty if it may.
func (a *Account) WorkflowRefusal(path string) string {
	switch {
	case a.IsWorkflowToken():
		return "refusing to allow a GitHub App to create or update workflow `" + path +
			"` without `workflows` permission"
	case a.Scopes != nil && !slices.Contains(a.Scopes, "workflow"):
		return "refusing to allow a Personal Access Token to create or update workflow `" + path +
			"` without `workflow` scope"
	}
	return ""
}

// HidesRunsFrom reports whether a token lacks the permission for check runs and their suites.
func (r *Repository) HidesRunsFrom(a *Account) bool { return r.Private && a != nil && a.NoChecks }
