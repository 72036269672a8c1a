package sandbox

import "slices"

func (g *graph) pullMutations() map[string]mutation {
	by := g.by(g.actor)
	onPull := func(keys string, change func(*issue, *arguments) error) mutation {
		return g.onIssue("pullRequestId "+keys, "pullRequest", change)
	}
	return map[string]mutation{
		"createPullRequest": {
			"repositoryId title body headRefName baseRefName draft maintainerCanModify", g.createPullMutation,
		},
		"addPullRequestReview": {"pullRequestId event body commitOID", g.addReviewMutation},
		"updatePullRequest": onPull("title body state baseRefName assigneeIds labelIds milestoneId",
			func(i *issue, input *arguments) error {
				if input.has("baseRefName") {
					if err := g.setBase(by, i, input.text("baseRefName")); err != nil {
						return err
					}
				}
				return g.update(i, input)
			}),
		"mergePullRequest": onPull("mergeMethod commitHeadline commitBody expectedHeadOid",
			func(i *issue, input *arguments) error {
				return g.merge(by, i, mergeRequest{
					Method: input.text("mergeMethod"), Title: input.text("commitHeadline"),
					Message: input.text("commitBody"), ExpectedHead: input.text("expectedHeadOid"),
				})
			}),
		"closePullRequest": onPull("", func(i *issue, _ *arguments) error {
			return g.setState(by, i, stateClosed, "")
		}),
		"reopenPullRequest": onPull("", func(i *issue, _ *arguments) error {
			return g.setState(by, i, stateOpen, "")
		}),
		"markPullRequestReadyForReview": onPull("",
			func(i *issue, _ *arguments) error { return g.setDraft(by, i, false) }),
		"convertPullRequestToDraft": onPull("",
			func(i *issue, _ *arguments) error { return g.setDraft(by, i, true) }),
		"requestReviews":        onPull("userIds botIds union", g.requestReviews),
		"requestReviewsByLogin": onPull("userLogins botLogins union", g.requestReviews),
	}
}

func (g *graph) createPullMutation(input *arguments) (fields, error) {
	r, err := lookup[*repository](g, input.text("repositoryId"))
	if err != nil {
		return nil, err
	}
	i, err := g.createPull(g.by(g.actor), r, pullProposal{
		Title: input.text("title"), Body: input.text("body"), Draft: input.flag("draft"),
		Head: input.text("headRefName"), Base: input.text("baseRefName"),
	})
	return fields{"pullRequest": lazily(g.issueObject, i)}, err
}

func (g *graph) addReviewMutation(input *arguments) (fields, error) {
	i, err := lookup[*issue](g, input.text("pullRequestId"))
	if err != nil {
		return nil, err
	}
	if isIssue(i) {
		return nil, notFound("Could not resolve to PullRequest node with the global id of '%s'.", i.nodeID)
	}
	r, err := g.submitReview(g.by(g.actor), i, reviewRequest{
		Event: input.text("event"), Body: input.text("body"), CommitID: input.text("commitOID"),
	})
	return fields{"pullRequestReview": lazily(g.reviewObject, r)}, err
}

func (g *graph) requestReviews(i *issue, input *arguments) error {
	reviewers, err := lookupAll[*account](g, slices.Concat(input.list("userIds"), input.list("botIds")))
	if err != nil {
		return err
	}
	reviewers = append(reviewers,
		convert(slices.Concat(input.list("userLogins"), input.list("botLogins")), g.account)...)
	if input.flag("union") {
		reviewers = union(i.pull.requests, reviewers)
	}
	return g.setReviewers(g.by(g.actor), i, reviewers)
}
