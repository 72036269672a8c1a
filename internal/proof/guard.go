package proof

import (
	"context"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/git"
)

// Branch is the work to be judged.
type Branch struct {
	Repo git.Repo
	Head string
	Base string // the commit of the branch that it goes to
	// Trusted are further commits on GitHub whose content is not the agent's fault.
	Trusted []string
	Start   string   // the commit on which the work began, if that is known
	Copied  []string // the files that were copied into the workspace

	// HasCommit reports whether others can fetch the commit of the submodule at a path.
	HasCommit func(path, commit string) bool
	// ReadLFS returns the start of the file behind a text that is an LFS pointer. It is false if that file is missing.
	ReadLFS func(text string) (content string, ok bool)
}

// guard is one reading of a branch.
type guard struct {
	Branch
	Rules
	git    git.Script
	reader *git.Reader

	added    map[string]int64 // the size of each new object
	read     map[[2]string]bool
	onGitHub map[string]bool // for each secret that was looked up
	refusals []Refusal
}

// Guard reads every commit that a branch adds: its message, and the names and contents of its files.
func Guard(ctx context.Context, branch Branch, rules Rules) (Verdict, error) {
	protection, err := newProtection(rules.Protect)
	if err != nil {
		return Verdict{}, err
	}
	branch.Trusted = slices.DeleteFunc(append([]string{branch.Base}, branch.Trusted...),
		func(id string) bool { return id == "" })
	g := &guard{Branch: branch, Rules: rules, git: branch.Repo.Script(ctx),
		added: map[string]int64{}, read: map[[2]string]bool{}, onGitHub: map[string]bool{}}
	g.reader = g.git.Reader()
	defer g.reader.Close()

	var protected []protectedChange
	if span := git.Since(g.Head, g.Trusted...); g.withinLimits(span) {
		for _, commit := range g.git.Commits(span) {
			edits := g.edits(commit)
			g.checkCommit(commit)
			for _, edit := range edits {
				g.checkEdit(commit.ID, edit)
			}
			protected = append(protected, protection.inCommit(g.git, commit, edits)...)
		}
		protected = append(protected, protection.leftBehind(g.git, g.Branch)...)
	}
	verdict := g.verdict(protected)
	if err := g.git.Err(); err != nil {
		return Verdict{}, fmt.Errorf("the guard could not read the commits: %w", err)
	}
	return verdict, nil
}

// withinLimits reads only headers, so that too much is refused at once.
func (g *guard) withinLimits(span git.Range) bool {
	var total int64
	commits := 0
	for _, object := range g.git.Objects(span) {
		g.added[object.ID] = object.Size
		if object.Type != "blob" || object.Size <= MaxFile {
			total += object.Size
		}
		if object.Type == "commit" {
			commits++
		}
	}
	switch {
	case commits > MaxCommits:
		g.refuse(Refusal{Kind: TooLarge, Cure: "squash them",
			Cause: fmt.Sprintf("has %d commits, and the limit is %d", commits, MaxCommits)})
	case total > MaxTotal:
		g.refuse(Refusal{Kind: TooLarge, Cure: "take generated files out of its commits",
			Cause: fmt.Sprintf("adds %d MiB, and the limit is %d MiB", total>>20, MaxTotal>>20)})
	}
	return len(g.refusals) == 0
}

// edit is a path in which a commit differs from at least one of its parents.
type edit struct {
	path string
	now  git.Entry
	was  []git.Entry // in each parent
}

// inherited reports whether a merge took the file from one of its parents.
func (e edit) inherited() bool { return slices.Contains(e.was, e.now) }

func (e edit) isNew() bool {
	return !slices.ContainsFunc(e.was, func(old git.Entry) bool { return old != git.Entry{} })
}

func (g *guard) edits(commit git.Commit) (edits []edit) {
	parents := commit.Parents
	if len(parents) == 0 {
		parents = []string{git.EmptyTree}
	}
	at := map[string]int{}
	for i, parent := range parents {
		for _, change := range g.git.Changes(parent, commit.ID) {
			if _, listed := at[change.Path]; !listed {
				at[change.Path] = len(edits)
				edits = append(edits, edit{
					change.Path, change.New, slices.Repeat([]git.Entry{change.New}, len(parents)),
				})
			}
			edits[at[change.Path]].was[i] = change.Old
		}
	}
	return edits
}

func (g *guard) checkCommit(commit git.Commit) {
	if len(commit.Parents) == 0 {
		g.refuse(Refusal{Kind: Malformed, Commit: commit.ID, Cause: "shares no history with the base",
			Cure: "make the change on top of the base"})
	}
	for _, part := range [][2]string{{"message", commit.Message}, {"author or headers", commit.Headers}} {
		if found, ok := g.newSecret("", part[1], nil); ok {
			g.refuse(Refusal{Kind: Secret, Commit: commit.ID, Cure: "reword that commit",
				Cause: fmt.Sprintf("has a secret in its %s (%s)", part[0], found.Rule)})
		}
	}
}

func (g *guard) refuse(refusal Refusal) {
	refusal.file, refusal.Path = refusal.Path, g.Secrets.Redact(refusal.Path)
	g.refusals = append(g.refusals, refusal)
}
