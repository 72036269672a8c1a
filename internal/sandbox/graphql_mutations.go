package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

// mutation is a way to change the hub, with the input keys that it honours.
type mutation struct {
	keys  string
	apply func(input *arguments) (fields, error)
}

func (g *graph) mutationRoot() *object {
	root := fields{}
	for _, group := range []map[string]mutation{g.issueMutations(), g.pullMutations(), g.projectMutations()} {
		for name, m := range group {
			root[name] = m.resolver(name)
		}
	}
	return &object{"Mutation", root}
}

func (m mutation) resolver(name string) resolver {
	return func(a *arguments) any {
		input := a.input("input")
		clientID := input.get("clientMutationId")
		// An unknown key must stop the mutation before it changes anything.
		input.ignore(strings.Fields(m.keys)...)
		if key := input.unread(); key != "" {
			return notImplemented("the input %s of %s", key, name)
		}
		payload, err := m.apply(input)
		if err != nil {
			return err
		}
		payload["clientMutationId"] = clientID
		return &object{strings.ToUpper(name[:1]) + name[1:] + "Payload", payload}
	}
}

// onIssue makes a mutation of the issue or pull request that its first key
// names. The payload holds it under payloadKey.
func (g *graph) onIssue(keys, payloadKey string, change func(*issue, *arguments) error) mutation {
	idKey, _, _ := strings.Cut(keys, " ")
	return mutation{keys, func(input *arguments) (fields, error) {
		i, err := lookup[*issue](g, input.text(idKey))
		if err != nil {
			return nil, err
		}
		if payloadKey == "issue" && !isIssue(i) || payloadKey == "pullRequest" && isIssue(i) {
			return nil, notFound("Could not resolve to %s node with the global id of '%s'.", payloadKey, i.nodeID)
		}
		return fields{payloadKey: lazily(g.issueObject, i)}, change(i, input)
	}}
}

// betweenIssues makes a mutation that relates the issue to another one.
func (g *graph) betweenIssues(keys, otherKey string, change func(i, other *issue, input *arguments) error) mutation {
	return mutation{keys, func(input *arguments) (fields, error) {
		pair, err := lookupAll[*issue](g, []string{input.text("issueId"), input.text(otherKey + "Id")})
		if err != nil {
			return nil, err
		}
		return fields{"issue": lazily(g.issueObject, pair[0]), otherKey: lazily(g.issueObject, pair[1])},
			change(pair[0], pair[1], input)
	}}
}

func (g *graph) issueMutations() map[string]mutation {
	by := g.by(g.actor)
	return map[string]mutation{
		"createIssue": {
			"repositoryId title body assigneeIds labelIds milestoneId parentIssueId", g.createIssueMutation,
		},
		"addComment": {"subjectId body", g.addCommentMutation},
		"updateIssueComment": {"id body", func(input *arguments) (fields, error) {
			c, err := lookup[*comment](g, input.text("id"))
			if err != nil {
				return nil, err
			}
			return fields{"issueComment": lazily(g.commentObject, c)}, c.edit(by, input.text("body"))
		}},
		"updateIssue": g.onIssue("id title body state assigneeIds labelIds milestoneId", "issue", g.update),
		"closeIssue": g.onIssue("issueId stateReason", "issue", func(i *issue, input *arguments) error {
			return g.setState(by, i, stateClosed, input.text("stateReason"))
		}),
		"reopenIssue": g.onIssue("issueId", "issue", func(i *issue, _ *arguments) error {
			return g.setState(by, i, stateOpen, "")
		}),

		"addLabelsToLabelable":      g.onIssue("labelableId labelIds", "labelable", g.changeLabels(union)),
		"removeLabelsFromLabelable": g.onIssue("labelableId labelIds", "labelable", g.changeLabels(difference)),
		"addAssigneesToAssignable": g.onIssue("assignableId assigneeIds agentAssignment", "assignable",
			g.changeAssignees(union)),
		"removeAssigneesFromAssignable": g.onIssue("assignableId assigneeIds", "assignable",
			g.changeAssignees(difference)),
		"replaceActorsForAssignable": g.onIssue("assignableId actorIds actorLogins agentAssignment", "assignable",
			g.changeAssignees(replacement)),

		"addSubIssue": g.betweenIssues("issueId subIssueId replaceParent", "subIssue",
			func(i, child *issue, input *arguments) error {
				return i.addSubIssue(g.actor, child, input.flag("replaceParent"))
			}),
		"removeSubIssue": g.betweenIssues("issueId subIssueId", "subIssue", func(i, child *issue, _ *arguments) error {
			return i.removeSubIssue(g.actor, child)
		}),
		"addBlockedBy": g.betweenIssues("issueId blockingIssueId", "blockingIssue",
			func(i, blocker *issue, _ *arguments) error {
				return i.addBlocker(g.actor, blocker)
			}),
		"removeBlockedBy": g.betweenIssues("issueId blockingIssueId", "blockingIssue",
			func(i, blocker *issue, _ *arguments) error {
				return i.removeBlocker(g.actor, blocker)
			}),
	}
}

