package graphql

import (
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

func (g *graph) queueObject(r *hub.Repository, branch string) *object {
	if !r.HasQueue(branch) {
		return nil
	}
	return &object{"MergeQueue", fields{
		"id":      "MQ_" + hub.RefNodeID(branch),
		"entries": paged("MergeQueueEntry", lists.Map(r.Queue(branch), g.entryObject)),
	}}
}

func (g *graph) entryObject(e *hub.QueueEntry) *object {
	return &object{"MergeQueueEntry", fields{
		"id": e.NodeID, "enqueuedAt": e.CreatedAt, "position": e.Position(), "state": "AWAITING_CHECKS",
		"enqueuer": e.Author, "pullRequest": e.Pull.Issue,
		"baseCommit": g.commitField(e.Repo, e.Onto), "headCommit": g.commitField(e.Repo, e.SHA),
	}}
}

// protectionFields show a branch's classic protection: a little of it to all, and the rest to an admin.
func (g *graph) protectionFields(r *hub.Repository, branch string) fields {
	shown := fields{"refUpdateRule": nil, "branchProtectionRule": nil}
	rules := r.ClassicRules(branch)
	if rules.Rules == nil {
		return shown
	}
	linear := rules.Has(worldfile.RuleLinear)
	shown["refUpdateRule"] = &object{"RefUpdateRule", fields{
		"requiresLinearHistory": linear, "requiredApprovingReviewCount": rules.Approvals,
	}}
	if g.Actor.Bot {
		shown["branchProtectionRule"] = hub.ErrNotForApps
	} else if r.RoleOf(g.Actor) == hub.RoleAdmin {
		shown["branchProtectionRule"] = &object{"BranchProtectionRule", fields{
			"requiresLinearHistory": linear, "lockBranch": rules.Has(worldfile.RuleUpdate),
			"requiresStatusChecks": rules.Has(worldfile.RuleChecks), "requiresStrictStatusChecks": rules.UpToDate,
		}}
	}
	return shown
}

// onPull is onNode for a pull request.
func (g *graph) onPull(keys string, change func(*hub.Pull, *arguments) (fields, error)) mutation {
	return onNode(g, keys, func(i *hub.Issue, input *arguments) any {
		if hub.IsIssue(i) {
			return hub.NotFound("Could not resolve to PullRequest node with the global id of '%s'.", i.NodeID)
		}
		payload, err := change(i.Pull, input)
		return wire.ErrorOr(err, fields{"pullRequest": i}.With(payload))
	})
}

func (g *graph) mergeMutations() map[string]mutation {
	const mergeKeys = "pullRequestId mergeMethod commitHeadline commitBody expectedHeadOid"
	enqueue := func(p *hub.Pull, input *arguments) (fields, error) {
		err := p.Enqueue(g.Act, input.text("expectedHeadOid"))
		return fields{"mergeQueueEntry": lazily(g.entryObject, p.QueueEntry())}, err
	}
	return map[string]mutation{
		"mergePullRequest": g.onPull(mergeKeys, func(p *hub.Pull, input *arguments) (fields, error) {
			return nil, p.Merge(g.Act, hub.MergeRequest{
				Method: input.text("mergeMethod"), Title: input.text("commitHeadline"),
				Message: input.text("commitBody"), ExpectedHead: input.text("expectedHeadOid"),
			})
		}),
		"enqueuePullRequest": g.onPull("pullRequestId expectedHeadOid", enqueue),
		"dequeuePullRequest": g.onPull("id", func(p *hub.Pull, _ *arguments) (fields, error) {
			entry := p.QueueEntry()
			return fields{"mergeQueueEntry": lazily(g.entryObject, entry)}, p.Dequeue(g.Act)
		}),
		// This is how gh joins a merge queue.
		"enablePullRequestAutoMerge": g.onPull(mergeKeys, func(p *hub.Pull, input *arguments) (fields, error) {
			if !p.Repo.HasQueue(p.Base) {
				return nil, hub.Unprocessable("Auto merge is not allowed for this repository")
			}
			return enqueue(p, input)
		}),
		"updatePullRequestBranch": g.onPull("pullRequestId expectedHeadOid updateMethod",
			func(p *hub.Pull, input *arguments) (fields, error) {
				return nil, p.UpdateBranch(g.Act, input.text("expectedHeadOid"), input.text("updateMethod") == "REBASE")
			}),
		"revertPullRequest": g.onPull("pullRequestId title body draft",
			func(p *hub.Pull, input *arguments) (fields, error) {
				made, err := p.Revert(g.Act, hub.PullProposal{
					Title: input.text("title"), Body: input.text("body"), Draft: input.flag("draft"),
				})
				return fields{"revertPullRequest": made}, err
			}),
	}
}
