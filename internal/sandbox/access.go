package sandbox

import "slices"

type role int

const (
	roleNone role = iota
	roleRead
	roleTriage
	roleWrite
	roleMaintain
	roleAdmin
)

var roleNames = []string{"none", "read", "triage", "write", "maintain", "admin"}

func (r role) String() string { return roleNames[r] }

func parseRole(name string) role { return role(max(0, slices.Index(roleNames, name))) }

// roleOf is what a may do here. A nil account is an anonymous caller.
func (r *repository) roleOf(a *account) role {
	granted := roleNone
	// GITHUB_TOKEN reaches only the repository whose workflow it belongs to.
	if a != nil && (r.isMain || !a.isWorkflowToken()) {
		granted = a.role
	}
	if r.private {
		return granted
	}
	return max(granted, roleRead)
}

func (a *account) isWorkflowToken() bool { return a.bot && a.noProjects }

func (r *repository) require(a *account, needed role) error {
	switch {
	case r.roleOf(a) >= needed:
		return nil
	case a.bot:
		return errNotForApps
	}
	return forbidden("%s needs %s access to %s.", a.login, needed, r.fullName)
}

// requireAuthorOr lets the author do what others need a role for.
func (e *entity) requireAuthorOr(a *account, needed role) error {
	if a == e.author {
		return nil
	}
	return e.repo.require(a, needed)
}

const (
	copilotLogin   = "copilot-swe-agent"
	copilotFeature = "issues_copilot_assignment_api_support"
)

func (r *repository) canBeAssigned(a *account) bool {
	return a != nil && a.role != roleNone && (!a.bot || a.login == copilotLogin)
}

// association is a relation to the repository, not a right in it.
func (r *repository) association(a *account) string {
	switch {
	case a == nil || a.bot || a.role == roleNone:
		return "NONE"
	case a == r.owner:
		return "OWNER"
	case r.owner.organization:
		return "MEMBER"
	}
	return "COLLABORATOR"
}

func (by act) canSee(n node) bool { return n.visibleTo(by.actor) }

func visible[T node](by act, nodes []T) []T {
	return filter(nodes, func(n T) bool { return by.canSee(n) })
}

func (e *entity) visibleTo(a *account) bool       { return e.repo == nil || e.repo.roleOf(a) >= roleRead }
func (c *card) visibleTo(a *account) bool         { return c.project.visibleTo(a) }
func (f *projectField) visibleTo(a *account) bool { return f.project.visibleTo(a) }

func (r *release) visibleTo(a *account) bool {
	return r.entity.visibleTo(a) && (!r.Draft || r.repo.roleOf(a) >= roleWrite)
}

func (p *project) visibleTo(a *account) bool {
	return !a.noProjects && (!p.private || a.role >= roleRead)
}

func (c *card) redactedFor(a *account) bool {
	if c.content == nil {
		return c.draft == ""
	}
	return !c.content.visibleTo(a)
}
