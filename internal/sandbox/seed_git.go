package sandbox

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// seededBranch is the head of a world's pull request and the commit before it.
type seededBranch struct{ parent, head string }

// importStream is input for git fast-import, which writes a whole history in
// one process. A mark is a commit's position in commits, from 1.
type importStream struct {
	bytes.Buffer
	commits []*commit
}

func (s *importStream) commit(ref string, parent int, by act, message string, files map[string]string) (mark int) {
	s.commits = append(s.commits, &commit{message: message, committedAt: by.at})
	mark = len(s.commits)
	fmt.Fprintf(&s.Buffer, "commit %s\nmark :%d\ncommitter %s <%s> %d +0000\ndata %d\n%s\n",
		ref, mark, by.actor.restLogin(), emailOf(by.actor), max(0, by.at.Unix()), len(message), message)
	if parent != 0 {
		fmt.Fprintf(&s.Buffer, "from :%d\n", parent)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		mode := "100644"
		if strings.HasPrefix(files[name], "#!") {
			mode = "100755"
		}
		fmt.Fprintf(&s.Buffer, "M %s inline %s\ndata %d\n%s\n", mode, name, len(files[name]), files[name])
	}
	fmt.Fprintf(&s.Buffer, "\nget-mark :%d\n", mark)
	return mark
}

func (s *importStream) point(ref string, mark int) {
	fmt.Fprintf(&s.Buffer, "reset %s\nfrom :%d\n\n", ref, mark)
}

func emailOf(a *account) string { return a.restLogin() + "@users.noreply." + ghHost }

// importHistory creates the bare repository, with a branch for each pull request.
func (s *seeder) importHistory(r *repository, pulls []Pull) (map[int]seededBranch, error) {
	var files map[string]string
	if r.isMain {
		files = s.world.Files
	}
	stream := &importStream{}
	root := stream.commit(branchRef(defaultBranch), 0, act{s.viewer, s.longAgo()}, "Start the project", files)
	for _, published := range r.releases {
		stream.point(tagRef(published.tag), root)
	}
	tips := map[string]int{defaultBranch: root}
	parents, heads := map[int]int{}, map[int]int{}
	for _, p := range pulls {
		if tips[p.baseBranch()] == 0 {
			tips[p.baseBranch()] = root
		}
		parents[p.Number], heads[p.Number] = s.commitPull(stream, p, tips[p.baseBranch()])
		if !p.Fork && p.headBranch() != defaultBranch {
			tips[p.headBranch()] = heads[p.Number]
		}
	}
	for branch, mark := range tips {
		stream.point(branchRef(branch), mark)
	}
	shas, err := r.git.create(stream.Bytes())
	if err != nil {
		return nil, err
	}
	for index, c := range stream.commits {
		c.sha = shas[index]
		r.commits[c.sha] = c
	}
	history := map[int]seededBranch{}
	for number, head := range heads {
		history[number] = seededBranch{parent: shas[parents[number]-1], head: shas[head-1]}
	}
	return history, r.readRefs()
}

func (s *seeder) commitPull(stream *importStream, p Pull, base int) (parent, head int) {
	write := func(from int, at time.Time, text string) int {
		files := map[string]string{fmt.Sprintf("changes/%d.txt", p.Number): text + "\n"}
		return stream.commit(pullRef(p.Number), from, act{s.author(p.Author), at}, text, files)
	}
	parent, pushed := base, s.pushTime(p)
	// A review from before the last push needs an earlier commit to be about.
	if slices.ContainsFunc(p.Reviews, func(r Review) bool { return s.at(r.CreatedAt).Before(pushed) }) {
		parent = write(base, s.at(p.CreatedAt), fmt.Sprintf("Begin change %d", p.Number))
	}
	return parent, write(parent, pushed, fmt.Sprintf("Make change %d", p.Number))
}
