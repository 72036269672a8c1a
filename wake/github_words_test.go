package wake_test

import (
	"cmp"
	"slices"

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
	for _, wanted := range needs.Texts {
		snapshot.Texts[wanted] = read(g, itemSource, wanted.Repo, g.text(wanted))
	}
	for _, commit := range needs.Checks {
		snapshot.Checks[commit] = model.Read(g.words.checks, g.words.checksErr, g.now)
	}
	for _, repo := range needs.Workflows {
		g.words.workflowReads++
		snapshot.Workflows[repo] = model.Read(g.words.workflows[repo], g.words.workflowsErr, g.now)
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
