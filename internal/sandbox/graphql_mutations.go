package sandbox

import (
	"cmp"
	"strings"
)

// mutation is a way to change the hub, with the input keys that it honours.
// It answers with an error, or with the fields of its payload.
type mutation struct {
	keys  string
	apply resolver
}

func (g *graph) mutationRoot() *object {
	root := fields{}
	for _, group := range []map[string]mutation{g.issueMutations(), g.pullMutations(), g.projectMutations()} {
		for name, m := range group {
			root[name] = over(m.resolve, name)
		}
	}
	return &object{"Mutation", root}
}

func (m mutation) resolve(a *arguments, name string) any {
	input := a.input("input")
	clientID := input.get("clientMutationId")
	// An unknown key must stop the mutation before it changes anything.
	input.ignore(strings.Fields(m.keys)...)
	if key := input.unread(); key != "" {
		return notImplemented("the input %s of %s", key, name)
	}
	result := m.apply(input)
	if payload, ok := result.(fields); ok {
		payload["clientMutationId"] = clientID
		return &object{strings.ToUpper(name[:1]) + name[1:] + "Payload", payload}
	}
	return result
}

// onNode makes a mutation of the node that its first key names.
func onNode[T node](g *graph, keys string, change func(T, *arguments) any) mutation {
	return mutation{keys, func(input *arguments) any {
		target, err := lookup[T](g, input.text(strings.Fields(keys)[0]))
		if err != nil {
			return err
		}
		return change(target, input)
	}}
}

// issueChanger changes an issue or a pull request as a mutation's input says.
type issueChanger = func(*issue, *arguments) error

// onIssue is onNode for an issue or a pull request, which the payload holds under payloadKey.
func (g *graph) onIssue(keys, payloadKey string, change issueChanger) mutation {
	return onNode(g, keys, func(i *issue, input *arguments) any {
		if payloadKey == "issue" && !isIssue(i) || payloadKey == "pullRequest" && isIssue(i) {
			return notFound("Could not resolve to %s node with the global id of '%s'.", payloadKey, i.nodeID)
		}
		return errorOr(change(i, input), fields{payloadKey: g.issueObject(i)})
	})
}

// relation makes a mutation that relates the issue to another one, whose id is under otherKey + "Id".
func (g *graph) relation(otherKey string, change func(i, other *issue) error) mutation {
	return onNode(g, "issueId "+otherKey+"Id", func(i *issue, input *arguments) any {
		other, err := lookup[*issue](g, input.text(otherKey+"Id"))
		if err = cmp.Or(err, i.repo.require(g.actor, roleTriage)); err != nil {
			return err
		}
		return errorOr(change(i, other), fields{"issue": g.issueObject(i), otherKey: g.issueObject(other)})
	})
}

func (g *graph) issueMutations() map[string]mutation {
	return map[string]mutation{
		"createIssue": onNode(g, "repositoryId title body assigneeIds labelIds milestoneId parentIssueId",
			g.createIssueMutation),
		"addComment": onNode(g, "subjectId body", g.addCommentMutation),
		"updateIssueComment": onNode(g, "id body", func(c *comment, input *arguments) any {
			return errorOr(g.editComment(c, input.text("body")), fields{"issueComment": g.commentObject(c)})
		}),
		"updateIssue": g.onIssue("id title body state assigneeIds labelIds milestoneId", "issue", g.update),
		"closeIssue":  g.onIssue("issueId stateReason", "issue", g.changeState(stateClosed)),
		"reopenIssue": g.onIssue("issueId", "issue", g.changeState(stateOpen)),

		"addLabelsToLabelable":      g.onIssue("labelableId labelIds", "labelable", g.changeLabels(union)),
		"removeLabelsFromLabelable": g.onIssue("labelableId labelIds", "labelable", g.changeLabels(difference)),
		"addAssigneesToAssignable": g.onIssue("assignableId assigneeIds agentAssignment", "assignable",
			g.changeAssignees(union)),
		"removeAssigneesFromAssignable": g.onIssue("assignableId assigneeIds", "assignable",
			g.changeAssignees(difference)),
		"replaceActorsForAssignable": g.onIssue("assignableId actorIds actorLogins agentAssignment", "assignable",
			g.changeAssignees(replacement)),

		"addSubIssue": {"issueId subIssueId replaceParent", func(input *arguments) any {
			return g.relation("subIssue", func(i, child *issue) error {
				return i.addSubIssue(child, input.flag("replaceParent"))
			}).apply(input)
		}},
		"removeSubIssue":  g.relation("subIssue", (*issue).removeSubIssue),
		"addBlockedBy":    g.relation("blockingIssue", (*issue).addBlocker),
		"removeBlockedBy": g.relation("blockingIssue", (*issue).removeBlocker),
	}
}

