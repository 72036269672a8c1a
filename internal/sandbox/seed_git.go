package sandbox

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// seededBranch is the head of a world's pull request and the commit before it.
type seededBranch struct{ parent, head *commit }

// importStream is input for git fast-import, which writes a whole history in
// one process. A commit's id stays empty until git has run.
type importStream struct {
	bytes.Buffer
	marks map[*commit]int // from 1
}

func (s *importStream) commit(ref string, parent *commit, by act, message string, files map[string]string) *commit {
	c := &commit{message: message, committedAt: by.at}
	s.marks[c] = len(s.marks) + 1
	fmt.Fprintf(s, "commit %s\nmark :%d\ncommitter %s <%s> %d +0000\ndata %d\n%s\n",
		ref, s.marks[c], by.actor.restLogin(), emailOf(by.actor), max(0, by.at.Unix()), len(message), message)
	if parent != nil {
		fmt.Fprintf(s, "from :%d\n", s.marks[parent])
	}
	for name, text := range files {
		mode := "100644"
		if strings.HasPrefix(text, "#!") {
			mode = "100755"
		}
		fmt.Fprintf(s, "M %s inline %s\ndata %d\n%s\n", mode, name, len(text), text)
	}
	fmt.Fprintf(s, "\nget-mark :%d\n", s.marks[c])
	return c
}

func (s *importStream) point(ref string, c *commit) {
	fmt.Fprintf(s, "reset %s\nfrom :%d\n\n", ref, s.marks[c])
}

func emailOf(a *account) string { return a.restLogin() + "@users.noreply." + ghHost }

// importHistory creates the bare repository, with a branch for each pull request.
func (s *seeder) importHistory(r *repository, pulls []Pull) (map[int]seededBranch, error) {
	var files map[string]string
	if r.isMain {
		files = s.world.Files
	}
	stream := &importStream{marks: map[*commit]int{}}
	root := stream.commit(branchRef(defaultBranch), nil, s.act, "Start the project", files)
	for _, published := range r.releases {
		stream.point(tagRef(published.Tag), root)
	}
	tips, history := map[string]*commit{defaultBranch: root}, map[int]seededBranch{}
	for _, p := range pulls {
		base := cmp.Or(tips[p.baseBranch()], root)
		tips[p.baseBranch()], history[p.Number] = base, s.commitPull(stream, p, base)
		if !p.Fork && p.headBranch() != defaultBranch {
			tips[p.headBranch()] = history[p.Number].head
		}
	}
	for branch, tip := range tips {
		stream.point(branchRef(branch), tip)
	}
	shas, err := r.git.create(stream.Bytes())
	if err != nil {
		return nil, err
	}
	for c, mark := range stream.marks {
		c.sha = shas[mark-1]
		r.commits[c.sha] = c
	}
	return history, r.readRefs()
}

func (s *seeder) commitPull(stream *importStream, p Pull, parent *commit) seededBranch {
	write := func(by act, text string) *commit {
		files := map[string]string{fmt.Sprintf("changes/%d.txt", p.Number): text + "\n"}
		return stream.commit(pullRef(p.Number), parent, by, text, files)
	}
	pushed := s.pusher(p)
	// A review from before the last push needs an earlier commit to be about.
	if slices.ContainsFunc(p.Reviews, func(r Review) bool { return s.shift(r.CreatedAt).Before(pushed.at) }) {
		parent = write(s.as(p.Author, p.CreatedAt), fmt.Sprint("Begin change ", p.Number))
	}
	return seededBranch{parent, write(pushed, fmt.Sprint("Make change ", p.Number))}
}
