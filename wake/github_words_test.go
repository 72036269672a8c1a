package wake_test

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// words is what the fake knows beyond the facts that deal work. Left out, each text is a placeholder.
type words struct {
	bodies    map[model.Ref]string
	posts     []*model.Post
	checks    []model.CheckResult
	checksErr error

	workflows     map[model.Repo]model.Workflows
	workflowsErr  error
	workflowReads int
}

func (g *github) fillWords(snapshot *model.Snapshot, needs model.Needs) {
	for _, query := range needs.Queries {
		g.fillMerges(snapshot, query)
		switch q := query.(type) {
		case model.TextOf:
			model.Answer(snapshot, q, read(g, itemSource, q.Item.Repo, g.text(q.Item)))
		case model.PushesTo:
			g.branchFeeds++
			pushes := list.Only(g.pushes, func(p model.Push) bool { return p.Branch == q.Branch })
			model.Answer(snapshot, q, read(g, activitySource, q.Repo, pushes))
		case model.ChecksOf:
			model.Answer(snapshot, q, model.Read(g.words.checks, g.words.checksErr, g.now))
		case model.WorkflowsOf:
			g.words.workflowReads++
			model.Answer(snapshot, q, model.Read(g.words.workflows[q.Repo], g.words.workflowsErr, g.now))
		case model.ProofSettingsOf:
			model.Answer(snapshot, q, read(g, itemSource, q.Repo, model.ProofSettings{}))
		case model.ChainDefinitions:
			model.Answer(snapshot, q, read(g, itemSource, home, g.defined))
		case model.ClaimsIn:
			model.Answer(snapshot, q, read(g, itemSource, q.Repo, model.SharedClaims{}))
		case model.NameOf:
			model.Answer(snapshot, q, read(g, itemSource, q.Repo, q.Repo))
		case model.PublishedTags:
			model.Answer(snapshot, q, read(g, itemSource, home, slices.Clone(g.tags)))
		case model.LabelledIssues:
			labelled := g.openIssues(func(item *model.Item) bool { return slices.Contains(item.Labels, q.Label) })
			model.Answer(snapshot, q, read(g, itemSource, home, labelled))
		}
	}
}

func (g *github) text(item model.Ref) model.Text {
	text := model.Text{Body: cmp.Or(g.words.bodies[item], "the body of "+item.String())}
	for _, remark := range g.remarks {
		if remark.Item != item || remark.Kind == model.Opening {
			continue
		}
		post := model.Post{Remark: remark, Body: "by " + string(remark.Author)}
		if at := slices.IndexFunc(g.words.posts, func(p *model.Post) bool { return p.ID == remark.ID }); at >= 0 {
			post = *g.words.posts[at]
		}
		text.Posts = append(text.Posts, post)
	}
	for _, pull := range g.pulls {
		if pull.Ref == item {
			text.Branch = model.Branch{Head: pull.Head, Commit: pull.Commit, Base: pull.Base, Closes: pull.Closes}
		}
	}
	return text
}