// combination says how the values given in a request change a set.
type combination[T comparable] func(current, given []T) []T

func union[T comparable](current, given []T) []T { return slices.Concat(current, given) }
func replacement[T comparable](_, given []T) []T { return given }

func difference[T comparable](current, given []T) []T {
	return filter(current, func(element T) bool { return !slices.Contains(given, element) })
}

func (g *graph) changeLabels(combine combination[*label]) func(*issue, *arguments) error {
	return func(i *issue, input *arguments) error {
		labels, err := lookupAll[*label](g, input.list("labelIds"))
		if err = cmp.Or(i.repo.require(g.actor, roleTriage), err); err == nil {
			g.setLabels(g.by(g.actor), i, combine(i.labels, labels))
		}
		return err
	}
}

func (g *graph) changeAssignees(combine combination[*account]) func(*issue, *arguments) error {
	return func(i *issue, input *arguments) error {
		if input.has("agentAssignment") && !strings.Contains(g.features, copilotFeature) {
			return unprocessable("agentAssignment needs the header GraphQL-Features: %s", copilotFeature)
		}
		accounts, err := lookupAll[*account](g, slices.Concat(input.list("assigneeIds"), input.list("actorIds")))
		if err = cmp.Or(i.repo.require(g.actor, roleWrite), err); err == nil {
			accounts = append(accounts, convert(input.list("actorLogins"), g.account)...)
			g.setAssignees(g.by(g.actor), i, combine(i.assignees, accounts))
		}
		return err
	}
}

func (g *graph) update(i *issue, input *arguments) error {
	by := g.by(g.actor)
	if err := g.editText(by, i, input.optionalText("title"), input.optionalText("body")); err != nil {
		return err
	}
	if input.has("state") {
		if err := g.setState(by, i, itemState(input.text("state")), ""); err != nil {
			return err
		}
	}
	return g.triage(i, input)
}

// triage sets the labels, assignees and milestone that input names.
func (g *graph) triage(i *issue, input *arguments) error {
	if input.has("labelIds") {
		if err := g.changeLabels(replacement)(i, input); err != nil {
			return err
		}
	}
	if input.has("assigneeIds") {
		if err := g.changeAssignees(replacement)(i, input); err != nil {
			return err
		}
	}
	if !input.has("milestoneId") {
		return nil
	}
	m, err := lookup[*milestone](g, input.text("milestoneId"))
	if err = cmp.Or(i.repo.require(g.actor, roleTriage), err); err == nil {
		i.milestone = m
		i.touch(g.now())
	}
	return err
}

func (g *graph) createIssueMutation(input *arguments) (fields, error) {
	r, err := lookup[*repository](g, input.text("repositoryId"))
	if err != nil {
		return nil, err
	}
	var parent *issue
	if input.has("parentIssueId") {
		if parent, err = lookup[*issue](g, input.text("parentIssueId")); err != nil {
			return nil, err
		}
	}
	i, err := g.createIssue(g.by(g.actor), r, input.text("title"), input.text("body"))
	if err == nil && r.roleOf(g.actor) >= roleWrite {
		err = g.triage(i, input)
	}
	if err == nil && parent != nil {
		err = parent.addSubIssue(g.actor, i, false)
	}
	return fields{"issue": lazily(g.issueObject, i)}, err
}

func (g *graph) addCommentMutation(input *arguments) (fields, error) {
	i, err := lookup[*issue](g, input.text("subjectId"))
	if err = cmp.Or(err, checkComment(input.text("body"))); err != nil {
		return nil, err
	}
	c := g.insertComment(g.by(g.actor), i, input.text("body"))
	return fields{
		"subject": g.issueObject(i), "commentEdge": &object{"IssueCommentEdge", fields{"node": g.commentObject(c)}},
	}, nil
}
