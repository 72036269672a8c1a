package sandbox

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// workflowRefusal is how GitHub tells a token that it may not change a workflow file. It is empty if it may.
func (a *account) workflowRefusal(path string) string {
	switch {
	case a.isWorkflowToken():
		return "refusing to allow a GitHub App to create or update workflow `" + path +
			"` without `workflows` permission"
	case a.scopes != nil && !slices.Contains(a.scopes, "workflow"):
		return "refusing to allow a Personal Access Token to create or update workflow `" + path +
			"` without `workflow` scope"
	}
	return ""
}

// refuseWorkflowChange looks at a push to any ref, with its objects kept apart from the repository's.
func (s *Server) refuseWorkflowChange(req *request, repo *repository, p push) *reply {
	if req.actor.workflowRefusal("") == "" || len(p.pack) == 0 {
		return nil
	}
	apart, err := os.MkdirTemp(s.dir, "incoming-")
	if err != nil {
		return textReply(http.StatusInternalServerError, err.Error())
	}
	defer func() { _ = os.RemoveAll(apart) }()
	objects := filepath.Join(string(repo.git), "objects")
	env := []string{"GIT_OBJECT_DIRECTORY=" + apart, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + objects}
	unpack := []string{"-c", "core.fsync=none", "index-pack", "--stdin", "--fix-thin"}
	if _, err := repo.git.run(gitCall{args: unpack, env: env, stdin: p.pack}); err != nil {
		return p.refuse("unpacker error", "")
	}
	for _, update := range p.updates {
		if path := repo.git.newWorkflow(update.after, env); path != "" {
			return p.refuse(req.actor.workflowRefusal(path), "")
		}
	}
	return nil
}

// newWorkflow names a workflow file that a new commit changes. Contents that some branch has already do not count.
func (b bareRepo) newWorkflow(head string, env []string) string {
	// It fails for a ref that is deleted, which brings no commit.
	changes, _ := b.run(gitCall{env: env, args: []string{
		"-c", "core.quotePath=false", "log", "--format=", "--raw", "--no-abbrev", "--no-renames",
		"--full-history", "-c",
		head, "--not", "--all", "--", workflowFolder,
	}})
	for line := range strings.Lines(changes) {
		details, path, isChange := strings.Cut(strings.TrimSpace(line), "\t")
		if columns := strings.Fields(details); isChange && !b.someBranchHas(path, columns[len(columns)-2]) {
			return path
		}
	}
	return ""
}

func (b bareRepo) someBranchHas(path, blob string) bool {
	tips, _ := b.output("for-each-ref", "--format=%(objectname)", branchPrefix)
	return slices.ContainsFunc(strings.Fields(tips), func(tip string) bool {
		entry := b.entry(tip, path)
		return entry != nil && entry.sha == blob
	})
}