func (g *graph) changeState(state itemState) issueChanger {
	return func(i *issue, input *arguments) error { return g.setState(i, state, input.text("stateReason")) }
}

func (g *graph) changeLabels(combine combination[*label]) issueChanger {
	return func(i *issue, input *arguments) error {
		labels, err := lookupAll[*label](g, input.list("labelIds"))
		if err = cmp.Or(i.repo.require(g.actor, roleTriage), err); err == nil {
			g.setLabels(i, combine(i.labels, labels))
		}
		return err
	}
}

func (g *graph) changeAssignees(combine combination[*account]) issueChanger {
	return func(i *issue, input *arguments) error {
		if input.has("agentAssignment") && !strings.Contains(g.features, copilotFeature) {
			return unprocessable("agentAssignment needs the header GraphQL-Features: %s", copilotFeature)
		}
		accounts, err := lookupAll[*account](g, input.lists("assigneeIds", "actorIds"))
		if err = cmp.Or(i.repo.require(g.actor, roleWrite), err); err == nil {
			accounts = append(accounts, convert(input.list("actorLogins"), g.account)...)
			g.setAssignees(i, combine(i.assignees, accounts))
		}
		return err
	}
}

func (g *graph) update(i *issue, input *arguments) (err error) {
	if input.has("baseRefName") {
		err = g.setBase(i, input.text("baseRefName"))
	}
	if err == nil {
		err = g.editText(i, input.optionalText("title"), input.optionalText("body"))
	}
	if err == nil && input.has("state") {
		err = g.setState(i, itemState(input.text("state")), "")
	}
	if err == nil {
		err = g.triage(i, input)
	}
	return err
}

// triage sets the labels, assignees and milestone that input names.
func (g *graph) triage(i *issue, input *arguments) (err error) {
	if input.has("labelIds") {
		err = g.changeLabels(replacement)(i, input)
	}
	if err == nil && input.has("assigneeIds") {
		err = g.changeAssignees(replacement)(i, input)
	}
	if err != nil || !input.has("milestoneId") {
		return err
	}
	m, err := lookup[*milestone](g, input.text("milestoneId"))
	if err = cmp.Or(i.repo.require(g.actor, roleTriage), err); err == nil {
		i.milestone = m
		i.touch(g.at)
	}
	return err
}

func (g *graph) createIssueMutation(r *repository, input *arguments) any {
	parent, err := lookup[*issue](g, input.text("parentIssueId"))
	if err != nil && input.has("parentIssueId") {
		return err
	}
	i, err := g.createIssue(r, input.text("title"), input.text("body"))
	if err == nil && r.roleOf(g.actor) >= roleWrite {
		err = g.triage(i, input)
	}
	if err == nil && parent != nil {
		if err = parent.repo.require(g.actor, roleTriage); err == nil {
			err = parent.addSubIssue(i, false)
		}
	}
	return errorOr(err, fields{"issue": g.issueObject(i)})
}

func (g *graph) addCommentMutation(i *issue, input *arguments) any {
	if err := checkComment(input.text("body")); err != nil {
		return err
	}
	c := g.commentObject(g.insertComment(i, input.text("body")))
	return fields{"subject": g.issueObject(i), "commentEdge": &object{"IssueCommentEdge", fields{"node": c}}}
}
