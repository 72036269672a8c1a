package graphql

import (
	"cmp"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

// mutation is a way to change the hub, with the input keys that it honours.
// It answers with an error, or with the fields of its payload.
type mutation struct {
	keys  string
	apply resolver
}

func (g *graph) mutationRoot() *object {
	root := fields{}
	for _, group := range []map[string]mutation{
		g.issueMutations(), g.pullMutations(), g.mergeMutations(), g.projectMutations(),
	} {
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
		return hub.NotImplemented("the input %s of %s", key, name)
	}
	result := m.apply(input)
	if payload, ok := result.(fields); ok {
		payload["clientMutationId"] = clientID
		return &object{strings.ToUpper(name[:1]) + name[1:] + "Payload", payload}
	}
	return result
}

// onNode makes a mutation of the node that its first key names.
func onNode[T hub.Node](g *graph, keys string, change func(T, *arguments) any) mutation {
	return mutation{keys, func(input *arguments) any {
		target, err := lookup[T](g, input.text(strings.Fields(keys)[0]))
		if err != nil {
			return err
		}
		return change(target, input)
	}}
}

// issueChanger changes an issue or a pull request as a mutation's input says.
type issueChanger = func(*hub.Issue, *arguments) error

// onIssue is onNode for an issue or a pull request, which the payload holds under payloadKey.
func (g *graph) onIssue(keys, payloadKey string, change issueChanger) mutation {
	return onNode(g, keys, func(i *hub.Issue, input *arguments) any {
		if payloadKey == "issue" && hub.IsPull(i) || payloadKey == "pullRequest" && hub.IsIssue(i) {
			return hub.NotFound("Could not resolve to %s node with the global id of '%s'.", payloadKey, i.NodeID)
		}
		return wire.ErrorOr(change(i, input), fields{payloadKey: i})
	})
}

// relation makes a mutation that relates the issue to another one, whose id is under otherKey + "Id".
func (g *graph) relation(otherKey string, change func(i, other *hub.Issue) error) mutation {
	return onNode(g, "issueId "+otherKey+"Id", func(i *hub.Issue, input *arguments) any {
		other, err := lookup[*hub.Issue](g, input.text(otherKey+"Id"))
		if err = cmp.Or(err, i.Repo.Require(g.Actor, hub.RoleTriage)); err != nil {
			return err
		}
		return wire.ErrorOr(change(i, other), fields{"issue": i, otherKey: other})
	})
}

func (g *graph) issueMutations() map[string]mutation {
	return map[string]mutation{
		"createIssue": onNode(g, "repositoryId title body assigneeIds labelIds milestoneId parentIssueId",
			g.createIssueMutation),
		"addComment": onNode(g, "subjectId body", g.addCommentMutation),
		"updateIssueComment": onNode(g, "id body", func(c *hub.Comment, input *arguments) any {
			return wire.ErrorOr(c.EditComment(g.Act, input.text("body")), fields{"issueComment": c})
		}),
		"updateIssue": g.onIssue("id title body state assigneeIds labelIds milestoneId", "issue", g.update),
		"closeIssue":  g.onIssue("issueId stateReason", "issue", g.changeState(hub.Closed)),
		"reopenIssue": g.onIssue("issueId", "issue", g.changeState(hub.Open)),

		"addLabelsToLabelable":      g.onIssue("labelableId labelIds", "labelable", g.changeLabels(lists.Union)),
		"removeLabelsFromLabelable": g.onIssue("labelableId labelIds", "labelable", g.changeLabels(lists.Difference)),
		"addAssigneesToAssignable": g.onIssue("assignableId assigneeIds agentAssignment", "assignable",
			g.changeAssignees(lists.Union)),
		"removeAssigneesFromAssignable": g.onIssue("assignableId assigneeIds", "assignable",
			g.changeAssignees(lists.Difference)),
		"replaceActorsForAssignable": g.onIssue("assignableId actorIds actorLogins agentAssignment", "assignable",
			g.changeAssignees(lists.Replacement)),

		"addSubIssue": {"issueId subIssueId replaceParent", func(input *arguments) any {
			return g.relation("subIssue", func(i, child *hub.Issue) error {
				return i.AddSubIssue(child, input.flag("replaceParent"))
			}).apply(input)
		}},
		"removeSubIssue":  g.relation("subIssue", (*hub.Issue).RemoveSubIssue),
		"addBlockedBy":    g.relation("blockingIssue", (*hub.Issue).AddBlocker),
		"removeBlockedBy": g.relation("blockingIssue", (*hub.Issue).RemoveBlocker),
	}
}

func (g *graph) changeState(state hub.State) issueChanger {
	return func(i *hub.Issue, input *arguments) error { return i.SetState(g.Act, state, input.text("stateReason")) }
}

func (g *graph) changeLabels(combine lists.Combination[*hub.Label]) issueChanger {
	return func(i *hub.Issue, input *arguments) error {
		labels, err := lookupAll[*hub.Label](g, input.list("labelIds"))
		if err = cmp.Or(i.Repo.Require(g.Actor, hub.RoleTriage), err); err == nil {
			i.SetLabels(g.Act, combine(i.Labels, labels))
		}
		return err
	}
}

func (g *graph) changeAssignees(combine lists.Combination[*hub.Account]) issueChanger {
	return func(i *hub.Issue, input *arguments) error {
		if input.has("agentAssignment") && !strings.Contains(g.Header.Get("GraphQL-Features"), hub.CopilotFeature) {
			return hub.Unprocessable("agentAssignment needs the header GraphQL-Features: %s", hub.CopilotFeature)
		}
		accounts, err := lookupAll[*hub.Account](g, input.lists("assigneeIds", "actorIds"))
		if err = cmp.Or(i.Repo.Require(g.Actor, hub.RoleWrite), err); err == nil {
			accounts = append(accounts, lists.Map(input.list("actorLogins"), g.Account)...)
			i.SetAssignees(g.Act, combine(i.Assignees, accounts))
		}
		return err
	}
}

func (g *graph) update(i *hub.Issue, input *arguments) (err error) {
	if input.has("baseRefName") {
		err = i.Pull.SetBase(g.Act, input.text("baseRefName"))
	}
	if err == nil {
		err = i.EditText(g.Act, input.optionalText("title"), input.optionalText("body"))
	}
	if err == nil && input.has("state") {
		err = i.SetState(g.Act, hub.State(input.text("state")), "")
	}
	if err == nil {
		err = g.triage(i, input)
	}
	return err
}

// triage sets the labels, assignees and milestone that input names.
func (g *graph) triage(i *hub.Issue, input *arguments) (err error) {
	if input.has("labelIds") {
		err = g.changeLabels(lists.Replacement)(i, input)
	}
	if err == nil && input.has("assigneeIds") {
		err = g.changeAssignees(lists.Replacement)(i, input)
	}
	if err != nil || !input.has("milestoneId") {
		return err
	}
	m, err := lookup[*hub.Milestone](g, input.text("milestoneId"))
	if err = cmp.Or(i.Repo.Require(g.Actor, hub.RoleTriage), err); err == nil {
		i.Milestone = m
		i.Touch(g.At)
	}
	return err
}

func (g *graph) createIssueMutation(r *hub.Repository, input *arguments) any {
	parent, err := lookup[*hub.Issue](g, input.text("parentIssueId"))
	if err != nil && input.has("parentIssueId") {
		return err
	}
	i, err := r.CreateIssue(g.Act, input.text("title"), input.text("body"))
	if err == nil && r.RoleOf(g.Actor) >= hub.RoleWrite {
		err = g.triage(i, input)
	}
	if err == nil && parent != nil {
		if err = parent.Repo.Require(g.Actor, hub.RoleTriage); err == nil {
			err = parent.AddSubIssue(i, false)
		}
	}
	return wire.ErrorOr(err, fields{"issue": i})
}

func (g *graph) addCommentMutation(i *hub.Issue, input *arguments) any {
	if err := hub.CheckComment(input.text("body")); err != nil {
		return err
	}
	c := i.InsertComment(g.Act, input.text("body"))
	return fields{"subject": i, "commentEdge": &object{"IssueCommentEdge", fields{"node": c}}}
}
