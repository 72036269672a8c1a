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
	if req.sender.workflowRefusal("") == "" || len(p.pack) == 0 {
		return nil
	}
	apart, err := os.MkdirTemp(s.dir, "incoming-")
	if err != nil {
		return textReply(http.StatusInternalServerError, err.Error())
	}
	defer func() { _ = os.RemoveAll(apart) }()
	incoming := repo.git.with(p.pack,
		"GIT_OBJECT_DIRECTORY="+apart, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(repo.git.dir, "objects"))
	if !incoming.succeeds("-c", "core.fsync=none", "index-pack", "--stdin", "--fix-thin") {
		return p.refuse("unpacker error", "")
	}
	for _, update := range p.updates {
		if path := incoming.with(nil).newWorkflow(update.after); path != "" {
			return p.refuse(req.sender.workflowRefusal(path), "")
		}
	}
	return nil
}

// newWorkflow names a workflow file that a new commit changes. Contents that some branch has already do not count.
func (g gitRepo) newWorkflow(head string) string {
	// It fails for a ref that is deleted, which brings no commit.
	changes, _ := g.raw("-c", "core.quotePath=false", "log", "--format=", "--raw", "--no-abbrev", "--no-renames",
		"--full-history", "-c", head, "--not", "--all", "--", workflowFolder)
	for line := range strings.Lines(changes) {
		details, path, isChange := strings.Cut(strings.TrimSpace(line), "\t")
		if columns := strings.Fields(details); isChange && !g.someBranchHas(path, columns[len(columns)-2]) {
			return path
		}
	}
	return ""
}

func (g gitRepo) someBranchHas(path, blob string) bool {
	tips, _ := g.output("for-each-ref", "--format=%(objectname)", branchPrefix)
	return slices.ContainsFunc(strings.Fields(tips), func(tip string) bool {
		entry := g.entry(tip, path)
		return entry != nil && entry.sha == blob
	})
}
