package sandbox

var repositoryRoutes = []route{
	{"GET R", roleRead, repositoryJSON},
	{"GET R/contents", roleRead, getContents},
	{"GET R/contents/{path...}", roleRead, getContents},
	{"GET R/git/ref/{ref...}", roleRead, getRef},
	{"GET R/git/refs", roleRead, getRefs},
	{"GET R/git/refs/{ref...}", roleRead, getRefs},
	{"GET R/git/matching-refs/{ref...}", roleRead, func(c *restCall) any {
		return convert(c.matchingRefs(), c.refJSON)
	}},
	{"POST R/git/refs", roleWrite, withBody(createRef)},
	{"DELETE R/git/refs/{ref...}", roleWrite, deleteRef},
	{"GET R/rules/branches/{branch...}", roleRead, listRules},
	{"GET R/rulesets/{id}", roleRead, getRuleset},
	{"GET R/activity", roleRead, listActivity},
}

func (r *repository) visibility() string {
	if r.private {
		return "private"
	}
	return "public"
}

func repositoryJSON(c *restCall) any {
	r, held := c.repo, c.repo.shownRole(c.actor)
	return r.json(fields{
		"name": r.name, "full_name": r.fullName, "owner": c.userJSON(r.owner), "private": r.private,
		"visibility": r.visibility(), "fork": r.fork, "archived": false, "has_issues": true,
		"url": c.apiURL(r, ""), "html_url": r.url, "clone_url": r.url + ".git",
		"default_branch": defaultBranch,
		"permissions": fields{
			"admin": held >= roleAdmin, "maintain": held >= roleMaintain, "push": held >= roleWrite,
			"triage": held >= roleTriage, "pull": held >= roleRead,
		},
	})
}
