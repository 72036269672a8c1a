package sandbox

var repositoryRoutes = []route{
	{"GET R", roleRead, (*restCall).getRepository},
	{"GET R/contents", roleRead, (*restCall).getContents},
	{"GET R/contents/{path...}", roleRead, (*restCall).getContents},
	{"GET R/git/ref/{ref...}", roleRead, (*restCall).getRef},
	{"GET R/git/refs", roleRead, (*restCall).getRefs},
	{"GET R/git/refs/{ref...}", roleRead, (*restCall).getRefs},
	{"GET R/git/matching-refs/{ref...}", roleRead, (*restCall).listMatchingRefs},
	{"POST R/git/refs", roleWrite, withBody((*restCall).createRef)},
	{"DELETE R/git/refs/{ref...}", roleWrite, (*restCall).deleteRef},
	{"GET R/rules/branches/{branch...}", roleRead, (*restCall).listRules},
	{"GET R/rulesets/{id}", roleRead, (*restCall).getRuleset},
	{"GET R/activity", roleRead, (*restCall).listActivity},
}

type repositoryJSON struct {
	ID            int64           `json:"id"`
	NodeID        string          `json:"node_id"`
	Name          string          `json:"name"`
	FullName      string          `json:"full_name"`
	Owner         *userJSON       `json:"owner"`
	Private       bool            `json:"private"`
	Visibility    string          `json:"visibility"`
	Fork          bool            `json:"fork"`
	Archived      bool            `json:"archived"`
	HasIssues     bool            `json:"has_issues"`
	DefaultBranch string          `json:"default_branch"`
	URL           string          `json:"url"`
	HTMLURL       string          `json:"html_url"`
	CloneURL      string          `json:"clone_url"`
	Permissions   permissionsJSON `json:"permissions"`
}

type permissionsJSON struct {
	Admin    bool `json:"admin"`
	Maintain bool `json:"maintain"`
	Push     bool `json:"push"`
	Triage   bool `json:"triage"`
	Pull     bool `json:"pull"`
}

func (r *repository) visibility() string {
	if r.private {
		return "private"
	}
	return "public"
}

func (c *restCall) repositoryJSON(r *repository) *repositoryJSON {
	held := r.roleOf(c.actor)
	if c.actor != nil && c.actor.bot { // An App has permissions, but no role.
		held = roleNone
	}
	return &repositoryJSON{
		ID: r.id, NodeID: r.nodeID, Name: r.name, FullName: r.fullName(), Owner: c.userJSON(r.owner),
		Private: r.private, Visibility: r.visibility(), Fork: r.fork, HasIssues: true, DefaultBranch: defaultBranch,
		URL: c.apiURL(r, ""), HTMLURL: c.repoURL(r), CloneURL: c.repoURL(r) + ".git",
		Permissions: permissionsJSON{
			held >= roleAdmin, held >= roleMaintain, held >= roleWrite, held >= roleTriage, held >= roleRead,
		},
	}
}

func (c *restCall) getRepository() (*reply, error) { return found(c.repositoryJSON(c.repo)) }
