package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
)

const (
	// patchFile is the one file of a save that is a patch.
	patchFile = "work.patch"

	saveFormat  = 1
	saveSubject = "Save unfinished work\n\n"
)

// Save is unfinished work, as it is kept on GitHub: a commit with this as JSON in its message.
// Its parent is the work's head. If the work may not be pushed, it has no parent and holds a patch.
type Save struct {
	Format int `json:"format"`
	Position
	Patch *Patch `json:"patch,omitempty"`
}

// Patch says how to make a commit of patchFile.
type Patch struct {
	Parents []string `json:"parents"` // it applies to the first
	Message string   `json:"message"`
	LeftOut []string `json:"leftOut,omitempty"` // the guard's refusals
}

// Write stores a save. For a patch, content is the commit whose tree that leads to.
func (save Save) Write(s git.Script, content string, by git.Person) string {
	save.Format = saveFormat
	text, err := json.MarshalIndent(save, "", " ")
	s.Fail(err)
	commit := git.Commit{Message: saveSubject + string(text) + "\n", Author: by, Committer: by,
		Tree: save.Head + "^{tree}", Parents: []string{save.Head}}
	if save.Patch != nil {
		blob := strings.TrimSpace(s.Feed(Diff(s, save.Patch.Parents[0], content), "hash-object", "-w", "--stdin"))
		commit.Tree, commit.Parents = strings.TrimSpace(s.Feed("100644 blob "+blob+"\t"+patchFile+"\n", "mktree")), nil
	}
	return s.WriteCommit(commit)
}

// ReadSave reads what [Save.Write] stored. Anybody who can push may have written it.
func ReadSave(s git.Script, id string) (save Save, err error) {
	_, text, _ := strings.Cut(s.Try().Run("cat-file", "commit", id), saveSubject)
	if json.Unmarshal([]byte(text), &save) != nil {
		return save, errors.New("gh-wake did not write it")
	}
	ids := slices.Concat([]string{save.Head, save.Start, save.Seen}, save.Known)
	if save.Patch != nil {
		ids = append(ids, save.Patch.Parents...)
	}
	switch {
	case save.Format > saveFormat:
		return save, fmt.Errorf("it has format %d, and this build reads %d", save.Format, saveFormat)
	case slices.ContainsFunc(ids, func(id string) bool { return id != "" && !git.IsID(id) }),
		save.Patch == nil && !s.Contains(id, save.Head):
		return save, errors.New("it is damaged")
	}
	return save, nil
}

// Restore returns the work of a save as commits. A patch whose parents are gone is tried on GitHub's tip.
func (save Save) Restore(s git.Script, id string, tips Tips, by git.Person) (Position, error) {
	if save.Patch == nil {
		return save.Position, nil
	}
	position, parents := save.Position, save.Patch.Parents
	if len(parents) == 0 || slices.ContainsFunc(parents, func(parent string) bool { return s.Resolve(parent) == "" }) {
		position, parents = Position{Seen: tips.Branch}, []string{tips.Target()}
	}
	read := s.Try()
	patch := read.Feed("", "cat-file", "blob", id+":"+patchFile)
	tree, ok := Apply(read, parents[0], patch)
	if !ok {
		return position, errors.New("its patch does not apply")
	}
	position.Head, position.Known = parents[0], slices.Concat(position.Known, parents)
	if patch != "" {
		commit := git.Commit{Tree: tree, Parents: parents, Message: save.Patch.Message, Author: by, Committer: by}
		position.Head = s.WriteCommit(commit)
	}
	return position, nil
}
