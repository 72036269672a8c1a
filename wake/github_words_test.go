package wake_test

import (
	"cmp"
	"slices"

	"example.com/gh-wake/wake"
)

// words is what the fake knows beyond the facts that deal work. Left out, each text is a placeholder.
type words struct {
	bodies    map[wake.Ref]string
	posts     []*wake.Post
	checks    []wake.CheckResult
	checksErr error

	workflows     map[wake.Repo]wake.Workflows
	workflowsErr  error
	workflowReads int
}

func (g *github) fillWords(snapshot *wake.Snapshot, needs wake.Needs) {
	for _, wanted := range needs.Texts {
		snapshot.Texts[wanted] = read(g, itemSource, wanted.Repo, g.text(wanted))
	}
	for _, commit := range needs.Checks {
		snapshot.Checks[commit] = wake.Read(g.words.checks, g.words.checksErr, g.now)
	}
	for _, repo := range needs.Workflows {
		g.words.workflowReads++
		snapshot.Workflows[repo] = wake.Read(g.words.workflows[repo], g.words.workflowsErr, g.now)
	}
}

func (g *github) text(item wake.Ref) wake.Text {
	text := wake.Text{Body: cmp.Or(g.words.bodies[item], "the body of "+item.String())}
	for _, remark := range g.remarks {
		if remark.Item != item || remark.Kind == wake.Opening {
			continue
		}
		post := wake.Post{Remark: remark, Body: "by " + string(remark.Author)}
		if at := slices.IndexFunc(g.words.posts, func(p *wake.Post) bool { return p.ID == remark.ID }); at >= 0 {
			post = *g.words.posts[at]
		}
		text.Posts = append(text.Posts, post)
	}
	for _, pull := range g.pulls {
		if pull.Ref == item {
			text.Branch = wake.Branch{Head: pull.Head, Commit: pull.Commit, Base: pull.Base, Closes: pull.Closes}
		}
	}
	return text
}
