package sandbox

func (g *graph) pullMutations() map[string]mutation {
	onPull := func(keys string, change issueChanger) mutation {
		return g.onIssue("pullRequestId "+keys, "pullRequest", change)
	}
	setDraft := func(draft bool) mutation {
		return onPull("", func(i *issue, _ *arguments) error { return g.setDraft(i, draft) })
	}
	return map[string]mutation{
		"createPullRequest": onNode(g, "repositoryId title body headRefName baseRefName draft maintainerCanModify",
			g.createPullMutation),
		"addPullRequestReview": onNode(g, "pullRequestId event body commitOID", g.addReviewMutation),
		"updatePullRequest":    onPull("title body state baseRefName assigneeIds labelIds milestoneId", g.update),
		"mergePullRequest": onPull("mergeMethod commitHeadline commitBody expectedHeadOid",
			func(i *issue, input *arguments) error {
				return g.merge(i, mergeRequest{
					Method: input.text("mergeMethod"), Title: input.text("commitHeadline"),
					Message: input.text("commitBody"), ExpectedHead: input.text("expectedHeadOid"),
				})
			}),
		"closePullRequest":              onPull("", g.changeState(stateClosed)),
		"reopenPullRequest":             onPull("", g.changeState(stateOpen)),
		"markPullRequestReadyForReview": setDraft(false),
		"convertPullRequestToDraft":     setDraft(true),
		"requestReviews":                onPull("userIds botIds union", g.requestReviews),
		"requestReviewsByLogin":         onPull("userLogins botLogins union", g.requestReviews),
	}
}

func (g *graph) createPullMutation(r *repository, input *arguments) any {
	i, err := g.createPull(r, pullProposal{
		Title: input.text("title"), Body: input.text("body"), Draft: input.flag("draft"),
		Head: input.text("headRefName"), Base: input.text("baseRefName"),
	})
	return errorOr(err, fields{"pullRequest": g.issueObject(i)})
}

func (g *graph) addReviewMutation(i *issue, input *arguments) any {
	if isIssue(i) {
		return notFound("Could not resolve to PullRequest node with the global id of '%s'.", i.nodeID)
	}
	r, err := g.submitReview(i, reviewRequest{
		Event: input.text("event"), Body: input.text("body"), CommitID: input.text("commitOID"),
	})
	return errorOr(err, fields{"pullRequestReview": lazily(g.reviewObject, r)})
}

func (g *graph) requestReviews(i *issue, input *arguments) error {
	reviewers, err := lookupAll[*account](g, input.lists("userIds", "botIds"))
	if err != nil {
		return err
	}
	reviewers = union(reviewers, convert(input.lists("userLogins", "botLogins"), g.account))
	if input.flag("union") {
		reviewers = union(i.pull.requests, reviewers)
	}
	return g.setReviewers(i, reviewers)
}
